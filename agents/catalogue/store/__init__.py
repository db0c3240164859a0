"""The catalogue agent's SQL."""
