"""From a tree to normalised patterns, each with its lines."""
