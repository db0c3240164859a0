"""Picks the keys worth judging, and describes each by numbers that say nothing of its name."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from agents.navigation.network import Array
from agents.navigation.tallies import Tally
from agents.navigation.trail import FAR, KEY_CONTEXTS, RANKS, RHYTHM_CONTEXTS, Trail

Found = Sequence[Tally | None]  # for each of the trail's contexts
_CONTEXTS = KEY_CONTEXTS + RHYTHM_CONTEXTS
_NOMINEES = (3, 5, 3, 3, 2, 2, 1, 1, 1, 1, 2, 1, 1, 1)  # by key context
_FRESHNESS = (0.45, 0.25, 0.15, 0.1, 0.05)
_TRUST_FADES = 0.99
_LAGS = 4
_MARKS = len(RANKS) + _LAGS + 6
FEATURES = 9 * _CONTEXTS + KEY_CONTEXTS + _MARKS


class Trust:
    """For each context: how true this person has lately been to what its counts promised."""

    def __init__(self) -> None:
        self.ratios = np.zeros((_CONTEXTS, 1), np.float32)
        self._kept = np.zeros(_CONTEXTS, np.float32)
        self._promised = np.zeros(_CONTEXTS, np.float32)

    def update(self, features: Array, row: int) -> None:
        shares = features[:, :_CONTEXTS]
        self._kept = self._kept * _TRUST_FADES + shares[row]
        self._promised = self._promised * _TRUST_FADES + shares.max(axis=0)
        self.ratios[:, 0] = (self._kept + 1) / (self._promised + 2) - 0.5


def candidates(trail: Trail, own: Found, shared: Found, offered: Sequence[str]) -> list[str]:
    keys = list(trail.recent[:5])
    for found in (own, shared):
        for tally, how_many in zip(found, _NOMINEES, strict=False):
            if tally:
                keys += tally.commonest(how_many)
                if found is own:
                    keys += tally.latest[:1]
    if offered:
        known = own[0].counts if own[0] else ()
        menu = set(offered)
        keys = [key for key in (*keys, *known) if key in menu]
    return [key for key in dict.fromkeys(keys) if key]


def describe(
    keys: Sequence[str], trail: Trail, own: Found, shared: Found, trust: Trust, menu: bool
) -> Array:
    """A row per key, and a last row for any other key."""
    width = len(keys) + 1
    columns = {key: at for at, key in enumerate(keys)}
    followers = [[*keys, None]] * KEY_CONTEXTS + [[*map(trail.rank, keys), FAR]] * RHYTHM_CONTEXTS
    features = np.zeros((FEATURES, width), np.float32)
    _shares(features[: 3 * _CONTEXTS], own, followers)
    if shared:
        _shares(features[3 * _CONTEXTS : 6 * _CONTEXTS], shared, followers)
    features[6 * _CONTEXTS : 7 * _CONTEXTS] = features[:_CONTEXTS] ** 4  # near certainty
    features[7 * _CONTEXTS : 8 * _CONTEXTS] = trust.ratios
    features[8 * _CONTEXTS : 9 * _CONTEXTS] = features[:_CONTEXTS] * trust.ratios * 3
    rest = [0.0] * ((KEY_CONTEXTS + _MARKS) * width)
    for row, tally in enumerate(own[:KEY_CONTEXTS]):
        if tally:
            for key, freshness in zip(tally.latest, _FRESHNESS, strict=False):
                if key in columns:
                    rest[row * width + columns[key]] += freshness
    for first, marked in ((0, trail.recent), (len(RANKS), trail.keys[:_LAGS])):
        for row, key in enumerate(marked, KEY_CONTEXTS + first):
            if key in columns:
                rest[row * width + columns[key]] = 1
    overall = (1, menu, log1p(min(trail.run, 50)) / 2, 1 / (1 + trail.step), log1p(width) / 2)
    rest[-6 * width :] = [value for value in overall for _ in range(width)] + [0] * len(keys) + [1]
    features[9 * _CONTEXTS :].flat[:] = rest
    return features.T


def _shares(into: Array, found: Found, followers: Sequence[Sequence[str | None]]) -> None:
    """For each context: the follower's share, the same on a log scale, and how much was seen."""
    counts: list[float] = []
    nothing = [0.0] * len(followers[0])
    for tally, keys in zip(found, followers, strict=True):
        counts += map(tally.counts.get, keys, nothing) if tally else nothing  # type: ignore[arg-type]
    seen = np.array(counts, np.float32).reshape(_CONTEXTS, -1)
    totals = np.array([tally.total if tally else 0 for tally in found], np.float32)[:, None]
    seen[:KEY_CONTEXTS, -1] = totals[:KEY_CONTEXTS, 0] - seen[:KEY_CONTEXTS].sum(axis=1)
    shares = np.divide(seen, totals + 1, out=into[:_CONTEXTS])
    into[_CONTEXTS : 2 * _CONTEXTS] = np.log1p(np.abs(shares) * 50) / 4
    into[2 * _CONTEXTS :] = totals / (2 * totals + 8)
