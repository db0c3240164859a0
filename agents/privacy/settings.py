from pathlib import Path
from typing import Annotated, Self

from pydantic import AnyHttpUrl, Field, PlainValidator, model_validator

from agents.runtime.mix.keys import read_card
from agents.runtime.mix.packets import MAX_RELAYS, Hop
from agents.runtime.settings import Port, Section

USUAL_PORT = 8322
Pinned = Annotated[Hop, PlainValidator(read_card)]


class PhoneSettings(Section):
    """An ordinary account on any XMPP server, at which users reach the assistant."""

    account: Annotated[str, Field(pattern=r"^[\w.+-]+@[\w.-]+$")] | None = None
    password: str | None = Field(None, repr=False, coerce_numbers_to_str=True)
    # By default, the domain's SRV records say where its server is.
    host: str | None = None
    port: Port | None = None
    certificate: Path | None = None

    @model_validator(mode="after")
    def _can_log_in(self) -> Self:
        if self.model_fields_set and not (self.account and self.password):
            raise ValueError("give both account and password")
        return self


class WebSettings(Section):
    host: str = "127.0.0.1"
    port: Port | None = None
    # Where people reach it by name, as through a proxy. No other name is answered.
    urls: tuple[AnyHttpUrl, ...] = ()

    def local_address(self, port: int) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{port}"

    def address(self, port: int) -> str:
        """The one to give to people."""
        return str(self.urls[0]).rstrip("/") if self.urls else self.local_address(port)


class DoorSettings(Section):
    """Makes this an own door, which reaches its society through relays."""

    # Its account on an outside server. The next four are as in [xmpp], for that server.
    account: Annotated[str, Field(pattern=r"^[a-z0-9._-]{1,48}@[a-z0-9.-]{1,64}$")] | None = None
    host: str | None = None
    port: Port | None = None
    certificate: Path | None = None
    register_with: tuple[str, ...] = ()
    relays: tuple[Pinned, ...] = ()
    gateway: Pinned | None = None
    # How long a packet may take there and back.
    patience_seconds: Annotated[float, Field(gt=0, le=60)] = 3

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not self.model_fields_set:
            return self
        if not (self.account and self.gateway and 1 <= len(self.relays) <= MAX_RELAYS):
            raise ValueError(
                f"an own door needs an account, a gateway and 1 to {MAX_RELAYS} relays"
            )
        if len({hop.address for hop in (*self.relays, self.gateway)}) <= len(self.relays):
            raise ValueError("the relays and the gateway must all differ")
        return self
