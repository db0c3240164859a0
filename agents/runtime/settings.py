"""The base of each section of shopfolk.toml, and the section that several agents share."""

from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    PlainValidator,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from agents.runtime.proxies import Proxy, read_proxy, read_shop, read_shop_proxy

Port = Annotated[int, Field(ge=0, le=65535)]
ProxyAddress = Annotated[Proxy | None, PlainValidator(read_proxy)]
ShopHost = Annotated[str, AfterValidator(read_shop)]
ShopProxy = Annotated[Proxy | None, PlainValidator(read_shop_proxy)]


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
    proxy: ProxyAddress = None
    # Exceptions to `proxy`, each for a host and its subdomains. "direct" means no proxy.
    shop_proxies: dict[ShopHost, ShopProxy] = Field(default_factory=dict)
    # The only way out for personae at the private level.
    private_proxy: ProxyAddress = None
