"""The XMPP server that the society runs on, embedded or outside, and its accounts."""

import asyncio
import hmac
import re
import ssl
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from filelock import BaseFileLock, Timeout

from agents.runtime.link import CannotLogIn, Link, Server, WrongPassword
from agents.runtime.ports import listen
from agents.society.errors import CannotStart
from agents.society.folder import DataFolder, write_atomically
from agents.society.settings import XmppSettings
from agents.society.xmpp.certificate import self_signed
from agents.society.xmpp.server import LOOPBACK, serve

USUAL_PORT = 5322  # not 5222, which a Prosody on this machine would want
STANDARD_PORT = 5222


class Network:
    server: Server
    certificate: Path | None

    def __init__(self, folder: DataFolder, settings: XmppSettings) -> None:
        self._folder = folder
        self._settings = settings

    async def open(self, stack: AsyncExitStack) -> None:
        settings, folder = self._settings, self._folder
        if settings.host:
            port = settings.port or STANDARD_PORT
            written = settings.certificate
            self.certificate = written and folder.path / written.expanduser()
        else:
            port = await self._embed(stack)
            self.certificate = folder.certificate
        try:
            tls = ssl.create_default_context(cafile=self.certificate)
        except OSError as error:
            raise CannotStart(f"cannot trust {self.certificate}: {error.strerror}") from None
        self.server = Server(settings.host or LOOPBACK, port, settings.domain, tls)

    def password(self, name: str) -> str:
        return self._folder.secret(f"{name}.password")

    async def provision(self, name: str) -> str:
        """The account's password. On an outside server, creates the account if it is missing."""
        password = await asyncio.to_thread(self.password, name)
        if self._settings.host and self._settings.register_with:
            link = Link(self.server, name, password, lambda _: False, resource="probe")
            try:
                await link.log_in()
                await link.log_out()
            except WrongPassword:
                await self._register(name, password)
            except CannotLogIn as error:
                raise CannotStart(str(error)) from None
        return password

    async def _register(self, name: str, password: str) -> None:
        command = self._settings.register_with
        try:
            process = await asyncio.create_subprocess_exec(
                *command,
                *(name, self.server.domain, password),
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.STDOUT,
            )
        except OSError as error:
            raise CannotStart(f"cannot run {command[0]}: {error.strerror}") from None
        output, _ = await process.communicate()
        if process.returncode:
            said = output.decode(errors="replace").strip().replace(password, "...")
            raise CannotStart(f"{command[0]} did not create the account {name}: {said}")

    async def _embed(self, stack: AsyncExitStack) -> int:
        """Of several processes on one folder, the first runs the server and the others join it."""
        folder, domain = self._folder, self._settings.domain
        port_file = folder.run / "xmpp.port"
        async with asyncio.timeout(10):
            while not _acquired(turn := folder.lock("xmpp-start")):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        try:
            last_port = _port_in(port_file)
            if not _acquired(lock := folder.lock("xmpp")):
                return last_port or USUAL_PORT
            stack.callback(lock.release)
            # The same port as last time, so that chat clients and other processes find it again.
            preferred = last_port or (0 if self._settings.port == 0 else USUAL_PORT)
            listener = listen(LOOPBACK, self._settings.port, preferred, "[xmpp] port")
            port: int = listener.getsockname()[1]
            await stack.enter_async_context(
                serve(listener, domain, self._tls(domain), self._accepts)
            )
            write_atomically(port_file, str(port))
            return port
        finally:
            turn.release()

    def _tls(self, domain: str) -> ssl.SSLContext:
        name = f"{domain}.pem"
        both = self._folder.secret(name, lambda: "".join(self_signed(domain)))
        write_atomically(self._folder.certificate, both.partition("-----BEGIN PRIVATE")[0])
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        path = self._folder.secret_path(name)
        try:
            tls.load_cert_chain(path)
        except ssl.SSLError:
            raise CannotStart(f"{path} is damaged; delete it to get a new certificate") from None
        return tls

    def _accepts(self, name: str, password: str) -> bool:
        if not re.fullmatch(r"[a-z0-9-]{1,80}", name):
            return False
        known = self._folder.secret_path(f"{name}.password").exists()
        return known and hmac.compare_digest(self.password(name).encode(), password.encode())


def _port_in(path: Path) -> int | None:
    try:
        return int(path.read_text())
    except (FileNotFoundError, ValueError):
        return None


def _acquired(lock: BaseFileLock) -> bool:
    with suppress(Timeout):
        lock.acquire()
    return lock.is_locked
