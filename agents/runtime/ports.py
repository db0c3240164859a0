"""Listening sockets."""

import errno
import os
import socket
from contextlib import suppress


class PortTaken(Exception):
    pass


def listen(host: str, port: int | None, preferred: int, setting: str) -> socket.socket:
    """Binds the port that was set. With none set, or 0, binds `preferred` or else any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not port:
        with suppress(OSError):
            return socket.create_server((host, preferred), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise PortTaken(f"cannot listen on {host}: it is no address of this machine") from None
        cause = os.strerror(error.errno).lower()
        raise PortTaken(f"cannot listen on {host}:{port} ({cause}); change {setting}") from None
