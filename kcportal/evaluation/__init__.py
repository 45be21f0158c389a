"""How well the recommendations agree with a course's own bundles."""
