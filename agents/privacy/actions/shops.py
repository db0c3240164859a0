"""The shops that can be searched."""

from agents.privacy.actions.declaration import Caller, Command, ListArguments, action
from agents.privacy.results import Result, Table
from behaviours.registration import providers
from behaviours.sourcing import shop_names
from ontology.sourcing import SHOP_SERVICE

_PROPERTIES = ("kind", "market", "currency", "module", "trouble")


@action("GET /api/shops", Command("shops", "List the shops, and how each is doing"))
async def shops(caller: Caller, arguments: ListArguments) -> Result:
    """The shops in the directory."""
    services = await providers(caller.board, SHOP_SERVICE)
    known = [
        {"name": name, "agent": address}
        | {key: services[address].properties.get(key, "") or None for key in _PROPERTIES}
        for address, name in sorted(shop_names(services).items(), key=lambda shop: shop[1])
    ]
    items, cursor = arguments.page(known)
    data = {"items": items, "next": cursor}
    if not known:
        return Result(["No shops yet. Say: add shop ADDRESS"], data)
    rows = [
        [shop["name"] or "", shop["kind"] or "", shop["currency"] or "", shop["trouble"] or "ready"]
        for shop in items
    ]
    return Result([Table(("Shop", "Kind", "Currency", "State"), rows)], data)


ACTIONS = (shops,)
