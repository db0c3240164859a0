"""Each persona's one dialogue, its carts and its bookings."""

import secrets
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

import sqlalchemy as sa

from agents.catalogue.dialogue.state import State
from agents.catalogue.recipes import Recipe
from agents.catalogue.store import tables
from agents.catalogue.store.profiles import recipe_in
from agents.catalogue.store.tables import bookings, carts, dialogues
from agents.runtime.database import upsert
from ontology.catalogue import Booking


@dataclass(frozen=True)
class Dialogue:
    persona: str
    catalogue: str
    recipe: Recipe
    state: State
    search: str | None = None

    @property
    def cart(self) -> dict[str, str]:
        """The key of its cart. All searches share one, which the next search empties."""
        return {"persona": self.persona, "catalogue": "" if self.search else self.catalogue}


def current(db: sa.Connection, persona: str) -> Dialogue | None:
    if (row := db.execute(dialogues.select().filter_by(persona=persona)).first()) is None:
        return None
    state = State.model_validate_json(row.state)
    return Dialogue(persona, row.catalogue, recipe_in(row), state, row.search)


def begin(db: sa.Connection, dialogue: Dialogue, hits: str | None = None) -> Dialogue:
    """Turn numbers go on counting, so that no late answer to the dialogue before fits this one."""
    before = current(db, dialogue.persona)
    dialogue = replace(dialogue, state=State(number=before.state.number + 1 if before else 0))
    if hits is not None:
        dialogue = replace(
            dialogue, recipe=replace(dialogue.recipe, edition=tables.keep_text(db, hits))
        )
        if before is None or before.search != dialogue.search:
            save_cart(db, dialogue, ())
    row = {"persona": dialogue.persona, "catalogue": dialogue.catalogue, "search": dialogue.search}
    upsert(db, dialogues, row | vars(dialogue.recipe) | {"state": dialogue.state.model_dump_json()})
    tables.sweep(db)
    return dialogue


def save_state(db: sa.Connection, persona: str, state: State) -> None:
    db.execute(dialogues.update().filter_by(persona=persona), {"state": state.model_dump_json()})


def cart(db: sa.Connection, dialogue: Dialogue) -> list[str]:
    return db.scalar(sa.select(carts.c.products).filter_by(**dialogue.cart)) or []


def save_cart(db: sa.Connection, dialogue: Dialogue, products: tuple[str, ...]) -> None:
    upsert(db, carts, dialogue.cart | {"products": products})


def booked(db: sa.Connection, catalogue: str, since: datetime) -> dict[str, set[datetime]]:
    times = defaultdict(set)
    for row in db.execute(
        bookings.select().filter_by(catalogue=catalogue).where(bookings.c.at >= since)
    ):
        times[row.product].add(row.at)
    return times


def book(db: sa.Connection, dialogue: Dialogue, product: str, name: str, at: datetime) -> Booking:
    while True:
        reference = str(100_000 + secrets.randbelow(900_000))  # short enough to say
        if not db.execute(bookings.select().filter_by(reference=reference)).first():
            break
    row = {"reference": reference, "product": product, "name": name, "at": at}
    db.execute(bookings.insert(), row | dialogue.cart)
    return Booking(reference=reference, catalogue=dialogue.catalogue, product=name, at=at)


def bookings_of(db: sa.Connection, persona: str | None) -> tuple[Booking, ...]:
    """With no persona, everybody's."""
    chosen = bookings.select().filter_by(persona=persona) if persona else bookings.select()
    return tuple(
        Booking(reference=row.reference, catalogue=row.catalogue, product=row.name, at=row.at)
        for row in db.execute(chosen.order_by(bookings.c.at))
    )


def cancel(db: sa.Connection, persona: str, reference: str) -> bool:
    return bool(
        db.execute(bookings.delete().filter_by(persona=persona, reference=reference)).rowcount
    )
