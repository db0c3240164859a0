"""The base of each section of shopfolk.toml, and the section that several agents share."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, IPvAnyNetwork

Port = Annotated[int, Field(ge=0, le=65535)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class NetworkSettings(Section):
    allow_private: tuple[IPvAnyNetwork, ...] = ()
