"""All that it stores is the marks of the packets that it has passed."""

from agents.runtime.mix.marks import marks, metadata

__all__ = ["marks", "metadata"]
