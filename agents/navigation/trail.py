"""The latest presses, and the contexts that they make.

A key context is followed by keys. A rhythm context is followed by ranks, which say how recently a
key was used, so "twice each, then something new" is learned whatever the keys are.
"""

from typing import NamedTuple

START = ""  # stands in the trail where a session began
RANKS = ("0", "1", "2", "3", "4", "4", "4", "4")
FAR = "far"
KEY_CONTEXTS, RHYTHM_CONTEXTS = 14, 5
_LONGEST = 10


class Trail(NamedTuple):
    keys: tuple[str, ...] = (START,)  # newest first, as are the next three
    turns: tuple[str, ...] = (START,)  # the same without repeats
    recent: tuple[str, ...] = ()  # each key once
    ranks: tuple[str, ...] = ()
    run: int = 0  # how often the last key has been pressed in a row
    last_run: int = 0
    step: int = 0  # within the session

    def rank(self, key: str) -> str:
        return RANKS[self.recent.index(key)] if key in self.recent else FAR

    def after(self, key: str) -> "Trail":
        again = key == self.keys[0]
        return Trail(
            (key, *self.keys[: _LONGEST - 1]),
            self.turns if again else (key, *self.turns[:2]),
            (key, *[one for one in self.recent if one != key][: len(RANKS) - 1]),
            (self.rank(key), *self.ranks[:4]),
            self.run + 1 if again else 1,
            self.last_run if again else self.run,
            self.step + 1,
        )

    def restarted(self) -> "Trail":
        if not self.step:
            return self
        started = self.after(START)
        return started._replace(recent=self.recent, ranks=(START, *self.ranks[:4]), run=0, step=0)

    def contexts(self, place: str) -> list[int]:
        """Those for keys, broadest first, and then those for rhythm."""
        keys, turns, ranks, run = self.keys, self.turns, self.ranks, min(self.run, 12)
        contexts = (
            (),
            keys[0],
            keys[:2],
            (place, keys[0]),
            place or min(self.step, 20),
            turns[:2],
            keys[1:2],
            (keys[0], run),
            (turns[:2], run),
            turns,
            keys[:3],
            keys[:4],
            keys[:6],
            keys,
            (),
            ranks[:1],
            ranks[:2],
            ranks,
            (run, min(self.last_run, 12)),
        )
        return list(map(hash, enumerate(contexts)))
