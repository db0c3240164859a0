"""shopfolk.toml. Every key is optional, and a key that is not known is an error."""

import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from agents.catalogue.settings import CatalogueSettings
from agents.gateway.settings import GatewaySettings
from agents.learning.settings import LearningSettings
from agents.monitor.settings import MonitorSettings
from agents.navigation.settings import NavigationSettings
from agents.privacy.settings import DoorSettings, PhoneSettings, WebSettings
from agents.relay.settings import RelaySettings
from agents.runtime.settings import NetworkSettings, Port, Section
from agents.society.errors import CannotStart
from agents.vendor.settings import VendorSettings

MAX_DOMAIN = 64  # what a certificate's common name can hold
_LABEL = r"[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?"


class XmppSettings(Section):
    # Set to use Prosody or ejabberd in place of the embedded server.
    host: str | None = None
    port: Port | None = None
    domain: str = "localhost"
    certificate: Path | None = None
    # The program that creates an account there; it is given the name, domain and password.
    register_with: tuple[str, ...] = ()

    @field_validator("domain")
    @classmethod
    def _is_a_name(cls, domain: str) -> str:
        if len(domain) > MAX_DOMAIN or not re.fullmatch(rf"{_LABEL}(\.{_LABEL})*", domain):
            raise ValueError(f"Input should be a domain of up to {MAX_DOMAIN} ASCII characters")
        return domain.lower()

    @model_validator(mode="after")
    def _names_its_server(self) -> Self:
        if not self.host and (self.certificate or self.register_with):
            raise ValueError("certificate and register_with are for an outside server; set host")
        return self


class Settings(Section):
    web: WebSettings = WebSettings()
    xmpp: XmppSettings = XmppSettings()
    phone: PhoneSettings = PhoneSettings()
    network: NetworkSettings = NetworkSettings()
    vendor: VendorSettings = VendorSettings()
    learning: LearningSettings = LearningSettings()
    monitor: MonitorSettings = MonitorSettings()
    catalogue: CatalogueSettings = CatalogueSettings()
    navigation: NavigationSettings = NavigationSettings()
    door: DoorSettings = DoorSettings()
    relay: RelaySettings = RelaySettings()
    gateway: GatewaySettings = GatewaySettings()


_KEYS = {
    section: list(type(field.default).model_fields)
    for section, field in Settings.model_fields.items()
}


def load_settings(path: Path) -> Settings:
    try:
        return settings_from(tomllib.loads(path.read_text("utf-8-sig")), path)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise CannotStart(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise CannotStart(f"{path} is not TOML in UTF-8: {error}") from None


def settings_from(table: Mapping[str, Any], source: Path) -> Settings:
    try:
        return Settings.model_validate(table)
    except ValidationError as error:
        raise CannotStart(f"{source}: " + "; ".join(map(_fault, error.errors()))) from None


def _fault(error: ErrorDetails) -> str:
    section, *keys = map(str, error["loc"])
    name = f"[{section}] {'.'.join(key for key in keys if not key.isdigit())}" if keys else section
    if error["type"] != "extra_forbidden":
        why = error["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
        # A whole table may hold a password, and so may a proxy's address.
        secret = isinstance(error["input"], dict) or "prox" in name or "@" in repr(error["input"])
        found = "" if secret else f", not {error['input']!r}"
        return f"{name}: {why}{found}"
    if len(keys) > 1:
        return f"{name} is not a setting"
    written = keys[0] if keys else section
    if close := get_close_matches(written.lower(), _KEYS[section] if keys else _KEYS, n=1):
        return f'{name} is not a setting; did you mean "{close[0]}"?'
    if homes := [f"[{home}]" for home, known in _KEYS.items() if written in known]:
        return f"{name} belongs under {' or '.join(homes)}"
    return f"{name} is not a setting; there are {', '.join(_KEYS[section] if keys else _KEYS)}"
