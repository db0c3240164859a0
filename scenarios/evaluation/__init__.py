"""Runs the agents' own learners on recorded data."""
