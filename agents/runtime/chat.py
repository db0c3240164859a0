"""Answers people's chat messages: each person's in order, and nobody waits for anybody else."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from behaviours.supervised import Supervised

MAX_WAITING = 50
MAX_LENGTH = 8000
CRASHED = "Something went wrong on my side. The log says where."


class Chats(Supervised):
    def __init__(
        self, answer: Callable[[str, str], Awaitable[str]], say: Callable[[str, str], None]
    ) -> None:
        super().__init__("chat")
        self._answer = answer
        self._say = say
        self._lines: dict[str, deque[tuple[str, str]]] = {}
        self._newcomers: asyncio.Queue[str] = asyncio.Queue()

    @property
    def busy(self) -> bool:
        return bool(self._lines)

    def describe(self) -> str:
        return f"{sum(map(len, self._lines.values()))} open"

    def take(self, person: str, client: str, line: str) -> None:
        if len(line) > MAX_LENGTH:
            self._say(client, f"That message is too long: {MAX_LENGTH:,} characters at most.")
        elif person not in self._lines:
            self._lines[person] = deque([(client, line)])
            self._newcomers.put_nowait(person)
        elif len(self._lines[person]) < MAX_WAITING:
            self._lines[person].append((client, line))
        else:
            self._say(client, "Too many messages at once. Send that one again in a moment.")

    async def run(self) -> None:
        self.spawn(self._serve(await self._newcomers.get()))

    async def _serve(self, person: str) -> None:
        lines = self._lines[person]
        while lines:
            client, line = lines[0]
            try:
                answer = await self._answer(person, line)
            except asyncio.CancelledError:
                self._say(client, "I am stopping, and could not finish that.")
                raise
            except Exception as error:  # noqa: BLE001 - the person still gets an answer
                self.crashed(error)
                answer = CRASHED
            self._say(client, answer)
            self.runs += 1
            lines.popleft()
        del self._lines[person]
