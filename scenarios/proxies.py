"""Real proxies on loopback. Each goes out from an address of its own, which a shop can tell."""

import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from agents.society.xmpp.server import LOOPBACK
from scenarios.play.script import BadScript
from scenarios.prosody import free_port, wait_for_port

PROGRAMS = {"socks5": "microsocks", "http": "tinyproxy"}
EXITS = {"socks5": "127.0.0.2", "http": "127.0.0.3"}
STAND_INS = {f"{kind}://proxy.example": kind for kind in PROGRAMS}


class LocalProxy:
    def __init__(self, kind: str, login: tuple[str, str] | None = None) -> None:
        self.exit = EXITS[kind]
        self.port = free_port()
        self.url = f"{kind}://{':'.join(login) + '@' if login else ''}{LOOPBACK}:{self.port}"
        self._kind, self._login = kind, login
        self._stack = ExitStack()

    @staticmethod
    def installed(kind: str) -> bool:
        return shutil.which(PROGRAMS[kind]) is not None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            log = stack.enter_context((self._folder / "log").open("w"))
            process = stack.enter_context(subprocess.Popen(self._command(), stdout=log, stderr=log))
            stack.callback(process.kill)
            wait_for_port(self.port, process)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._stack.close()

    def log(self) -> str:
        return (self._folder / "log").read_text()

    def _command(self) -> list[str]:
        if self._kind == "socks5":
            login = ["-u", self._login[0], "-P", self._login[1]] if self._login else []
            return ["microsocks", "-i", LOOPBACK, "-p", str(self.port), "-b", self.exit, *login]
        lines = [f"Listen {LOOPBACK}", f"Port {self.port}", f"Bind {self.exit}", "Timeout 60"]
        if self._login:
            lines.append(f"BasicAuth {' '.join(self._login)}")
        settings = self._folder / "tinyproxy.conf"
        settings.write_text("\n".join([*lines, ""]))
        return ["tinyproxy", "-d", "-c", str(settings)]


def start_named(settings: dict[str, Any], stack: ExitStack) -> list[LocalProxy]:
    """Starts a proxy for each stand-in under [network], and puts its address in its place."""
    network = settings.get("network")
    if not isinstance(network, dict):
        return []
    started = []
    for key, written in network.items():
        if kind := STAND_INS.get(str(written)):
            if not LocalProxy.installed(kind):
                raise BadScript(f"this scenario needs the program {PROGRAMS[kind]}")
            started.append(stack.enter_context(LocalProxy(kind)))
            network[key] = started[-1].url
    return started
