"""Logging that keeps queries and identities out."""

import logging
import re
import traceback
from types import TracebackType

_ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


def where(error: BaseException) -> str:
    """The error's type and origin. Its message is left out: it may quote a query."""
    frames = traceback.extract_tb(error.__traceback__)
    origin = f" in {frames[-1].name}, line {frames[-1].lineno}" if frames else ""
    return type(error).__name__ + origin


class Discreet(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        if record.name == "asyncio":  # it goes on to quote arguments, results and exceptions
            record.message = re.split(r"[(<\n]", record.message, maxsplit=1)[0]
        return super().formatMessage(record)

    def formatException(self, ei: _ExcInfo) -> str:  # noqa: N802
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + (kind.__name__ if kind else "")


def silence_libraries() -> None:
    """These log whole stanzas and requests, at every level."""
    for name in ("slixmpp", "spade", "SPADE", "aiohttp.access", "aiohttp.client", "protego"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet("%(asctime)s %(name)s: %(message)s", "%H:%M:%S"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("shopfolk").setLevel(logging.INFO)
