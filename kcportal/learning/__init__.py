"""Students' submissions: which KCs stay hard, and which examples would help."""
