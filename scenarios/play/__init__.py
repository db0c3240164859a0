"""Plays scenario files. docs/scenarios.md describes them."""
