"""Getting code for the challenges that have no solution."""
