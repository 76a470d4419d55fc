"""Feeds in the admin."""
