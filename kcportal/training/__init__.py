"""Training a course's model."""
