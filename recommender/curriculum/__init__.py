"""What a course covers: its programs on a self-organizing map, and what that says of its order."""
