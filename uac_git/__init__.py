"""Long-term memory for AI agents, as a git repository of typed Python."""
