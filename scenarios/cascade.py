"""Lays out the data folders of a society, its relays and the doors that users run themselves."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from agents.society.folder import DataFolder
from agents.society.mixing import card_of
from agents.society.settings import load_settings
from ontology.roles import Role
from scenarios.process import write_settings


class Layout:
    """Each party has a folder under `root`, and an account on the server that `xmpp` describes."""

    def __init__(self, root: Path, xmpp: Mapping[str, Any], society: DataFolder) -> None:
        self._root = root
        self._xmpp = xmpp
        self._gateway = card_of(society, load_settings(society.settings), Role.GATEWAY)
        self._doors: dict[str, int] = {}
        self.cards: dict[str, str] = {}

    def relay(self, name: str, **settings: object) -> DataFolder:
        folder = DataFolder(self._root / f"relay-{name}")
        write_settings(folder.path, xmpp=self._xmpp, relay={"name": name, **settings})
        self.cards[name] = card_of(folder, load_settings(folder.settings), Role.RELAY)
        return folder

    def door(self, user: str, through: Sequence[str], **settings: object) -> DataFolder:
        folder = DataFolder(self._root / f"door-{self._doors.setdefault(user, len(self._doors))}")
        door = {
            **self._xmpp,
            "account": f"{user}@localhost",
            "relays": [self.cards[name] for name in through],
            "gateway": self._gateway,
        }
        write_settings(folder.path, door=door | settings)
        return folder
