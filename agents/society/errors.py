class CannotStart(Exception):
    """Something that the owner must put right. The message says what."""
