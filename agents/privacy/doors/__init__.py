"""The ways in. Each presents the same actions in its own manner."""
