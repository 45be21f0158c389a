"""What is wrong with a failed attempt, by comparison with passing ones. Nothing is run."""
