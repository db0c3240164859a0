from typing import Annotated

from pydantic import Field

from agents.runtime.settings import Section


class LearningSettings(Section):
    deadline_seconds: Annotated[float, Field(gt=0, le=120)] = 8
    # How old a shop's earlier answer to the same search may be.
    max_age_seconds: Annotated[float, Field(ge=0, le=86400)] = 60
