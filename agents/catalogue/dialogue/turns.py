"""What each state says and offers."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

from pydantic import TypeAdapter, ValidationError

from agents.catalogue.dialogue.state import Scene, State
from agents.catalogue.dialogue.walk import place_of, product_key
from agents.catalogue.trees.tree import Answer
from ontology.catalogue import MAX_OPTIONS, Option, Product, Turn, Word
from ontology.offers import WebAddress

VIEWING_HOURS = (9, 11, 13, 15, 17)
_ALWAYS: tuple[Word, ...] = ("repeat", "start over", "help", "cart", "stop")
_BINDING = ("yes", "uncart")
_LINK = TypeAdapter(WebAddress)


def turn_of(scene: Scene, state: State, notice: str = "") -> Turn:
    parts = _PARTS[state.step](scene, state)
    options = [
        Option(key=key, label=label, digit=digit, binding=key in _BINDING)
        for digit, (key, label) in enumerate(parts.pop("options", {}).items(), 1)
    ]
    back = ("back",) if state.trail or state.step != "question" else ()
    words = () if state.step == "ended" else (*parts.pop("words", ()), *back, *_ALWAYS)
    return Turn(
        number=state.number,
        catalogue=scene.name,
        step=state.step,
        notice=notice,
        options=tuple(options),
        words=words,
        product=product_of(scene, state.product) if state.product else None,
        misses=state.misses,
        **parts,
    )


def product_of(scene: Scene, key: str) -> Product:
    catalogue = scene.tree.catalogue
    row = catalogue.rows[key]
    facts, description = catalogue.facts(row), catalogue.descriptions[row]
    return Product(key=key, name=catalogue.names[row], facts=facts, description=description)


def link_of(scene: Scene, key: str) -> str | None:
    catalogue = scene.tree.catalogue
    link = catalogue.links[catalogue.rows[key]]
    try:
        return _LINK.validate_python(scene.site.rstrip("/") * link.startswith("/") + link)
    except ValidationError:
        return None


def spoken_time(at: datetime) -> str:
    return f"{_day(at)} at {_hour(at)}"


def _question(scene: Scene, state: State) -> dict[str, Any]:
    place = place_of(scene.tree, state.trail)
    names, answers = scene.tree.catalogue.names, place.answers
    options = {
        key: _label(option) if isinstance(option, Answer) else names[option]
        for key, option in place.options.items()
    }
    prompt = "Which one?"
    if answers:
        topic = answers[0].condition.attribute.name
        prompt = (
            f"Which {topic}?" if len(answers) == len(options) else f"Which one, or which {topic}?"
        )
    return {
        "prompt": prompt,
        "options": options,
        "words": ("more", "don't mind") if place.has_more else ("don't mind",),
        "remaining": len(place.node.rows) + len(place.passed),
    }


def _label(answer: Answer) -> str:
    """A bare "4" would be taken for the fourth option."""
    condition = answer.condition
    if condition.bounds is None and condition.end == condition.first + 1:
        is_plain = condition.attribute.numbers and len(condition.label) > 1
        if not is_plain and condition.label == condition.attribute.value(condition.first):
            return condition.attribute.phrase(condition.first)
    return condition.label


def _product(scene: Scene, state: State) -> dict[str, Any]:
    assert state.product
    options = {"describe": "hear the description"}
    options |= (
        {"uncart": "take out of the cart"}
        if state.product in scene.cart
        else {"add": "add to the cart"}
    )
    options |= {"buy": "buy it"} if link_of(scene, state.product) else {}
    options |= {"book": "book a viewing"} if scene.viewings else {}
    place = place_of(scene.tree, state.trail)
    # An answer led straight here, though it also fits a product that was named before.
    others = [*place.options] == [product_key(state.product)] and place.has_more
    return {
        "prompt": f"{_headline(scene, state)}. What now?",
        "options": options,
        "words": ("more",) if others else (),
        "remaining": 1,
    }


def _days(scene: Scene, state: State) -> dict[str, Any]:
    days = (datetime.combine(scene.today + timedelta(n), time()) for n in range(1, 366))
    free: list[datetime] = []
    while len(free) < MAX_OPTIONS and (day := next(days, None)):
        free += [day] if _free(scene, state, day) else []
    return {"prompt": "Which day?", "options": {f"day:{d.isoformat()}": _day(d) for d in free}}


def _times(scene: Scene, state: State) -> dict[str, Any]:
    assert state.at
    options = {f"time:{at.isoformat()}": _hour(at) for at in _free(scene, state, state.at)}
    return {"prompt": f"What time on {_day(state.at)}?", "options": options}


def _free(scene: Scene, state: State, day: datetime) -> Sequence[datetime]:
    times = (day.replace(hour=hour) for hour in VIEWING_HOURS)
    return [at for at in times if at not in scene.booked.get(state.product or "", ())]


def _confirmation(scene: Scene, state: State) -> dict[str, Any]:
    what = _headline(scene, state)
    prompt = f"Get the link to buy {what}?"
    if state.step == "booking" and state.at:
        prompt = f"Book a viewing of {what}, on {spoken_time(state.at)}?"
    return {"prompt": prompt, "options": {"yes": "yes", "no": "no"}, "binding": True}


def _cart(scene: Scene, state: State) -> dict[str, Any]:
    catalogue, later = scene.tree.catalogue, scene.cart[state.cart_page * MAX_OPTIONS :]
    return {
        "prompt": f"Your cart holds {len(scene.cart)}. Which one?"
        if later
        else "Your cart is empty.",
        "options": {
            product_key(k): catalogue.names[catalogue.rows[k]] for k in later[:MAX_OPTIONS]
        },
        "words": ("more",) if len(later) > MAX_OPTIONS else (),
        "private": True,
    }


def _headline(scene: Scene, state: State) -> str:
    catalogue = scene.tree.catalogue
    row, price = catalogue.rows[state.product or ""], catalogue.price
    name = catalogue.names[row]
    if price is None or price.codes[row] == price.missing:
        return name
    return name if (cost := price.phrase(price.codes[row])) in name else f"{name}, {cost}"


def _day(at: datetime) -> str:
    return f"{at:%A} {at.day} {at:%B}"


def _hour(at: datetime) -> str:
    return f"{at.hour % 12 or 12} {'am' if at.hour < 12 else 'pm'}"


def _ended(scene: Scene, state: State) -> dict[str, Any]:
    return {"prompt": "Goodbye."}


_PARTS = {
    "question": _question,
    "product": _product,
    "day": _days,
    "time": _times,
    "purchase": _confirmation,
    "booking": _confirmation,
    "cart": _cart,
    "ended": _ended,
}
