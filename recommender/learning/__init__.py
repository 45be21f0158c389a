"""From students' first attempts to KCs, to the model that fits a class, and to learning curves."""
