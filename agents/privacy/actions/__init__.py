"""Everything that a person can do, whichever door they come through."""

from typing import Any

from agents.privacy.actions import (
    account,
    catalogue,
    catalogue_admin,
    channels,
    comparing,
    feed,
    feedback,
    levels,
    login,
    navigation,
    oversight,
    people,
    personae,
    personae_ending,
    personae_rotating,
    searching,
    sharing,
    shop_admin,
    shops,
    society,
    taste,
    transfer,
    watches,
)
from agents.privacy.actions.declaration import Action

# By topic, in the order in which `help` lists them.
TOPICS: dict[str, tuple[Action[Any], ...]] = {
    "shopping": (*searching.ACTIONS, *feedback.ACTIONS, *comparing.ACTIONS),
    "catalogue": (*catalogue.ACTIONS, *catalogue_admin.ACTIONS),
    "taste": (*taste.ACTIONS, *sharing.ACTIONS),
    "personae": (
        *(*personae.ACTIONS, *personae_rotating.ACTIONS, *personae_ending.ACTIONS),
        *login.ACTIONS,
    ),
    "privacy": levels.ACTIONS,
    "autopilot": navigation.ACTIONS,
    "watching": watches.ACTIONS,
    "moving": transfer.ACTIONS,
    "notifications": (*channels.ACTIONS, *feed.ACTIONS),
    "shops": (*shops.ACTIONS, *shop_admin.ACTIONS),
    "account": account.ACTIONS,
    "people": (*people.ACTIONS, *oversight.ACTIONS),
    "society": society.ACTIONS,
}
ACTIONS = tuple(action for topic in TOPICS.values() for action in topic)
_VERBS = ("help", *(v for a in ACTIONS for c in a.commands for v in (c.verb, *c.aliases)))


def is_command(line: str) -> bool:
    words = " ".join(line.lower().removeprefix("/").split()) + " "
    return any(words.startswith(f"{verb} ") for verb in _VERBS)
