"""Trips, passports and visas."""
