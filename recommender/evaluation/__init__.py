"""How well a ranker finds a course's own bundles, beside the alternatives."""
