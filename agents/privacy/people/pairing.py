"""One-time codes that pair an outside address with a user, and the limits on guessing them."""

import re
import secrets
from collections import deque
from datetime import datetime, timedelta

from behaviours.errors import Refused

LIFETIME = timedelta(minutes=10)
# Within one lifetime. Addresses cost nothing, so all of them together have a limit too.
GUESSES_EACH = 5
GUESSES_IN_ALL = 200
_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that look alike
_CODE = re.compile(r"/?(?:pair\s*)?(\w{4})[\s-]*(\w{4})", re.IGNORECASE)


def code_in(line: str) -> str | None:
    match = _CODE.fullmatch(line.strip(' \n."'))
    return f"{match[1]}-{match[2]}".upper() if match else None


class Codes:
    def __init__(self) -> None:
        self._open: dict[str, tuple[str, datetime]] = {}  # by user
        self._misses: deque[tuple[datetime, str]] = deque()

    def issue(self, user: str, now: datetime) -> str:
        code = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(2))
        self._open[user] = code, now + LIFETIME
        return code

    def withdraw(self, user: str) -> None:
        self._open.pop(user, None)

    def redeem(self, sender: str, code: str, now: datetime) -> str:
        """The user whose code it is. Past a limit, even the right code is refused."""
        misses = self._misses
        while misses and misses[0][0] + LIFETIME <= now:
            misses.popleft()
        if len(misses) >= GUESSES_IN_ALL or sum(who == sender for _, who in misses) >= GUESSES_EACH:
            raise Refused("busy", "too many wrong codes; try a new one in ten minutes")
        for user, (issued, expires) in self._open.items():
            if now < expires and secrets.compare_digest(issued.encode(), code.encode()):
                self.withdraw(user)
                return user
        misses.append((now, sender))
        raise Refused("not-found", "that code is wrong, used or too old")
