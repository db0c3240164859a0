"""The one dialogue that every door presents."""
