"""A scratch site with the peers' views beside ours, for timing over HTTP."""
