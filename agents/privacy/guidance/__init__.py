"""Suggestions and the autopilot, at the doors."""
