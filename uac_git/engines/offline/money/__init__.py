"""Accounts, payments, subscriptions, limits and standing instructions."""
