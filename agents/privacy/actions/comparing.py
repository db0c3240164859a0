"""A product's offers side by side, and the exchange rates by which they are compared."""

from datetime import timedelta
from typing import Annotated, Any

from pydantic import Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.actions.feedback import read_numbers
from agents.privacy.actions.searching import hit_data, hit_item, latest, recalled
from agents.privacy.narrowing import by_total
from agents.privacy.results import Block, NumberedList, Result
from agents.privacy.wording import conversion_notes, counted
from behaviours.errors import Refused
from behaviours.request import query, request
from ontology.comparing import FetchRates, GiveRates, Rates, ShowRates, TableText
from ontology.content import Text
from ontology.roles import Role

LONGEST_FETCH = timedelta(seconds=40)
_HOW = (
    'Say "rates update" to fetch the ECB\'s, or give your own, as in: '
    "rates set {today} 1 EUR = 1.08 USD, 1 EUR = 0.85 GBP"
)


class CompareArguments(Arguments):
    search: Text | None = Field(None, description="The search's id; by default, the latest.")
    hit: int


class RatesArguments(Arguments):
    table: Annotated[TableText, Field(description="The text of the ECB's file, or of your own.")]


def _one_number(words: str) -> dict[str, Any]:
    numbers = read_numbers(words)
    if len(numbers) != 1:
        raise Refused("invalid", "give one number, as in: compare 3")
    return {"hit": numbers[0]}


@action(
    "GET /api/offers", Command("compare N", "List a product's offers by total price", _one_number)
)
async def compare(caller: Caller, arguments: CompareArguments) -> Result:
    """All offers for the product of one hit, by total price."""
    results = await recalled(caller, arguments.search or (await latest(caller)).search)
    group = next((hit.group for hit in results.hits if hit.id == arguments.hit), arguments.hit)
    runs = by_total(hit for hit in results.hits if hit.group == group)
    hits = [hit for run in runs for hit in run]
    if not hits:
        raise Refused("not-found", f"there is no hit {arguments.hit} in the list")
    order = "by total price" + (" within each currency" if len(runs) > 1 else "")
    now = caller.agent.clock.now()
    blocks: list[Block] = [
        f"{counted(len(hits), 'offer')}, {order}:" if len(hits) > 1 else "This is the only offer:",
        NumberedList([hit_item(hit, now) for hit in hits]),
    ]
    unstated = dict.fromkeys(hit.shop for hit in hits if hit.offer.shipping is None)
    if unstated:
        blocks.append(f"Shipping is not stated at {', '.join(unstated)}.")
    blocks += ["Say: open N, buy N.", *conversion_notes(results.conversion)]
    return Result(blocks, {"id": results.id, "hits": [hit_data(hit) for hit in hits]})


@action("GET /api/rates", Command("rates", "Show the exchange rates in use"))
async def rates(caller: Caller, arguments: Arguments) -> Result:
    """The rate table in use."""
    return _shown(caller, await query(caller.board, Role.LEARNING, ShowRates(), Rates))


@action(
    "POST /api/rates",
    Command(
        "rates set TABLE",
        "Use your own rates: a date, then 1 EUR = 1.08 USD",
        lambda words: {"table": words},
    ),
)
async def give_rates(caller: Caller, arguments: RatesArguments) -> Result:
    """Takes a rate table, in place of the one that was last sent or fetched."""
    return await _changed(caller, GiveRates(table=arguments.table))


@action(
    "POST /api/rates/update",
    Command("rates update", "Fetch today's rates from the ECB", aliases=("update rates",)),
)
async def fetch_rates(caller: Caller, arguments: Arguments) -> Result:
    """Fetches the European Central Bank's daily rates. Nothing else ever does."""
    return await _changed(caller, FetchRates(private=await caller.is_private()))


async def _changed(caller: Caller, change: GiveRates | FetchRates) -> Result:
    caller.require_owner("change the rates, which are everybody's")
    return _shown(caller, await request(caller.board, Role.LEARNING, change, Rates, LONGEST_FETCH))


def _shown(caller: Caller, found: Rates) -> Result:
    if table := found.table:
        others = (f"{float(r):.8g} {code}" for code, r in table.rates.items() if code != table.base)
        lines = [f"Rates of {table.day} ({table.source}): 1 {table.base} = {', '.join(others)}"]
    else:
        how = _HOW.format(today=caller.agent.clock.now().date())
        lines = ["No rate table is in use, so no price is converted.", how]
    lines += [f"! {problem}" for problem in found.problems]
    return Result(lines, found.model_dump(mode="json"))


ACTIONS = (compare, rates, give_rates, fetch_rates)
