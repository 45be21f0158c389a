"""Bringing courses in and taking them out."""
