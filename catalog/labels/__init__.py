"""What is worked out for items that arrive bare."""
