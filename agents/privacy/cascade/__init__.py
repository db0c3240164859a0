"""How a door that its user runs reaches the society: through relays, and in no other way."""
