"""Finding what was said: the index, ranking, and context for a prompt."""
