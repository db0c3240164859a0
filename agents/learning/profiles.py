"""Each persona's learner, kept fitted between searches. Only the database's thread comes here."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache

from agents.learning import contributions, store
from agents.learning.taste import Prior, Taste
from agents.learning.temperatures import Temperatures
from ontology.taste import LearnerName, Profile

KEPT_FITTED = 50
_Version = tuple[str | None, Prior | None]


class Profiles:
    def __init__(self, learner: LearnerName) -> None:
        self.learner = learner
        self.prior: Prior | None = None  # for those who share
        # By the stored revision, so that a transaction that fails leaves nothing stale.
        self._fitted: LRUCache[_Version, Taste | Temperatures] = LRUCache(KEPT_FITTED)

    def of(self, db: sa.Connection, persona: str) -> Taste | Temperatures:
        return self._load(db, persona)[1]

    @contextmanager
    def changing(self, db: sa.Connection, persona: str) -> Iterator[Taste | Temperatures]:
        (revision, prior), learner = self._load(db, persona)
        del self._fitted[revision, prior]
        yield learner
        self._fitted[self.put(db, persona, learner.state()), prior] = learner

    def put(self, db: sa.Connection, persona: str, state: Mapping[str, Any]) -> str:
        revision = secrets.token_hex(8)
        store.save_profile(db, persona, self.learner, state, revision)
        return revision

    def unload(self) -> None:
        self._fitted.clear()

    def show(self, db: sa.Connection, persona: str, understood: str | None = None) -> Profile:
        return Profile(
            learner=self.learner,
            leanings=tuple(self.of(db, persona).summary()),
            rules=tuple(store.rules_of(db, persona)),
            sharing=contributions.consents(db, persona),
            understood=understood,
        )

    def _load(self, db: sa.Connection, persona: str) -> tuple[_Version, Taste | Temperatures]:
        prior = self.prior if self.prior and contributions.consents(db, persona) else None
        version = store.revision(db, persona, self.learner), prior
        if version not in self._fitted:
            state = store.profile(db, persona, self.learner)
            is_taste = self.learner == "taste"
            self._fitted[version] = Taste(state, prior) if is_taste else Temperatures(state)
        return version, self._fitted[version]
