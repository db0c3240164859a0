"""Keeps standing watches, their price history and their alerts."""
