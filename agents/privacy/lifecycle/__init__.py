"""The later life of a persona: retired, rotated, exported, forgotten."""
