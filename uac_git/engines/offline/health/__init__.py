"""Allergies, medications and conditions."""
