"""Is this tree sound?"""
