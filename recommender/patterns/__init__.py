"""From a tree to normalised patterns, each with its lines and the skill that it belongs to."""
