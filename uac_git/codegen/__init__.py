"""Log lines to state, and state to Python text. All of it is pure."""
