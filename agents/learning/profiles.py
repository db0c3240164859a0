"""Each persona's learner, kept fitted between searches. Only the database's thread comes here."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache

from agents.learning import store
from agents.learning.taste import Taste
from agents.learning.temperatures import Temperatures
from ontology.taste import LearnerName, Profile

KEPT_FITTED = 50


class Profiles:
    def __init__(self, learner: LearnerName) -> None:
        self.learner = learner
        # By the stored revision, so that a transaction that fails leaves nothing stale.
        self._fitted: LRUCache[str | None, Taste | Temperatures] = LRUCache(KEPT_FITTED)

    def of(self, db: sa.Connection, persona: str) -> Taste | Temperatures:
        key = store.revision(db, persona, self.learner)
        if key not in self._fitted:
            state = store.profile(db, persona, self.learner)
            self._fitted[key] = Taste(state) if self.learner == "taste" else Temperatures(state)
        return self._fitted[key]

    @contextmanager
    def changing(self, db: sa.Connection, persona: str) -> Iterator[Taste | Temperatures]:
        learner = self.of(db, persona)
        del self._fitted[store.revision(db, persona, self.learner)]
        yield learner
        self._fitted[self.put(db, persona, learner.state())] = learner

    def put(self, db: sa.Connection, persona: str, state: Mapping[str, Any]) -> str:
        revision = secrets.token_hex(8)
        store.save_profile(db, persona, self.learner, state, revision)
        return revision

    def show(self, db: sa.Connection, persona: str, understood: str | None = None) -> Profile:
        return Profile(
            learner=self.learner,
            leanings=tuple(self.of(db, persona).summary()),
            rules=tuple(store.rules_of(db, persona)),
            understood=understood,
        )
