"""The curriculum map, and what an instructor can do about it."""
