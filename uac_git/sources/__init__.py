"""Files to conversations, one reader a format."""
