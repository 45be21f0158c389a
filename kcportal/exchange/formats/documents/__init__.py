"""Readers of prose. Each turns its format into the tree of `tree.py`, and decides nothing."""
