"""One turn of a dialogue, with all that it brings about, as one transaction."""

from dataclasses import replace
from datetime import date, datetime, time

import sqlalchemy as sa

from agents.catalogue.dialogue.machine import advance
from agents.catalogue.dialogue.state import Scene
from agents.catalogue.dialogue.turns import turn_of
from agents.catalogue.store import dialogues, profiles
from agents.catalogue.store.dialogues import Dialogue
from agents.catalogue.trees.tree import Tree
from ontology.catalogue import Purchase, Reply, Turn


def scene_of(
    db: sa.Connection, dialogue: Dialogue, tree: Tree, today: date, viewings: bool, site: str
) -> Scene:
    cart = tuple(key for key in dialogues.cart(db, dialogue) if key in tree.catalogue.rows)
    arranging = dialogue.state.step in ("product", "day", "time", "booking")
    since = datetime.combine(today, time())
    booked = dialogues.booked(db, dialogue.catalogue, since) if arranging else {}
    return Scene(dialogue.catalogue, tree, today, cart, viewings, booked, site)


def take_turn(db: sa.Connection, dialogue: Dialogue, scene: Scene, reply: Reply) -> Turn:
    move, catalogue = advance(scene, dialogue.state, reply), scene.tree.catalogue
    dialogues.save_state(db, dialogue.persona, move.state)
    if move.cart is not None:
        dialogues.save_cart(db, dialogue, move.cart)
        scene = replace(scene, cart=move.cart)
    if move.event and not (dialogue.search or reply.by_autopilot):
        profiles.log(db, dialogue.persona, dialogue.catalogue, move.product, move.event)
    turn = turn_of(scene, move.state, move.notice)
    if move.link:
        hit = int(catalogue.identities[catalogue.rows[move.product]]) if dialogue.search else None
        purchase = Purchase(link=move.link, search=dialogue.search, hit=hit)
        return turn.model_copy(update={"purchase": purchase, "private": True})
    if move.viewing:
        name = catalogue.names[catalogue.rows[move.product]]
        booking = dialogues.book(db, dialogue, move.product, name, move.viewing)
        notice = f"{turn.notice} Your reference is {booking.reference}."
        return turn.model_copy(update={"booking": booking, "notice": notice, "private": True})
    return turn
