"""Checks what is due. Each shop has a queue and a task of its own, so none delays another."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from agents.monitor import checks, outcomes, watches
from agents.monitor.checks import Due, Errand, Lane
from agents.monitor.queues import Queue, Tally
from agents.runtime.database import Database
from behaviours.errors import NoAnswer, Setback
from behaviours.periodic import Periodic
from behaviours.registration import providers
from behaviours.request import query
from behaviours.sourcing import shop_names, source_from, source_pages
from ontology.comparing import ShowYardstick, Yardstick
from ontology.content import Reason
from ontology.names import Names
from ontology.product_pages import MAX_PAGES, PAGE_SERVICE, PageCall
from ontology.roles import Role
from ontology.sourcing import SHOP_SERVICE, Call, Wish
from ontology.taste import Blocks, ShowBlocks

LOOK_AROUND = timedelta(minutes=5)  # at least this often, for shops that were added
BETWEEN_LOOKS = timedelta(milliseconds=500)
SHOPS_AT_ONCE = 48  # leaves connections free for searches
SEARCH_TIME = timedelta(seconds=30)
PAGE_TIME = timedelta(minutes=3)
_NOT_THERE = Reason(code="wrong-market", text="no shop of that name serves this search")
_UNUSABLE = Reason(code="unusable", text="the answer said nothing of what is watched")
_CRASHED = Reason(code="crashed", text="the check met an internal error")


class Rounds(Periodic):
    def __init__(self, database: Database, recorded: Callable[[], None]) -> None:
        super().__init__("checks", LOOK_AROUND, self._look)
        self.checked = 0
        self._database = database
        self._recorded = recorded
        self._queues: dict[Lane, Queue] = {}
        self._slots = asyncio.Semaphore(SHOPS_AT_ONCE)
        self._readers: list[str] = []
        # Kept after they leave the directory: when a machine wakes, every lease has lapsed.
        self._vendors: dict[str, str] = {}
        self._listed: set[str] = set()

    @property
    def busy(self) -> bool:
        return super().busy or bool(self._queues)

    @property
    def queued(self) -> int:
        return sum(map(len, self._queues.values()))

    async def check(self, persona: str, watch: int | None, until: datetime) -> Tally:
        """Fetches afresh, and waits for that until the given time at most."""
        clock, tally = self.board.clock, Tally()
        await self._find_shops()
        self._readers = list(await providers(self.board, PAGE_SERVICE)) or self._readers
        self._enqueue(await self._database.run(checks.all_of, persona, watch, clock.now()), tally)
        if tally.pending:
            with suppress(TimeoutError):
                async with clock.deadline(until):
                    await tally.finished.wait()
        return tally

    async def _look(self) -> datetime:
        await self._find_shops()
        now = self.board.clock.now()
        dues, later = await self._database.run(checks.due, now)
        self._enqueue(dues, None)
        return min(later or now + LOOK_AROUND, now + LOOK_AROUND)

    async def _find_shops(self) -> None:
        if await self._database.run(watches.any_search):
            services = await providers(self.board, SHOP_SERVICE)
            names = shop_names(services)
            self._vendors |= {name: address for address, name in names.items()}
            shops = {name: services[address] for address, name in names.items()}
            self._listed = set(shops)
            await self._database.run(watches.cover_shops, shops, self.board.clock.now())

    def _enqueue(self, dues: Iterable[Due], tally: Tally | None) -> None:
        for due in dues:
            if due.lane not in self._queues:
                self._queues[due.lane] = Queue()
                self.spawn(self._serve(due.lane, self._queues[due.lane]))
            self._queues[due.lane].put(due, tally)

    async def _serve(self, lane: Lane, queue: Queue) -> None:
        size = MAX_PAGES
        try:
            while queue:
                async with self._slots:
                    size = await self._tender(lane, queue, size)
        except Exception as error:  # noqa: BLE001 - nothing could be stored, so it all stays due
            self.crashed(error)
            queue.put_back()
            queue.done(queue.take(len(queue), self.board.clock.now()), _CRASHED)
        finally:
            del self._queues[lane]

    async def _tender(self, lane: Lane, queue: Queue, size: int) -> int:
        """One call for proposals. Returns how many pages the next should offer."""
        began = self.board.clock.now()
        try:
            if lane.searches:
                await self._search(lane, queue)
            else:
                size = min(2 * await self._read(lane, queue, size) + 8, MAX_PAGES)
            fault = queue.silence
        except Setback as setback:
            fault = setback.reason
        except Exception as error:  # noqa: BLE001 - a failure like any other, so the person hears
            self.crashed(error)
            fault = _CRASHED
        queue.put_back()
        if fault and not queue.probe:
            now = self.board.clock.now()
            errands = queue.take(len(queue), now)
            await self._database.run(outcomes.record_fault, lane, errands, fault, now)
            queue.done(errands, fault)
        self._recorded()
        if later := await self._database.run(checks.next_due, began):
            self.wake_by(max(later, began + BETWEEN_LOOKS))
        return size

    async def _read(self, lane: Lane, queue: Queue, size: int) -> int:
        clock = self.board.clock
        probe, queue.probe = queue.probe, False
        errands = queue.take(size, clock.now())
        watching = await self._database.run(checks.sources_of, lane, errands, clock.now())
        wanted = checks.wanted_pages(watching, errands)
        queue.done((errand for errand in errands if errand not in wanted), None)
        if not wanted:
            return size
        readers = self._readers = self._readers or list(await providers(self.board, PAGE_SERVICE))
        call = PageCall(pages=tuple(wanted.values()), deadline=clock.now() + PAGE_TIME, probe=probe)
        try:
            answer = await source_pages(self.board, readers, call)
        except NoAnswer:  # the vendor was too busy to bid, which says nothing of the shop
            again = call.model_copy(update={"deadline": clock.now() + PAGE_TIME})
            answer = await source_pages(self.board, readers, again)
        readings = dict(zip(wanted, answer, strict=False))
        yardstick = Yardstick()
        if checks.need_rates(watching):
            with suppress(Setback):  # only the watches that need a rate are to fail
                # A product's bare target is in its page's currency.
                yardstick = Yardstick(table=(await self._yardstick()).table)
        failed = await self._database.run(
            outcomes.record_pages, lane, readings, yardstick, clock.now()
        )
        for errand, reading in readings.items():
            queue.done([errand], reading.fault or (_UNUSABLE if errand in failed else None))
        self.checked += len(readings)
        return len(readings)

    async def _search(self, lane: Lane, queue: Queue) -> None:
        clock = self.board.clock
        probe, queue.probe = queue.probe, False
        [errand] = queue.take(1, clock.now())
        if not (blocks := await self._allowing(lane, errand)):
            queue.done([errand], None)
            return
        wish = Wish.model_validate_json(errand.target)
        yardstick = Yardstick() if wish.below is None else await self._yardstick()
        call = Call(
            wish=wish.model_copy(update={"currency": wish.currency or yardstick.home}),
            max_age=timedelta(0),
            deadline=clock.now() + SEARCH_TIME,
            urgency="background",
            private=errand.alone is not None,
            probe=probe,
        )
        vendor = {self._vendors[lane.shop]: lane.shop} if lane.shop in self._vendors else {}
        # Hits above the limit are followed too, so that one that falls under it has a past.
        unlimited = wish.model_copy(update={"below": None})
        fault = None
        deliveries = await source_from(self.board, vendor, call, unlimited)
        if deliveries and (
            lane.shop in self._listed or deliveries[0].report.status != "unreachable"
        ):
            failed = await self._database.run(
                outcomes.record_search, lane, errand, deliveries[0], blocks, yardstick, clock.now()
            )
            if (report := deliveries[0].report).status not in ("ok", "no-hits", "partial"):
                fault = Reason(code=report.status, text=report.detail or "")
            elif failed:
                fault = _UNUSABLE
        else:
            await self._database.run(outcomes.record_fault, lane, [errand], _NOT_THERE, clock.now())
        queue.done([errand], fault)
        self.checked += 1

    async def _allowing(self, lane: Lane, errand: Errand) -> dict[str, Names]:
        """The personae that want this search and allow its shop, each with what it blocks."""
        now = self.board.clock.now()
        watching = (await self._database.run(checks.sources_of, lane, [errand], now))[errand]
        blocks = {}
        for persona in {source.persona for source in watching}:
            answer = await query(self.board, Role.LEARNING, ShowBlocks(persona=persona), Blocks)
            if lane.shop not in (names := Names.under("block", answer.rules)).shops:
                blocks[persona] = names
        if blocked := [source for source in watching if source.persona not in blocks]:
            await self._database.run(outcomes.record_block, blocked, now)
        return blocks

    async def _yardstick(self) -> Yardstick:
        return await query(self.board, Role.LEARNING, ShowYardstick(), Yardstick)
