"""Adding, checking, editing and removing shops, and seeing what is read from a page."""

import re
from contextlib import suppress
from datetime import timedelta
from typing import Annotated, Any, TypeVar

from pydantic import Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, action
from agents.privacy.results import Result
from agents.privacy.shop_wording import added_lines, page_lines, trial_lines
from behaviours.errors import Failed, Refused
from behaviours.registration import all_offering, providers
from behaviours.request import query, request
from behaviours.sourcing import shop_names
from behaviours.subscribe import Subscription
from ontology.content import Content, Done, Text
from ontology.discovery import (
    Address,
    AddShop,
    ModuleSource,
    ModuleText,
    ModuleTrial,
    PageShown,
    RemoveShop,
    SaveModule,
    ShopAdded,
    ShopRemoved,
    ShowModule,
    ShowPage,
    TryModule,
)
from ontology.management import Entries, Service
from ontology.roles import Role
from ontology.sourcing import SHOP_SERVICE, Phrase

C = TypeVar("C", bound=Content)
LONGEST_VISIT = timedelta(minutes=5)
LONGEST_START = timedelta(seconds=20)
OFFERS_SHOWN = 5
_WITH_BROWSER = re.compile(r"\s+(with|in) (a |the )?browser\W*$", re.IGNORECASE)


class AddressArguments(Arguments):
    url: Address
    browser: Annotated[bool, Field(description="Let the shop's scripts run.")] = False


class ReadArguments(AddressArguments):
    listing: Annotated[bool | None, Field(description="By default, the page decides.")] = None


class ShopArguments(Arguments):
    shop: Annotated[Text, Field(min_length=1, description="Its name, or its module's file.")]


class CheckArguments(ShopArguments):
    query: Phrase | None = None


class SaveArguments(ShopArguments):
    text: ModuleSource


class PreviewArguments(Arguments):
    text: ModuleSource
    query: Phrase | None = None


def _address(words: str) -> dict[str, Any]:
    url, browser = _WITH_BROWSER.subn("", words)
    if not url:
        raise Refused("invalid", "give an address, such as shop.example")
    return {"url": url, "browser": bool(browser)}


def _shop(words: str) -> dict[str, Any]:
    shop, _, asked = words.partition(": ")
    if not shop:
        raise Refused("invalid", 'name a shop; "shops" lists them')
    return {"shop": shop} | ({"query": asked} if asked else {})


@action(
    "POST /api/shops",
    Command("add shop ADDRESS", "Add a shop by any of its pages, or a feed", _address, ("add",)),
)
async def add_shop(caller: Caller, arguments: AddressArguments) -> Result:
    """Finds out how to search a shop, and answers once it can be searched."""
    caller.require_owner("add shops")
    asked = AddShop(address=arguments.url, rendered=arguments.browser)
    added = await _visit(caller, asked, ShopAdded)
    name = await _started(caller, added.module)
    return Result(added_lines(name, added), {"name": name, **added.model_dump()})


@action("DELETE /api/shops/{shop}", Command("remove shop NAME", "Stop searching a shop", _shop))
async def remove_shop(caller: Caller, arguments: ShopArguments) -> Result:
    """Stops a shop's agent. Its module is kept under another name."""
    caller.require_owner("remove shops")
    name, module = await _named(caller, arguments.shop)
    removed = await request(caller.board, Role.VENDOR, RemoveShop(module=module), ShopRemoved)
    line = f"Removed {name}. Its module is kept as shops/{removed.kept_as}."
    return Result([line], {"name": name, "kept_as": removed.kept_as})


@action(
    "POST /api/shops/{shop}/check",
    Command("check shop NAME", "Test a shop's module. You can add a colon and words", _shop),
)
async def check_shop(caller: Caller, arguments: CheckArguments) -> Result:
    """Tests a shop's module by a search."""
    caller.require_owner("test modules")
    return await _tried(caller, (await _module(caller, arguments.shop)).text, arguments.query)


@action("POST /api/modules/preview")
async def preview_module(caller: Caller, arguments: PreviewArguments) -> Result:
    """Tests the text of a module by a search, and saves nothing."""
    caller.require_owner("test modules")
    return await _tried(caller, arguments.text, arguments.query)


