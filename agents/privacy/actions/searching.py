"""Searching all shops, and paging through the hits."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import groupby
from typing import Annotated, Any

from pydantic import Field

from agents.privacy import store
from agents.privacy.actions.declaration import Arguments, Caller, Command, action, validated
from agents.privacy.guidance import lists
from agents.privacy.narrowing import Narrowing, by_total
from agents.privacy.results import Block, Item, NumberedList, Result
from agents.privacy.wishes import read_wish
from agents.privacy.wording import conversion_notes, counted, hit_details, total_text, wish_text
from behaviours.errors import NoAnswer, Refused
from behaviours.request import query, request
from behaviours.subscribe import Subscription
from ontology.content import Text
from ontology.offers import Amount, Currency, ShopKind
from ontology.progress import FollowSearch, Progress
from ontology.roles import Role
from ontology.shopping import Hit, Recall, Results, Search
from ontology.sourcing import ShopReport, Wish

HITS_AT_A_TIME = 10
SEPARATE_PREVIEW = 3
# The learning agent keeps the real deadline. This is only for an agent that hangs.
LONGEST_SEARCH = timedelta(seconds=130)
_ANSWERED = ("ok", "no-hits", "partial")


class SearchArguments(Arguments):
    query: Annotated[Text, Field(description="The words, with any filters as typed in chat.")]
    kind: ShopKind | None = None
    below: Amount | None = None
    currency: Currency | None = None
    without: tuple[Text, ...] | None = None
    market: Text | None = None

    def wish(self) -> Wish:
        filters = self.model_dump(include=set(Wish.model_fields), exclude_none=True)
        return validated(Wish, read_wish(self.query) | filters)


class RecallArguments(Arguments, Narrowing):
    search: Text


@action(
    "POST /api/searches",
    Command(
        "search WORDS",
        "Search all shops. You can add: under 20, -decaf, in stores, in auctions",
        lambda words: {"query": words},
        aliases=("find",),
    ),
)
async def search(caller: Caller, arguments: SearchArguments) -> Result:
    """Searches all shops, and ranks the hits by the persona's taste."""
    asked = await _asked(caller, arguments)
    results = await request(caller.board, Role.LEARNING, asked, Results, LONGEST_SEARCH)
    return await show(caller, results)


async def _asked(caller: Caller, arguments: SearchArguments) -> Search:
    return Search(persona=caller.persona, wish=arguments.wish(), private=await caller.is_private())


async def follow(
    caller: Caller, arguments: SearchArguments, tell: Callable[[Progress], Awaitable[None]]
) -> Results:
    """The same search, for a door that can show each shop's answer as it comes."""
    asked = FollowSearch(search=await _asked(caller, arguments))
    clock = caller.agent.clock
    with suppress(TimeoutError):
        async with (
            clock.deadline(clock.now() + LONGEST_SEARCH),
            Subscription(caller.board, Role.LEARNING, asked, Progress) as steps,
        ):
            async for step in steps:
                if step.results:
                    return step.results
                await tell(step)
    raise NoAnswer("timeout", "the search did not end in time")


@action("GET /api/searches/{search}")
async def recall(caller: Caller, arguments: RecallArguments) -> Result:
    """An earlier search, without the hits that were removed, narrowed and ordered as asked."""
    results = await recalled(caller, arguments.search)
    return await show(caller, results.model_copy(update={"hits": arguments.apply(results.hits)}))


@action("POST /api/searches/more", Command("more", "Show the next hits", aliases=("next",)))
async def more(caller: Caller, arguments: Arguments) -> Result:
    """The next ten products of the latest search, with all their hits."""
    place = await latest(caller)
    results = await recalled(caller, place.search)
    groups = {hit.group for hit in _following(results, place.last_shown)[:HITS_AT_A_TIME]}
    hits = [hit_data(hit) for hit in results.hits if hit.group in groups]
    shown = await _page(caller, results, place.last_shown) if hits else ["That was all."]
    return Result(shown, {"id": results.id, "hits": hits})


