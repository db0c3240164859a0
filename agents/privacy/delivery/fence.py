"""Holds a whole process to the address rules, whichever library makes the connection."""

import socket
from collections.abc import Callable, Collection
from typing import Any

from agents.runtime.addresses import Network, permitted

_PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn")


class Fence:
    """An audit hook. It sees the address after DNS, at every redirect, before any packet leaves."""

    def __init__(self, allow_private: Collection[Network]) -> None:
        self._allowed = allow_private
        self.host: str | None = None  # the latest that was looked up
        self.passed = False
        self.barred = False
        self.on_pass: Callable[[], None] = lambda: None

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.getaddrinfo":
            self.host, self.passed, self.barred = str(arguments[0]), False, False
        elif event in _PROGRAMS:
            raise PermissionError("no program may be started")
        elif event in ("socket.connect", "socket.sendto", "socket.sendmsg") and arguments[1]:
            self._judge(*arguments)

    def _judge(self, connection: socket.socket, address: Any) -> None:
        if not self._permits(connection, address):
            self.barred = True
            raise PermissionError("private address")
        self.host = self.host or address[0]
        self.passed = True
        self.on_pass()

    def _permits(self, connection: socket.socket, address: Any) -> bool:
        try:
            networked = connection.family in (socket.AF_INET, socket.AF_INET6)
            return networked and permitted(address[0], self._allowed)
        except ValueError:  # a name, which the system would resolve out of sight
            return False
