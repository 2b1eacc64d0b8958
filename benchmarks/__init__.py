"""Measurements, through the public API."""
