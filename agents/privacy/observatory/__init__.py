"""The owner's view of the society, put together from what each agent reports."""
