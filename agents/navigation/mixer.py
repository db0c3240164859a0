"""The default learner: counts from many contexts, weighed by a small network."""

from collections import deque

from agents.navigation import evidence
from agents.navigation.autopilot import MAX_IN_A_ROW
from agents.navigation.crowd import Crowd
from agents.navigation.learner import MAX_GUESSES, Guess, Scene
from agents.navigation.network import Network, Verdict
from agents.navigation.tallies import Tallies
from agents.navigation.trail import KEY_CONTEXTS, RHYTHM_CONTEXTS, Trail


class Mixer:
    def __init__(self, network: Network | None = None) -> None:
        self.tallies = Tallies()
        self.network = network or Network()
        self.crowd: Crowd | None = None
        self._name = ""
        self._trust = evidence.Trust()
        self._judged: tuple[list[str], Verdict] | None = None
        self._followed: deque[tuple[Trail, Scene, str]] = deque(maxlen=MAX_IN_A_ROW)
        self._move(Trail(), Scene())

    def join(self, crowd: Crowd, name: str) -> None:
        """From now on it gives to and draws on the crowd's counts and network."""
        self.crowd, self.network, self._name = crowd, crowd.network, name
        self._judged = None

    def begin(self) -> None:
        self._move(self._trail.restarted(), Scene())

    def see(self, scene: Scene) -> None:
        self._move(self._trail, scene)

    def suggest(self) -> list[Guess]:
        keys, verdict = self._judge()
        guesses = sorted(zip(keys, verdict.chances.tolist(), strict=False), key=lambda one: -one[1])
        return [Guess(*guess) for guess in guesses[:MAX_GUESSES]]

    def learn(self, key: str) -> None:
        keys, verdict = self._judge()
        row = keys.index(key) if key in keys else -1
        self.network.favour(verdict, row)
        self._trust.update(verdict.features, row)
        self.remember(key)

    def remember(self, key: str) -> None:
        followers = [key] * KEY_CONTEXTS + [self._trail.rank(key)] * RHYTHM_CONTEXTS
        pairs = list(zip(self._contexts(), followers, strict=True))
        for context, follower in pairs:
            self.tallies.touch(context).add(follower)
        if self.crowd:
            self.crowd.add(self._name, pairs)
        self._move(self._trail.after(key), Scene())

    def follow(self, key: str) -> None:
        self._followed.append((self._trail, self._scene, key))
        self._move(self._trail.after(key), Scene())

    def undo(self) -> None:
        if not self._followed:
            return
        trail, scene, key = self._followed.pop()
        self._move(trail, scene)
        keys, verdict = self._judge()
        if key in keys:
            self.network.disfavour(verdict, keys.index(key))
        for context in self._contexts()[1:KEY_CONTEXTS]:
            if tally := self.tallies.get(context):
                tally.doubt(key)
        self._move(trail, scene)

    def _move(self, trail: Trail, scene: Scene) -> None:
        self._trail, self._scene = trail, scene
        self._judged = None

    def _contexts(self) -> list[int]:
        return self._trail.contexts(self._scene.place)

    def _judge(self) -> tuple[list[str], Verdict]:
        if self._judged is None:
            contexts, offered = self._contexts(), self._scene.offered
            own = list(map(self.tallies.get, contexts))
            shared = list(map(self.crowd.tallies.get, contexts)) if self.crowd else []
            keys = evidence.candidates(self._trail, own, shared, offered)
            features = evidence.describe(keys, self._trail, own, shared, self._trust, bool(offered))
            self._judged = keys, self.network.judge(features)
        return self._judged
