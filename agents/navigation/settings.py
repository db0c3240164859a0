from typing import Annotated, Literal

from pydantic import Field

from agents.runtime.settings import Section


class NavigationSettings(Section):
    learner: Literal["mixer", "q-learning", "epsilon-greedy"] = "mixer"
    countdown_seconds: Annotated[float, Field(ge=0.5, le=60)] = 3
    # For each persona and device.
    max_presses: Annotated[int, Field(ge=100, le=1_000_000)] = 50_000
