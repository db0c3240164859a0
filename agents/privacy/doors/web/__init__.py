"""The web app: pages over the same actions as chat."""
