"""A small network that scores each candidate key, and learns from one press at a time."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
STARTING_WEIGHTS = Path(__file__).with_name("weights.json")
HIDDEN = 48
RATE = 0.004


class Verdict(NamedTuple):
    features: Array  # a row per candidate
    hidden: Array
    chances: Array


class Network:
    """One rectified layer, and a softmax over the candidates."""

    def __init__(self, weights: Array | None = None) -> None:
        """A row per feature, and a last row from the hidden layer to the score."""
        self.weights = np.array(_starting() if weights is None else weights, np.float32)
        self.rate = RATE
        self._inner, self._outer = self.weights[:-1], self.weights[-1]

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Network":
        return cls(np.frombuffer(saved, "<f4").reshape(-1, HIDDEN))

    def to_bytes(self) -> bytes:
        return self.weights.astype("<f4").tobytes()

    def judge(self, features: Array) -> Verdict:
        hidden = np.maximum(features @ self._inner, 0)
        scores = hidden @ self._outer
        odds = np.exp(scores - scores.max())
        return Verdict(features, hidden, odds / odds.sum())

    def favour(self, verdict: Verdict, row: int) -> None:
        error = verdict.chances.copy()
        error[row] -= 1
        self._descend(verdict, error)

    def disfavour(self, verdict: Verdict, row: int) -> None:
        """The right candidate was any but this one."""
        others = verdict.chances + np.float32(1e-9)
        others[row] = 0
        self._descend(verdict, verdict.chances - others / others.sum())

    def _descend(self, verdict: Verdict, error: Array) -> None:
        error *= self.rate
        back = error[:, None] * self._outer
        back *= verdict.hidden > 0
        self._outer -= error @ verdict.hidden
        self._inner -= verdict.features.T @ back


@cache
def _starting() -> Array:
    """Learned from simulated people alone, by `scenarios.evaluation.schooling`."""
    return np.array(json.loads(STARTING_WEIGHTS.read_bytes()), np.float32)