async def show(caller: Caller, results: Results) -> Result:
    """The first page of any list, which becomes the one that `open N` and `more` refer to."""
    page = await _page(caller, results, after=0)
    notes = [*conversion_notes(results.conversion), *_excuses(results.shops)]
    shown = Result([_heading(results), *page, *notes], _data(results))
    return await lists.offer(caller, results, shown)


async def latest(caller: Caller) -> store.Place:
    place = await caller.agent.database.run(store.place, caller.persona, caller.door)
    if place is None:
        raise Refused("not-found", "there is no list yet; search first, as in: search coffee")
    return place


async def recalled(caller: Caller, search_id: str) -> Results:
    asked = Recall(persona=caller.persona, search=search_id)
    return await query(caller.board, Role.LEARNING, asked, Results)


def hit_data(hit: Hit) -> dict[str, Any]:
    data = hit.model_dump(mode="json")
    total = hit.offer.total
    return {**data.pop("offer"), **data, "total": None if total is None else format(total, "f")}


def hit_item(hit: Hit, now: datetime, *remarks: str) -> Item:
    return Item(hit.id, hit.offer.title, [*hit_details(hit, now), *remarks])


def _following(results: Results, after: int) -> list[Hit]:
    """The best hit of each product that has not been shown."""
    return [hit for hit in results.hits if hit.id == hit.group > after]


async def _page(caller: Caller, results: Results, after: int) -> list[Block]:
    remaining = _following(results, after)
    shown, later = remaining[:HITS_AT_A_TIME], remaining[HITS_AT_A_TIME:]
    place = store.Place(results.id, shown[-1].id if shown else after)
    await caller.agent.database.run(store.save_place, caller.persona, caller.door, place)
    if not shown:
        return []
    if not after and not shown[-1].separate:  # or nobody would page far enough to see them
        shown += [hit for hit in later if hit.separate][:SEPARATE_PREVIEW]
    now = caller.agent.clock.now()
    blocks: list[Block] = []
    for shop, hits in groupby(shown, lambda hit: hit.separate and hit.shop):
        if shop:
            blocks.append(f"From {shop}, in its own order:")
        blocks.append(NumberedList([hit_item(h, now, *_other_offers(h, results)) for h in hits]))
    return [*blocks, "Say: open N, compare N, buy N, remove N" + (", or more." if later else ".")]


def _other_offers(best: Hit, results: Results) -> list[str]:
    others = [hit for hit in results.hits if hit.group == best.group and hit is not best]
    if not others:
        return []
    # A bid so far is no price to buy at, and neither is that of a sold-out offer.
    for_sale = (
        h for h in others if h.offer.bids is None and h.offer.availability != "out_of_stock"
    )
    lowest = [total_text(run[0]) for run in by_total(for_sale) if run[0].offer.price is not None]
    return [
        counted(len(others), "other offer") + (f" from {' or '.join(lowest)}" if lowest else "")
    ]


def _heading(results: Results) -> str:
    wish = wish_text(results.wish)
    if not results.shops:
        return f'There is no shop to search for {wish}. Say "shops" to see which there are.'
    answered = sum(shop.status in _ANSWERED for shop in results.shops)
    if not answered:
        return f"No shop answered the search for {wish}."
    if not results.hits:
        return f"No hits for {wish} at {counted(answered, 'shop')}."
    shops = counted(len({hit.shop for hit in results.hits}), "shop")
    return f"{counted(len(results.hits), 'hit')} for {wish} from {shops}:"


def _excuses(shops: Sequence[ShopReport]) -> list[str]:
    return [f"! {shop.name}: {shop.detail}" for shop in shops if shop.detail]


def _data(results: Results) -> dict[str, Any]:
    return {
        "id": results.id,
        "wish": results.wish.model_dump(mode="json"),
        "searched_at": results.searched_at,
        "hits": [hit_data(hit) for hit in results.hits],
        "shops": [shop.model_dump(mode="json") for shop in results.shops],
        "conversion": results.conversion and results.conversion.model_dump(mode="json"),
    }


ACTIONS = (search, more, recall)
