"""The base of each section of shopfolk.toml, and the section that several agents share."""

from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    ValidatorFunctionWrapHandler,
    field_validator,
)

Port = Annotated[int, Field(ge=0, le=65535)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="wrap")
    @classmethod
    def _true_is_not_one(cls, written: Any, read: ValidatorFunctionWrapHandler) -> Any:
        value = read(written)
        if isinstance(written, bool) and not isinstance(value, bool):
            raise ValueError("Input should be a number")
        return value


class NetworkSettings(Section):
    allow_private: tuple[IPvAnyNetwork, ...] = ()
