"""The catalogue agent: a personal decision tree, and the dialogue that walks it."""
