"""A language model at an OpenAI-compatible endpoint, for the courses that switch it on."""
