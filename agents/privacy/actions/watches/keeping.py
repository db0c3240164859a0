"""Adding, listing, editing, checking and removing watches."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from pydantic import Field

from agents.privacy import levels
from agents.privacy.actions.declaration import Caller, Command, ListArguments, action, validated
from agents.privacy.actions.searching import latest
from agents.privacy.actions.watches.arguments import (
    AnyWatch,
    OneWatch,
    TermArguments,
    any_watch,
    one_watch,
    read_number,
)
from agents.privacy.actions.watches.showing import watch_blocks, watch_data, watch_item
from agents.privacy.results import Block, NumberedList, Result
from agents.privacy.watch_words import not_understood, read_terms, read_watch
from agents.privacy.wishes import read_wish
from agents.privacy.wording import counted
from behaviours.errors import Refused, Setback
from behaviours.request import PATIENCE, query, request
from ontology import watching
from ontology.content import Done, Text
from ontology.roles import Role
from ontology.shopping import Recall, Results

# A person's chat messages are answered in order, so no command may take long.
CHAT_PATIENCE = timedelta(seconds=2)
LONGEST_CHECK = timedelta(days=1)
IN_CHAT = 30


class WatchArguments(TermArguments):
    url: str | None = None
    urls: tuple[str, ...] = Field((), description="One product at several shops.")
    query: Text | None = Field(None, description="The words, with any filters as typed in chat.")
    hit: int | None = Field(None, description="A hit of the latest search, or of `search`.")
    search: Text | None = None


class ListWatchArguments(ListArguments):
    containing: Text | None = Field(None, description="Words of a name, search or address.")


class EditArguments(TermArguments, OneWatch):
    pass


class PickArguments(OneWatch):
    candidate: int = Field(description="Which of the watch's `candidates`, from 1.")


@action(
    "POST /api/watches",
    Command(
        "watch WHAT",
        "Watch a search, addresses or hit N. You can add: under 150, drop 10%, "
        "lowest in 30 days, every 2h, for 3 weeks",
        read_watch,
        aliases=("track",),
    ),
)
async def add_watch(caller: Caller, arguments: WatchArguments) -> Result:
    """Watches a search or a product. If it is watched already, the terms given replace the old."""
    urls = [url.strip() for url in (arguments.url, *arguments.urls) if url is not None]
    if arguments.hit is not None:
        urls.append(await _address_of_hit(caller, arguments.search, arguments.hit))
    if not all(url.startswith(("http://", "https://")) for url in urls):
        raise Refused("invalid", "url: give an address that starts with http:// or https://")
    wish = None if arguments.query is None else read_wish(arguments.query)
    terms = arguments.terms(caller.agent.clock.now())
    plan = validated(watching.WatchPlan, {"urls": urls, "wish": wish, "terms": terms})
    await levels.before_watching(caller.agent.database, caller.board, caller.persona)
    asked = watching.AddWatches(persona=caller.persona, plans=(plan,))
    added = await request(caller.board, Role.MONITOR, asked, watching.WatchesAdded)
    await _first_look(caller, added.ids[0])
    heading = "Watching:" if added.created[0] else "You were watching that already:"
    return await _shown(caller, heading, added.ids[0])


def _page_of_watches(words: str) -> dict[str, Any]:
    after = words.lower().removeprefix("after").strip(" .")
    return {"limit": IN_CHAT, "cursor": str(one_watch(after)["watch"]) if after else None}


@action(
    "GET /api/watches",
    Command("watches", "List your watches", _page_of_watches, aliases=("list watches",)),
)
async def list_watches(caller: Caller, arguments: ListWatchArguments) -> Result:
    """The persona's watches, oldest first."""
    after = int(arguments.cursor or 0)
    asked = watching.ListWatches(
        persona=caller.persona, after=after, limit=arguments.limit, containing=arguments.containing
    )
    found = await query(caller.board, Role.MONITOR, asked, watching.Watches)
    cursor = str(found.watches[-1].id) if found.more else None
    data = {"items": list(map(watch_data, found.watches)), "next": cursor}
    if not found.watches:
        return Result(["You are watching nothing. Try: watch coffee under 20"], data)
    now = caller.agent.clock.now()
    hint = "Say: history N, edit N, pause N, check N, unwatch N"
    blocks: list[Block] = [NumberedList([watch_item(watch, now) for watch in found.watches])]
    return Result([*blocks, hint + (f", or watches after {cursor}." if cursor else ".")], data)


@action("GET /api/watches/{watch}")
async def show_watch(caller: Caller, arguments: OneWatch) -> Result:
    """One watch."""
    return await _shown(caller, "Watching:", arguments.watch)


