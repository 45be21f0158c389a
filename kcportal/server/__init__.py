"""Running the whole portal on one machine."""
