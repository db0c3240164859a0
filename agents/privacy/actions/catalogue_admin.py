"""Catalogues, a persona's tree and logs, and its viewings."""

from pydantic import Field

from agents.privacy.actions.catalogue import PATIENCE
from agents.privacy.actions.declaration import Arguments, Caller, Command, ListArguments, action
from agents.privacy.results import Result, Table
from agents.privacy.wording import counted
from behaviours.request import query, request
from ontology import catalogue as said
from ontology.content import Content, Done, Text
from ontology.roles import Role


class NameArguments(Arguments):
    name: said.CatalogueName


class AddArguments(NameArguments):
    csv: str | None = Field(
        None, description="The table. Without it, the feed of the shop so named."
    )


class ImportArguments(NameArguments):
    pmml: str


class ViewingsArguments(ListArguments):
    everyone: bool = Field(False, description="For the owner: those of all customers.")


class ViewingArguments(Arguments):
    reference: Text


@action("GET /api/catalogues", Command("catalogues", "List the catalogues", aliases=("catalogs",)))
async def catalogues(caller: Caller, arguments: ListArguments) -> Result:
    """The catalogues, and whether the persona shares its logs."""
    asked = said.ListCatalogues(persona=caller.persona)
    found = await query(caller.board, Role.CATALOGUE, asked, said.Catalogues, PATIENCE)
    page, cursor = arguments.page(found.catalogues)
    rows = [[c.name, counted(c.products, "product"), c.source, c.fault or ""] for c in page]
    data = {"items": [c.model_dump() for c in page], "next": cursor, "sharing": found.sharing}
    if not rows:
        return Result(["There are none. Put a CSV or xlsx file in the catalogues folder."], data)
    return Result([Table(["name", "size", "source", "fault"], rows), "Say: browse NAME."], data)


@action(
    "POST /api/catalogues",
    Command("add catalogue SHOP", "Make a catalogue of a shop's feed", lambda w: {"name": w}),
)
async def add_catalogue(caller: Caller, arguments: AddArguments) -> Result:
    """Adds a catalogue, or replaces the one of that name."""
    caller.require_owner("change the catalogues")
    await _ask(caller, said.AddCatalogue(name=arguments.name, csv=arguments.csv))
    return Result([f"Added. Say: browse {arguments.name}."], {"name": arguments.name})


@action(
    "DELETE /api/catalogues/{name}",
    Command("remove catalogue NAME", "Remove a catalogue", lambda words: {"name": words}),
)
async def remove_catalogue(caller: Caller, arguments: NameArguments) -> Result:
    """Removes a catalogue that is not a file."""
    caller.require_owner("change the catalogues")
    await _ask(caller, said.RemoveCatalogue(name=arguments.name))
    return Result(["Removed."])


@action("GET /api/catalogues/{name}/tree")
async def export_tree(caller: Caller, arguments: NameArguments) -> Result:
    """The persona's tree, as PMML 4.4."""
    asked = said.ExportTree(persona=caller.persona, catalogue=arguments.name)
    document = await query(caller.board, Role.CATALOGUE, asked, said.TreeDocument, PATIENCE)
    return Result([], document.model_dump())


@action("PUT /api/catalogues/{name}/tree")
async def import_tree(caller: Caller, arguments: ImportArguments) -> Result:
    """From now on, the persona's dialogues run from this PMML tree."""
    await _ask(
        caller,
        said.ImportTree(persona=caller.persona, catalogue=arguments.name, pmml=arguments.pmml),
    )
    return Result(["Imported."])


@action("DELETE /api/catalogues/{name}/tree")
async def drop_tree(caller: Caller, arguments: NameArguments) -> Result:
    """Drops an imported tree, so that dialogues follow the persona's logs again."""
    await _ask(caller, said.ImportTree(persona=caller.persona, catalogue=arguments.name, pmml=None))
    return Result(["Dropped."])


@action("DELETE /api/browsing", Command("forget browsing", "Erase your logs, carts and viewings"))
async def forget_browsing(caller: Caller, arguments: Arguments) -> Result:
    """Erases all that the catalogue agent holds of the persona."""
    await _ask(caller, said.ForgetBrowsing(persona=caller.persona))
    return Result(["Your browsing is forgotten."])


@action(
    "GET /api/viewings",
    Command(
        "viewings [ALL]",
        "List your viewings, or as the owner all",
        lambda words: {"everyone": words.strip().lower() == "all"},
    ),
)
async def viewings(caller: Caller, arguments: ViewingsArguments) -> Result:
    """The persona's viewings."""
    if arguments.everyone:
        caller.require_owner("see everybody's viewings")
    asked = said.ListBookings(persona=caller.persona, everyone=arguments.everyone)
    page, cursor = arguments.page(
        (await query(caller.board, Role.CATALOGUE, asked, said.Bookings)).bookings
    )
    rows = [[b.reference, f"{b.at:%a %d %b %H:%M}", b.product, b.catalogue] for b in page]
    table = Table(["reference", "time", "product", "catalogue"], rows)
    data = {"items": [booking.model_dump(mode="json") for booking in page], "next": cursor}
    return Result([table if rows else "No viewing is booked."], data)


@action(
    "DELETE /api/viewings/{reference}",
    Command("cancel viewing REFERENCE", "Cancel a viewing", lambda words: {"reference": words}),
)
async def cancel_viewing(caller: Caller, arguments: ViewingArguments) -> Result:
    """Frees a viewing's time."""
    await _ask(caller, said.CancelBooking(persona=caller.persona, reference=arguments.reference))
    return Result(["Cancelled."])


async def _ask(caller: Caller, content: Content) -> None:
    await request(caller.board, Role.CATALOGUE, content, Done, PATIENCE)


ACTIONS = (
    catalogues,
    add_catalogue,
    remove_catalogue,
    export_tree,
    import_tree,
    drop_tree,
    forget_browsing,
    viewings,
    cancel_viewing,
)
