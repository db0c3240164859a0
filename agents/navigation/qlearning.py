"""Peng and Vuorimaa's Q-learning (ICEIS 2004), and the epsilon-greedy rule they compare it with."""

from collections import deque
from collections.abc import Iterable
from random import Random

from cachetools import LRUCache

from agents.navigation.autopilot import MAX_IN_A_ROW
from agents.navigation.learner import MAX_GUESSES, Guess, Scene
from agents.navigation.tallies import MAX_FOLLOWERS

ALPHA, GAMMA, EPSILON = 0.3, 0.65, 0.1
PRESSED, GREEDY, EXPLORED, NO_HISTORY = 0.8, 0.6, 0.3, 0.1
CHANNELS = frozenset("0123456789")
_MAX_STATES, _MAX_KEYS = 20_000, 2_000

State = tuple[str, str]  # the channel and the last key


class QLearning:
    """Each press rewards the key that was proposed and then the key that was pressed."""

    def __init__(self, keys: Iterable[str] = (), seed: int = 0, epsilon: float = EPSILON) -> None:
        """`keys` are those of the device, if they are known before any is pressed."""
        self.table: LRUCache[State, dict[str, float]] = LRUCache(_MAX_STATES)
        self._device = list(keys)
        self._used: dict[str, None] = {}  # newest last
        self._random = Random(seed)
        self._epsilon = epsilon
        self._followed: deque[tuple[State, str]] = deque(maxlen=MAX_IN_A_ROW)
        self._move(("", ""))

    def begin(self) -> None:
        self._move(("", ""))

    def see(self, scene: Scene) -> None:
        self._offered = scene.offered

    def proposal(self) -> tuple[str, float] | None:
        """The key to propose, and its reward."""
        values = self._values()
        if values and self._dice >= self._epsilon:
            return max(values, key=values.__getitem__), GREEDY
        if keys := self._to_explore(values):
            return keys[int(self._pick * len(keys))], EXPLORED if self._used else NO_HISTORY
        return None

    def suggest(self) -> list[Guess]:
        if (proposal := self.proposal()) is None:
            return []
        values = self._values()
        best = sorted(values, key=values.__getitem__, reverse=True)
        keys = list(dict.fromkeys([proposal[0], *best[:MAX_GUESSES]]))[:MAX_GUESSES]
        total = sum(values.values()) + NO_HISTORY
        return [Guess(key, values.get(key, 0) / total) for key in keys]

    def learn(self, key: str) -> None:
        if (proposal := self.proposal()) and proposal[0] != key:
            self._reward(*proposal)
        self._reward(key, PRESSED)
        self._used.pop(key, None)
        self._used[key] = None
        if len(self._used) > _MAX_KEYS:
            del self._used[next(iter(self._used))]
        self._move(self._after(key))

    remember = learn

    def follow(self, key: str) -> None:
        self._followed.append((self._state, key))
        self._move(self._after(key))

    def undo(self) -> None:
        if self._followed:
            state, key = self._followed.pop()
            self._move(state)
            self._reward(key, -PRESSED)  # the paper leaves errors open

    def _to_explore(self, tried: Iterable[str]) -> list[str]:
        return list(tried) or self._on_offer(self._used) or self._on_offer(self._device)

    def _on_offer(self, keys: Iterable[str]) -> list[str]:
        return [key for key in keys if key in self._offered] if self._offered else list(keys)

    def _values(self) -> dict[str, float]:
        values = self.table.get(self._state, {})
        return {key: values[key] for key in self._on_offer(values)} if self._offered else values

    def _reward(self, key: str, reward: float) -> None:
        """Q(s,a) += alpha (R + gamma max Q(s',a') - Q(s,a))."""
        ahead = max(self.table.get(self._after(key), {}).values(), default=0)
        values = self.table.setdefault(self._state, {})
        if key not in values and len(values) >= MAX_FOLLOWERS:
            del values[min(values, key=values.__getitem__)]
        old = values.get(key, 0)
        values[key] = max(0, old + ALPHA * (reward + GAMMA * ahead - old))

    def _after(self, key: str) -> State:
        return key if key in CHANNELS else self._state[0], key

    def _move(self, state: State) -> None:
        self._state = state
        self._offered = ()
        self._dice, self._pick = self._random.random(), self._random.random()


class EpsilonGreedy(QLearning):
    """The baseline explores among all keys, whether or not they were ever of use here."""

    def _to_explore(self, tried: Iterable[str]) -> list[str]:
        return self._on_offer(self._device or self._used)
