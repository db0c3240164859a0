"""Alerts, new hits and price histories."""

import re
from typing import Any

from pydantic import Field

from agents.privacy.actions.declaration import Caller, Command, ListArguments, action
from agents.privacy.actions.searching import RecallArguments, recall
from agents.privacy.actions.watches.arguments import AnyWatch, any_watch
from agents.privacy.actions.watches.showing import alert_row, appraisal_text, point_row
from agents.privacy.results import Block, Result, Table
from behaviours.request import query, request
from ontology import watching
from ontology.roles import Role
from ontology.shopping import Results

IN_CHAT = 10


class AlertArguments(ListArguments):
    latest: bool = Field(False, description="The latest `limit` alerts, in place of the first.")
    before: watching.Serial | None = Field(None, description="Only alerts older than this one.")


class HistoryArguments(ListArguments, AnyWatch):
    points: bool = Field(True, description="Whether to give each change, or only the verdict.")


def _latest(words: str) -> dict[str, Any]:
    return {"latest": True, "limit": words.strip(" .?") or IN_CHAT}


@action("GET /api/alerts", Command("alerts [COUNT]", "Show the latest alerts", _latest, ("inbox",)))
async def list_alerts(caller: Caller, arguments: AlertArguments) -> Result:
    """The persona's alerts, oldest first."""
    after = None if arguments.latest else int(arguments.cursor or 0)
    asked = watching.ListAlerts(
        persona=caller.persona, after=after, before=arguments.before, limit=arguments.limit
    )
    inbox = await query(caller.board, Role.MONITOR, asked, watching.Inbox)
    table = Table(("When", "What", "Price", "Why", "Link"), list(map(alert_row, inbox.alerts)))
    return Result(
        [table if inbox.alerts else "There are no alerts."],
        {
            "items": [alert.model_dump(mode="json") for alert in inbox.alerts],
            "next": str(inbox.alerts[-1].id) if inbox.more and after is not None else None,
        },
    )


@action(
    "POST /api/new-hits",
    Command("new hits [N]", "Show a watch's new hits, best first", any_watch, aliases=("new",)),
)
async def new_hits(caller: Caller, arguments: AnyWatch) -> Result:
    """Makes a watch's waiting hits a list like any search's, ranked and open to feedback."""
    asked = watching.TakeNewHits(persona=caller.persona, watch=arguments.watch)
    results = await request(caller.board, Role.MONITOR, asked, Results)
    shown = await recall.handler(caller, RecallArguments(search=results.id))
    return Result(["New since you last looked.", *shown.blocks], shown.data)


def _deal(words: str) -> dict[str, Any]:
    number = re.sub(r"\b(this|it|that|a|good|deal)\b", "", words, flags=re.I)
    return any_watch(number) | {"points": False, "limit": IN_CHAT}


@action(
    "GET /api/history",
    Command(
        "history [N]",
        "Show a watch's prices over time",
        lambda words: any_watch(words) | {"limit": IN_CHAT},
        aliases=("price history",),
    ),
    Command("deal [N]", "Say whether a watch's price is a good deal", _deal, aliases=("is",)),
)
async def price_history(caller: Caller, arguments: HistoryArguments) -> Result:
    """Each watched offer's changes, with its lowest and usual price and a verdict."""
    asked = watching.ListHistories(
        persona=caller.persona,
        watch=arguments.watch,
        after=int(arguments.cursor or 0),
        limit=arguments.limit,
    )
    found = await query(caller.board, Role.MONITOR, asked, watching.Histories)
    blocks: list[Block] = []
    for history in found.histories:
        blocks.append(appraisal_text(history, caller.agent.clock.now()))
        if arguments.points and history.points:
            rows = list(map(point_row, history.points[-IN_CHAT:]))
            blocks.append(Table(("Since", "Price", "Stock"), rows))
    if found.more:
        blocks.append(f"Those are the first {len(found.histories)} offers.")
    left_out = None if arguments.points else {"points"}
    return Result(
        blocks or ["No price has been seen yet."],
        {
            "items": [one.model_dump(mode="json", exclude=left_out) for one in found.histories],
            "next": str(found.histories[-1].id) if found.more else None,
        },
    )


ACTIONS = (list_alerts, new_hits, price_history)
