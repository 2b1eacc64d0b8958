"""Whole sentences, for the collections that are typed from cues and not from syntax."""
