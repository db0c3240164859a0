"""The FIPA roles and timed behaviours that agents are made of."""
