"""Sentences, tense and dates: the language work that every engine does in code."""
