"""Files that people upload, and how their import stands."""
