"""The networks, and the steps that learn. Importing any module here loads torch."""
