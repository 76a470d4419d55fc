"""Categories and tags from the YouTube Data API, for sites that have a key."""
