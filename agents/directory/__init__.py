"""The FIPA directory facilitator."""
