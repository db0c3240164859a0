"""All of a persona's watches and histories, asked of the monitor a page at a time."""

from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Literal

from agents.privacy.transfer import exporting
from behaviours.request import query
from behaviours.switchboard import Switchboard
from ontology import watching
from ontology.roles import Role

# Small enough that the monitor's other work waits only a moment for its turn.
PAGE = 200
FileName = Literal["shopfolk.json", "watches.csv", "history.csv"]


async def all_watches(board: Switchboard, persona: str) -> AsyncIterator[watching.Watch]:
    after, more = 0, True
    while more:
        asked = watching.ListWatches(persona=persona, after=after, limit=PAGE)
        page = await query(board, Role.MONITOR, asked, watching.Watches)
        for watch in page.watches:
            after = watch.id
            yield watch
        more = page.more


async def all_histories(board: Switchboard, persona: str) -> AsyncIterator[watching.History]:
    after, more = 0, True
    while more:
        asked = watching.ListHistories(persona=persona, after=after, limit=PAGE)
        page = await query(board, Role.MONITOR, asked, watching.Histories)
        for history in page.histories:
            after = history.id
            yield history
        more = page.more


async def exported(board: Switchboard, persona: str, name: FileName) -> str:
    if name == "shopfolk.json":
        return await _whole(board, persona)
    csv_text = exporting.csv_text
    if name == "watches.csv":
        columns: tuple[str, ...] = exporting.WATCH_COLUMNS
        rows = [csv_text([exporting.watch_row(w)]) async for w in all_watches(board, persona)]
    else:
        columns = exporting.HISTORY_COLUMNS
        rows = [csv_text(exporting.history_rows(h)) async for h in all_histories(board, persona)]
    return "".join(["\ufeff", csv_text([columns]), *rows])  # the mark tells Excel that it is UTF-8


async def _whole(board: Switchboard, persona: str) -> str:
    pasts = defaultdict(list)
    async for history in all_histories(board, persona):
        if history.points:
            pasts[history.watch].append(exporting.past_prices(history))
    plans = [exporting.plan_json(w, pasts.pop(w.id, ())) async for w in all_watches(board, persona)]
    return f'{{"format": "{exporting.FORMAT}", "watches": [\n' + ",\n".join(plans) + "\n]}\n"