@action("GET /api/shops/{shop}/module", Command("module NAME", "Show a shop's module", _shop))
async def show_module(caller: Caller, arguments: ShopArguments) -> Result:
    """The text of a shop's module."""
    caller.require_owner("see modules, as they may hold keys")
    found = await _module(caller, arguments.shop)
    return Result([found.text.rstrip()], found.model_dump())


@action("PUT /api/shops/{shop}/module")
async def save_module(caller: Caller, arguments: SaveArguments) -> Result:
    """Replaces a shop's module, or makes a new one if `shop` is a new name that ends in .xml."""
    caller.require_owner("change modules")
    is_file = arguments.shop.lower().endswith(".xml")
    module = arguments.shop if is_file else (await _named(caller, arguments.shop))[1]
    await request(caller.board, Role.VENDOR, SaveModule(module=module, text=arguments.text), Done)
    name = await _started(caller, module)
    return Result([f"Saved shops/{module}."], {"name": name, "module": module})


@action("POST /api/readings", Command("read ADDRESS", "Show what I read from a page", _address))
async def read_page(caller: Caller, arguments: ReadArguments) -> Result:
    """What is read from a product's page or a list, and from where."""
    await caller.agent.warden.spend_search(caller.user.name, caller.persona)
    asked = ShowPage(address=arguments.url, listing=arguments.listing, rendered=arguments.browser)
    shown = await _visit(caller, asked, PageShown)
    lines = page_lines(shown, caller.agent.clock.now(), OFFERS_SHOWN)
    return Result(lines, shown.model_dump(mode="json"))


async def _visit(caller: Caller, asked: AddShop | ShowPage | TryModule, answer: type[C]) -> C:
    """An address that leads nowhere is refused: it is not the society that has failed."""
    asked = asked.model_copy(update={"private": await caller.is_private()})
    try:
        return await request(caller.board, Role.VENDOR, asked, answer, LONGEST_VISIT)
    except (Failed, Refused) as setback:
        if setback.reason.code == "crashed":
            raise
        raise Refused(setback.reason.code, setback.reason.text) from None


async def _tried(caller: Caller, text: str, words: str | None) -> Result:
    trial = await _visit(caller, TryModule(text=text, words=words), ModuleTrial)
    data = {"works": trial.fault is None, **trial.model_dump(mode="json")}
    return Result(trial_lines(trial, caller.agent.clock.now(), OFFERS_SHOWN), data)


async def _module(caller: Caller, shop: str) -> ModuleText:
    _, module = await _named(caller, shop)
    return await query(caller.board, Role.VENDOR, ShowModule(module=module), ModuleText)


async def _named(caller: Caller, typed: str) -> tuple[str, str]:
    """The name and the module's file of the one shop that is meant."""
    shops = _by_module(await providers(caller.board, SHOP_SERVICE))
    wanted = typed.strip('"“”').casefold()
    exact = [m for m, name in shops.items() if wanted in (name.casefold(), m.casefold(), m[:-4])]
    meant = exact or [m for m, name in shops.items() if f" {wanted}" in f" {name.casefold()}"]
    if not meant:
        raise Refused("not-found", f'there is no shop "{typed}"; "shops" lists them')
    if len(meant) > 1:
        raise Refused("conflict", "that could be " + " or ".join(sorted(shops[m] for m in meant)))
    return shops[meant[0]], meant[0]


async def _started(caller: Caller, module: str) -> str:
    """The shop's name, once the directory lists it. Only then does a search reach it."""
    clock, lookup = caller.agent.clock, all_offering(SHOP_SERVICE)
    with suppress(TimeoutError):
        async with (
            clock.deadline(clock.now() + LONGEST_START),
            Subscription(caller.board, Role.DIRECTORY, lookup, Entries) as changes,
        ):
            async for found in changes:
                listed = {str(entry.name): entry.services[0] for entry in found.entries}
                sound = {a: one for a, one in listed.items() if "fault" not in one.properties}
                if name := _by_module(sound).get(module):
                    return name
    raise Failed("not-started", f"shops/{module} is saved, but its agent has not started")


def _by_module(services: dict[str, Service]) -> dict[str, str]:
    names = shop_names(services)
    return {one.properties.get("module", ""): names[address] for address, one in services.items()}


ACTIONS = (add_shop, remove_shop, check_shop, show_module, read_page, save_module, preview_module)
