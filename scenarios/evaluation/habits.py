"""Simulated people at a keypad. Each mixes a few ways of choosing the next key."""

from collections.abc import Iterator
from itertools import accumulate
from math import exp, log
from random import Random
from typing import NamedTuple

from agents.navigation.learner import Scene

_WAYS = ("favourite", "successor", "pair", "back", "home", "routine", "untried")


class Press(NamedTuple):
    key: str
    begins: bool = False  # a session
    scene: Scene = Scene()


def spread(random: Random, low: float, high: float) -> float:
    return exp(random.uniform(log(low), log(high)))


class Custom:
    """What the users of one device have in common. A person's own habits are another custom."""

    def __init__(self, seed: float, keys: int) -> None:
        random = Random(seed)
        self.seed = seed
        self.keys = [f"k{number}" for number in range(keys)]
        random.shuffle(self.keys)
        skew = random.uniform(0.5, 1.5)
        self._odds = list(accumulate((rank + 1) ** -skew for rank in range(keys)))
        self.ways = [random.gammavariate(0.6, 1) + 1e-3 for _ in _WAYS]
        self.stickiness = random.choice((0, random.uniform(0, 0.7), random.uniform(0.2, 0.6)))
        self.routines = [
            [self.favourite(random) for _ in range(random.randint(2, 9))]
            for _ in range(round(spread(random, 1, 40)))
        ]
        self._firmness = spread(random, 0.4, 4)
        self._successors: dict[tuple[str, ...], list[str]] = {}

    def favourite(self, random: Random) -> str:
        return random.choices(self.keys, cum_weights=self._odds)[0]

    def successor(self, random: Random, *after: str) -> str:
        if after not in self._successors:
            fixed = Random(f"{self.seed}{after}")
            self._successors[after] = [self.favourite(fixed) for _ in range(8)]
        return self._successors[after][int(random.expovariate(self._firmness)) % 8]


class Person:
    def __init__(self, random: Random, custom: Custom) -> None:
        self._random, self._custom = random, custom
        self._conformity = random.random() ** 0.5
        self._turns = ["", ""]
        self.change_habits()

    def change_habits(self) -> None:
        random = self._random
        self._own = Custom(random.random(), len(self._custom.keys))
        self._ways = [odds * random.gammavariate(1.5, 1) for odds in self._custom.ways]
        self._stickiness = min(0.9, self._custom.stickiness * random.uniform(0.3, 1.7))
        self._fixed_run = random.choice((2, 3, 3, 4, 5)) if random.random() < 0.15 else 0

    def presses(self, session: float, habit: float) -> Iterator[Press]:
        """For ever. Sessions and habits last that many presses on average."""
        random, begins = self._random, True
        while True:
            keys = self._next_keys()
            for key in keys:
                yield Press(key, begins)
                begins = False
            if random.random() < len(keys) / habit:
                self.change_habits()
            if random.random() < len(keys) / session:
                begins, self._turns = True, [*self._turns[-30:], ""]

    def _next_keys(self) -> list[str]:
        random, turns = self._random, self._turns
        custom = self._custom if random.random() < self._conformity else self._own
        match random.choices(_WAYS, self._ways)[0]:
            case "routine":
                routine = custom.routines[int(len(custom.routines) * random.random() ** 2)]
                turns += routine
                return routine
            case "successor":
                key = custom.successor(random, turns[-1])
            case "pair":
                key = custom.successor(random, *turns[-2:])
            case "back":
                key = turns[-min(len(turns), 2 + int(random.expovariate(0.5)))]
            case "home" if turns[-1] not in ("", self._custom.keys[0]):
                turns.append(self._custom.keys[0])
                return turns[-1:]
            case "untried":
                key = random.choice(custom.keys)
            case _:
                key = custom.favourite(random)
        turns.append(key := key or custom.favourite(random))
        return [key] * self._run(custom, key)

    def _run(self, custom: Custom, key: str) -> int:
        random, run = self._random, 1
        if self._fixed_run and self._stickiness and random.random() < 0.75:
            return self._fixed_run
        # Some keys hold people longer than others, and so do some visits.
        hold = 0.5 + int(key[1:]) * custom.seed * 97 % 1
        again = min(0.93, self._stickiness * hold * random.uniform(0.6, 1.4))
        while random.random() < again:
            run += 1
        return run


def menu_presses(random: Random) -> Iterator[Press]:
    """Someone who goes down a tree of menus, more or less true to a usual way through it."""
    depth, loyalty = random.randint(1, 4), random.choice((1, 0.97, random.uniform(0.2, 1)))
    named, era = random.random() < 0.5, 0
    while True:
        path = ""
        era += random.random() < 0.02
        for step in range(depth):
            offered = [f"{path}/{option}" for option in range(5)]
            usual = Random(f"{loyalty}{era}{path}").choice(offered)
            scene = Scene(f"menu {path}" if named else "", tuple(offered))
            path = usual if random.random() < loyalty else random.choice(offered)
            yield Press(path, step == 0, scene)


def long_history(seed: int, keys: int = 1000, habit: float = 10_000) -> Iterator[Press]:
    random = Random(seed)
    return Person(random, Custom(random.random(), keys)).presses(60, habit)
