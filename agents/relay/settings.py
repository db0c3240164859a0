from typing import Annotated

from pydantic import Field

from agents.runtime.settings import Section


class RelaySettings(Section):
    # Its account is relay-NAME.
    name: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")] = "1"
    batch_seconds: Annotated[float, Field(ge=0.001, le=1)] = 0.1

    @property
    def account(self) -> str:
        return f"relay-{self.name}"
