"""PostgreSQL to the engine's arrays, and back."""