def _edits(words: str) -> dict[str, Any]:
    watch, rest = read_number(words)
    left, terms = read_terms(rest)
    if left or not terms:
        raise not_understood(left)
    return terms | {"watch": watch}


@action(
    "PATCH /api/watches/{watch}",
    Command("edit N TERMS", "Change a watch: edit 2 under 90 daily; no target; forever", _edits),
    Command("pause N", "Pause a watch", lambda words: one_watch(words) | {"paused": True}),
    Command("resume N", "Resume a watch", lambda words: one_watch(words) | {"paused": False}),
)
async def edit_watch(caller: Caller, arguments: EditArguments) -> Result:
    """Changes the terms that are given. Null restores a term's default."""
    asked = watching.EditWatch(
        persona=caller.persona,
        watch=arguments.watch,
        terms=arguments.terms(caller.agent.clock.now()),
        clear=arguments.cleared(),
    )
    await request(caller.board, Role.MONITOR, asked, Done)
    return await _shown(caller, "Changed:", arguments.watch)


@action(
    "DELETE /api/watches/{watch}",
    Command("unwatch N", "Remove a watch", one_watch, ("remove watch", "delete watch")),
)
async def remove_watch(caller: Caller, arguments: OneWatch) -> Result:
    """Removes a watch with its price history. Its alerts stay."""
    asked = watching.RemoveWatch(persona=caller.persona, watch=arguments.watch)
    await request(caller.board, Role.MONITOR, asked, Done)
    return Result([f"Removed watch {arguments.watch}."], {"id": arguments.watch})


@action("POST /api/checks", Command("check [N]", "Check all watches now, or one", any_watch))
async def check_watches(caller: Caller, arguments: AnyWatch) -> Result:
    """Returns when each running watch has been fetched afresh and its alerts are stored."""
    patience = CHAT_PATIENCE if caller.door in ("chat", "web") else LONGEST_CHECK
    done = await _check(caller, arguments.watch, patience)
    if not done.checked + done.failed + done.pending:
        return Result(["There is nothing to check."], done.model_dump())
    text = f"Checked {counted(done.checked, 'page')}: {counted(done.alerts, 'alert')}."
    if done.failed:
        text += f' {done.failed:,} could not be read; "watches" says why.'
    if done.pending:
        text += f" I am still checking {done.pending:,}, and will tell you of any news."
    return Result([text], done.model_dump())


def _picked(words: str) -> dict[str, Any]:
    watch, rest = read_number(words)
    if not rest.isdecimal():
        raise Refused("invalid", "give the watch's number and then the price's, as in: pick 3 1")
    return {"watch": watch, "candidate": rest}


@action(
    "POST /api/watches/{watch}/price",
    Command("pick N PRICE", "Say which price is right, when a watch asks: pick 3 1", _picked),
)
async def pick_price(caller: Caller, arguments: PickArguments) -> Result:
    """Answers a watch's question. The choice is remembered for that shop."""
    asked = watching.PickPrice(
        persona=caller.persona, watch=arguments.watch, candidate=arguments.candidate
    )
    await request(caller.board, Role.MONITOR, asked, Done)
    await _first_look(caller, arguments.watch)
    return await _shown(caller, "I will read this shop's prices from there.", arguments.watch)


async def _address_of_hit(caller: Caller, search: str | None, number: int) -> str:
    asked = Recall(persona=caller.persona, search=search or (await latest(caller)).search)
    for hit in (await query(caller.board, Role.LEARNING, asked, Results)).hits:
        if hit.id == number:
            return hit.offer.url
    raise Refused("not-found", f"there is no hit {number} in the list")


async def _check(caller: Caller, watch: int | None, patience: timedelta) -> watching.WatchesChecked:
    asked = watching.CheckWatches(persona=caller.persona, watch=watch, patience=patience)
    within = patience + PATIENCE
    return await request(caller.board, Role.MONITOR, asked, watching.WatchesChecked, within)


async def _first_look(caller: Caller, watch: int) -> None:
    """A person likes to see the price at once. A program that adds many does not wait for each."""
    if caller.door != "api":
        with suppress(Setback):  # the watch is stored, and will be checked in its turn
            await _check(caller, watch, CHAT_PATIENCE)


async def _shown(caller: Caller, heading: str, watch: int) -> Result:
    asked = watching.ListWatches(persona=caller.persona, watch=watch)
    [found] = (await query(caller.board, Role.MONITOR, asked, watching.Watches)).watches
    return Result(watch_blocks(heading, found, caller.agent.clock.now()), watch_data(found))


ACTIONS = (add_watch, list_watches, show_watch, edit_watch, remove_watch, check_watches, pick_price)
