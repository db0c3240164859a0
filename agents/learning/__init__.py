"""Runs searches, ranks the hits and learns from feedback."""
