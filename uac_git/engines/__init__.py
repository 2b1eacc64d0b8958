"""The language work: messages to facts, and facts to edits."""
