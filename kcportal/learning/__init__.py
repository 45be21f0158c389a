"""Students' submissions: which skills stay hard, and which examples would help."""
