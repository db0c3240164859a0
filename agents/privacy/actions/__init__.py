"""Everything that a person can do, whichever door they come through."""

from typing import Any

from agents.privacy.actions import (
    channels,
    comparing,
    feedback,
    personae,
    searching,
    sharing,
    shop_admin,
    shops,
    taste,
    watches,
)
from agents.privacy.actions.declaration import Action

# By topic, in the order in which `help` lists them.
TOPICS: dict[str, tuple[Action[Any], ...]] = {
    "shopping": (*searching.ACTIONS, *feedback.ACTIONS, *comparing.ACTIONS),
    "taste": (*taste.ACTIONS, *sharing.ACTIONS),
    "personae": personae.ACTIONS,
    "watching": watches.ACTIONS,
    "notifications": channels.ACTIONS,
    "shops": (*shops.ACTIONS, *shop_admin.ACTIONS),
}
ACTIONS = tuple(action for topic in TOPICS.values() for action in topic)
