"""A made-up marketplace on loopback: three stores and two auction sites."""
