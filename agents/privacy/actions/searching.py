"""Searching all shops, and paging through the hits."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field

from agents.privacy import store
from agents.privacy.actions.declaration import Arguments, Caller, Command, action, validated
from agents.privacy.results import Block, Item, NumberedList, Result
from agents.privacy.wishes import read_wish
from agents.privacy.wording import counted, offer_details, wish_text
from behaviours.errors import Refused
from behaviours.request import query, request
from ontology.content import Text
from ontology.offers import Amount, Currency, ShopKind
from ontology.roles import Role
from ontology.shopping import Hit, Recall, Results, Search
from ontology.sourcing import ShopReport, Wish

HITS_AT_A_TIME = 10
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


class RecallArguments(Arguments):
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
    asked = Search(persona=caller.persona, wish=arguments.wish())
    results = await request(caller.board, Role.LEARNING, asked, Results, LONGEST_SEARCH)
    shown = await _show(caller, results, after=0)
    return Result([_heading(results), *shown, *_excuses(results.shops)], _data(results))


@action("GET /api/searches/{search}")
async def recall(caller: Caller, arguments: RecallArguments) -> Result:
    """An earlier search, without the hits that were removed."""
    results = await _recalled(caller, arguments.search)
    return Result([_heading(results), *await _show(caller, results, after=0)], _data(results))


@action("POST /api/searches/more", Command("more", "Show the next hits", aliases=("next",)))
async def more(caller: Caller, arguments: Arguments) -> Result:
    """The next ten hits of the latest search."""
    place = await latest(caller)
    results = await _recalled(caller, place.search)
    hits = [hit_data(hit) for hit in _following(results, place.last_shown)[:HITS_AT_A_TIME]]
    shown = await _show(caller, results, place.last_shown) if hits else ["That was all."]
    return Result(shown, {"id": results.id, "hits": hits})


async def latest(caller: Caller) -> store.Place:
    place = await caller.agent.database.run(store.place, caller.persona, caller.door)
    if place is None:
        raise Refused("not-found", "there is no list yet; search first, as in: search coffee")
    return place


def hit_data(hit: Hit) -> dict[str, Any]:
    return {"id": hit.id, "shop": hit.shop, **hit.offer.model_dump(mode="json")}


def hit_item(hit: Hit, now: datetime) -> Item:
    price, *others = offer_details(hit.offer, now)
    return Item(hit.id, hit.offer.title, [f"{price} at {hit.shop}", *others])


async def _recalled(caller: Caller, search_id: str) -> Results:
    asked = Recall(persona=caller.persona, search=search_id)
    return await query(caller.board, Role.LEARNING, asked, Results)


def _following(results: Results, after: int) -> list[Hit]:
    return [hit for hit in results.hits if hit.id > after]


async def _show(caller: Caller, results: Results, after: int) -> list[Block]:
    remaining = _following(results, after)
    shown = remaining[:HITS_AT_A_TIME]
    place = store.Place(results.id, shown[-1].id if shown else after)
    await caller.agent.database.run(store.save_place, caller.persona, caller.door, place)
    if not shown:
        return []
    now = caller.agent.clock.now()
    hint = "Say: open N, buy N, remove N" + (", or more." if len(remaining) > len(shown) else ".")
    return [NumberedList([hit_item(hit, now) for hit in shown]), hint]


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
        "hits": [hit_data(hit) for hit in results.hits],
        "shops": [shop.model_dump(mode="json") for shop in results.shops],
    }


ACTIONS = (search, more, recall)
