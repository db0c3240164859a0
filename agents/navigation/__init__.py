"""The navigation agent: the next key before it is pressed."""
