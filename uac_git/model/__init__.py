"""The nouns. Nothing here touches git, a model or the sandbox."""
