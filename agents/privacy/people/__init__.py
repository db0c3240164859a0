"""Several users at one door: how they get in, what they may use, and their phones."""
