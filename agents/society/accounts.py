"""Users' chat accounts on the society's server, and the door's own on an outside one."""

import asyncio
import logging
import secrets
import ssl
from contextlib import suppress
from typing import Any

from agents.privacy.people.phone import OutsideAccount
from agents.privacy.settings import PhoneSettings
from agents.runtime.link import CannotLogIn, Link, Server
from agents.runtime.xmltext import attribute
from agents.society.errors import CannotStart
from agents.society.folder import DataFolder
from agents.society.network import STANDARD_PORT, Network
from agents.society.settings import XmppSettings
from behaviours.errors import Failed, Setback
from ontology.roles import USER_PREFIX, name_of

log = logging.getLogger("shopfolk.society")


class Accounts:
    def __init__(self, network: Network, folder: DataFolder, settings: XmppSettings) -> None:
        self._network = network
        self._folder = folder
        self._settings = settings

    async def open(self, user: str) -> str | None:
        if self._settings.host and not self._settings.register_with:
            return None
        # Never used before, so that a client of an earlier holder of the name gains nothing.
        name = f"{USER_PREFIX}{user}-{secrets.token_hex(3)}"
        try:
            await self._network.provision(name)
        except CannotStart as error:
            log.warning("%s", str(error).replace(name, "of a user"))
            self._drop_password(name)
            raise Failed("unreachable", "the chat server made no account; tell the owner") from None
        return f"{name}@{self._network.server.domain}"

    async def introduce(self, jid: str, assistant: str) -> None:
        if not self._settings.host:
            return  # the embedded server's roster is shared
        name, to = name_of(jid), attribute(assistant)
        link = Link(self._network.server, name, self._network.password(name), lambda _: False)
        roster = f'<query xmlns="jabber:iq:roster"><item jid={to} name="Shopfolk"/></query>'
        with suppress(CannotLogIn, Setback):  # the assistant's own request still waits there
            await link.log_in()
            link.write(
                f'<iq type="set" id="roster">{roster}</iq><presence type="subscribed" to={to}/>'
                f'<presence type="subscribe" to={to}/>'.encode()
            )
            await link.round_trip()
        await link.log_out()

    def details(self, jid: str) -> dict[str, Any]:
        network = self._network
        return {
            "host": network.server.host,
            "port": network.server.port,
            "jid": jid,
            "password": network.password(name_of(jid)),
            "certificate": network.certificate and str(network.certificate),
        }

    async def close(self, jid: str) -> bool:
        self._drop_password(name_of(jid))
        if not self._settings.host:
            return True
        # Both prosodyctl and ejabberdctl have "unregister NAME DOMAIN" beside "register".
        command = self._settings.register_with
        if command[-1:] != ("register",):
            return False
        quiet, words = asyncio.subprocess.DEVNULL, (*command[:-1], "unregister", *jid.split("@"))
        try:
            process = await asyncio.create_subprocess_exec(*words, stdout=quiet, stderr=quiet)
        except OSError:
            return False
        return await process.wait() == 0

    def _drop_password(self, name: str) -> None:
        self._folder.secret_path(f"{name}.password").unlink(missing_ok=True)


def outside_account(folder: DataFolder, phone: PhoneSettings) -> OutsideAccount | None:
    if phone.account is None or phone.password is None:
        return None
    name, _, domain = phone.account.lower().partition("@")
    certificate = phone.certificate and folder.path / phone.certificate.expanduser()
    try:
        tls = ssl.create_default_context(cafile=certificate)
    except OSError as error:
        raise CannotStart(f"cannot trust {certificate}: {error.strerror}") from None
    host = phone.host or (domain if phone.port else "")  # with none, slixmpp asks for SRV records
    server = Server(host, phone.port or STANDARD_PORT, domain, tls)
    return OutsideAccount(server, name, phone.password)
