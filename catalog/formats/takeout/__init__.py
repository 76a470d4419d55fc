"""YouTube watch histories from Google Takeout: the zip, the HTML or the JSON, in any language."""
