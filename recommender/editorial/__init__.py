"""What editors use to see whether the feed works."""
