"""The only agent that knows people: doors over one set of actions."""
