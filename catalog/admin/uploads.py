"""Uploading files in the admin."""
