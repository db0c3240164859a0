"""The agents, their shared runtime and the launcher."""
