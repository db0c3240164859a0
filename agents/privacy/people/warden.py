"""Holds suspensions and quotas where every door's requests leave for the society."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import date

from agents.privacy import personae, store
from agents.privacy.people import measures, quotas
from agents.privacy.transfer.listing import all_watches
from agents.runtime.database import Database
from behaviours.errors import Refused, Setback
from behaviours.request import request
from behaviours.signing import personae_in
from behaviours.supervised import Standby
from ontology.acl import Envelope
from ontology.catalogue import Browse, Reply
from ontology.content import Content, Done
from ontology.progress import FollowSearch
from ontology.roles import Role
from ontology.shopping import Feedback, Rank, Search
from ontology.watching import AddWatches, CheckWatches, EditWatch, PickPrice, Terms

EDITS_AT_ONCE = 20
_COUNTED = (Search, FollowSearch, CheckWatches, AddWatches)
# What reaches shops, or teaches what others may share. Reading and erasing stay open.
_BARRED = (*_COUNTED, Browse, Reply, Rank, Feedback, EditWatch, PickPrice)


class Warden(Standby):
    def __init__(self, database: Database, send: Callable[[Envelope], None]) -> None:
        super().__init__("quotas and suspensions")
        self.suspended: set[str] = set()
        self._database = database
        self._send = send
        self._day: date | None = None
        self._searches: Counter[tuple[str, str]] = Counter()
        # At least as many as each user has. They are counted again only when that is too many.
        self._watches: dict[str, int] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def load(self) -> None:
        self.suspended = set(await self._database.run(measures.suspended))

    def searches_today(self) -> Counter[tuple[str, str]]:
        """By user and persona."""
        if (today := self.board.clock.now().date()) != self._day:
            self._day, self._searches = today, Counter()
        return self._searches

    def post(self, envelope: Envelope) -> None:
        content = envelope.content
        if envelope.in_reply_to or not isinstance(content, _BARRED) or _pauses(content):
            self._send(envelope)
            return
        [persona] = personae_in(content)
        self._refuse_if_suspended(persona)
        if isinstance(content, _COUNTED):
            self.spawn(self._count_and_send(envelope, persona))
        else:
            self._send(envelope)

    async def spend_search(self, user: str, persona: str) -> None:
        self._refuse_if_suspended(persona)
        limits, today = await self._database.run(quotas.of, user), self.searches_today()
        spent = sum(count for (spender, _), count in today.items() if spender == user)
        quotas.check(limits, "searches", spent + 1)
        today[user, persona] += 1

    async def suspend(self, persona: str) -> None:
        self.suspended.add(persona)
        await self._database.run(measures.suspend, persona, ())

    async def halt_watches(self, persona: str) -> None:
        running = [w.id async for w in all_watches(self.board, persona) if w.state == "active"]
        await self._database.run(measures.suspend, persona, running)
        await self._set_paused(persona, running, paused=True)

    async def reinstate(self, user: str, persona: str) -> None:
        halted = (await self._database.run(measures.suspended)).get(persona, [])
        if persona not in await self._database.run(personae.active, user):
            halted = []  # retired meanwhile
        self.suspended.discard(persona)
        try:
            await self._set_paused(persona, halted, paused=False)
            await self._database.run(measures.reinstate, persona)
        finally:
            await self.load()

    def _refuse_if_suspended(self, persona: str) -> None:
        if persona in self.suspended:
            why = 'the owner has suspended this persona; "account" says why'
            raise Refused("unauthorised", why)

    async def _set_paused(self, persona: str, watches: list[int], *, paused: bool) -> None:
        async def edit(watch: int) -> None:
            with suppress(Refused):  # removed meanwhile
                asked = EditWatch(persona=persona, watch=watch, terms=Terms(paused=paused))
                await request(self.board, Role.MONITOR, asked, Done)

        for start in range(0, len(watches), EDITS_AT_ONCE):
            await asyncio.gather(*map(edit, watches[start : start + EDITS_AT_ONCE]))

    async def _count_and_send(self, opening: Envelope, persona: str) -> None:
        conversations, key = self.board.conversations, (opening.conversation_id, opening.receiver)
        try:
            user = await self._database.run(store.user_of, persona)
            if user and isinstance(opening.content, AddWatches):
                await self._spend_watches(user, len(opening.content.plans))
            elif user:
                await self.spend_search(user, persona)
            if key in conversations and conversations[key].last_sent is opening:
                self._send(opening)
        except Setback as setback:
            if key in conversations:
                conversations[key].break_off(setback.reason, setback.act)

    async def _spend_watches(self, user: str, count: int) -> None:
        async with self._turns[user]:
            if not (limits := await self._database.run(quotas.of, user)):
                return
            quotas.check(limits, "searches", 1)  # a watch would search on the user's behalf
            held = self._watches.get(user)
            if held is None or held + count > limits["watches"]:
                own = await self._database.run(personae.names_of, user)
                held = sum([1 for persona in own async for _ in all_watches(self.board, persona)])
            quotas.check(limits, "watches", held + count)
            self._watches[user] = held + count


def _pauses(content: Content) -> bool:
    return isinstance(content, EditWatch) and content.terms.paused is True
