"""Bundles, and proposals for new ones."""
