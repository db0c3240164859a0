"""Measurements behind the figures in docs/. Each module is one benchmark."""
