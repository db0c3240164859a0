"""Catalogues: products, their attributes, and the tables and offers that they come from."""
