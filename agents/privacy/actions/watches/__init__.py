"""Keeping watches, and seeing what they have found."""

from agents.privacy.actions.watches import findings, keeping

ACTIONS = (*keeping.ACTIONS, *findings.ACTIONS)
