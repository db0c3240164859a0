from typing import Annotated

from pydantic import Field

from agents.runtime.settings import Section


class MonitorSettings(Section):
    # For a new watch that does not say how often.
    every_minutes: Annotated[float, Field(ge=1, le=366 * 24 * 60)] = 180
