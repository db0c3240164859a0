from typing import Any

from agents.privacy.actions.declaration import Action

ACTIONS: tuple[Action[Any], ...] = ()
