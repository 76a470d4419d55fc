"""Feeds that keep the catalog fresh."""
