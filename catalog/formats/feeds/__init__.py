"""Feeds, the pages that advertise them, and lists of subscriptions."""
