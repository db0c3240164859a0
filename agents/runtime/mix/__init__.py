"""What doors, relays and the gateway share: packets, cells and their transport."""
