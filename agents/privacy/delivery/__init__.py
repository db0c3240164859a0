"""Pushes alerts to each user's channels, from a ledger that holds none of their text."""
