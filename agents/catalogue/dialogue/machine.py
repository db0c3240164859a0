"""The state machine: a state and a reply in, a move out."""

from datetime import datetime

from agents.catalogue.dialogue.state import Move, Scene, State
from agents.catalogue.dialogue.turns import link_of, product_of, spoken_time, turn_of
from agents.catalogue.dialogue.walk import DONT_MIND, MORE, place_of
from ontology.catalogue import KEYPAD, Reply, Step, Turn
from ontology.catalogue_hearing import meanings

MAX_CART = 100
MAX_TRAIL = 2000
_BEFORE: dict[Step, Step] = {
    "purchase": "product",
    "day": "product",
    "time": "day",
    "booking": "time",
}


def advance(scene: Scene, state: State, reply: Reply) -> Move:
    if reply.turn not in (None, state.number):
        return Move(state, "That was an answer to an earlier question.")
    turn = turn_of(scene, state)
    labels = {option.key: option.label for option in turn.options}
    if reply.key is None:
        meant = [] if reply.misheard else meanings(turn, reply.said)
    else:
        meant = [reply.key] if reply.key in (*labels, *turn.words) else []
    state = state.but(number=state.number + 1)
    if len(meant) != 1:
        notice = _second_prompt(turn, reply, [labels.get(key, key) for key in meant])
        return Move(state.but(misses=state.misses + 1), notice)
    state = state.but(misses=0)
    if meant[0] in labels:
        return _choose(scene, state, meant[0])
    if meant[0] not in turn.words:
        lack = {"more": "There are no more.", "back": "This is the first question."}
        return Move(state, lack.get(meant[0], "Here you need to choose."))
    return _obey(scene, state, turn, meant[0])


def _second_prompt(turn: Turn, reply: Reply, candidates: list[str]) -> str:
    if candidates:
        return f"Did you mean {' or '.join(candidates)}? Give its number."
    silent = not (reply.said or reply.key or reply.misheard)
    apology = "I did not hear anything." if silent else "Sorry, that is not one of the options."
    apology = "Sorry, I did not catch that." if reply.misheard else apology
    if turn.misses or not turn.options:
        return f"{apology} {_help(turn)}"
    first, more = turn.options[0], ' If none fits, say "more".' * ("more" in turn.words)
    return f'{apology} Say an option or its number, such as 1 for "{first.label}".{more}'


def _help(turn: Turn) -> str:
    keys = {word: {"*": "star", "#": "hash"}.get(key, key) for key, word in KEYPAD.items()}
    words = (f"{word} ({keys[word]})" if word in keys else word for word in turn.words)
    return f"Say an option, or give its number. You can also say: {', '.join(words)}."


def _obey(scene: Scene, state: State, turn: Turn, word: str) -> Move:
    match word:
        case "more" if state.step == "cart":
            return Move(state.but(cart_page=state.cart_page + 1))
        case "more" if len(state.trail) >= MAX_TRAIL:
            return Move(state, "This list is too long to go on with. Start over.")
        case "more":
            return Move(state.but(step="question", product=None, trail=(*state.trail, MORE)))
        case "don't mind" if place_of(scene.tree, state.trail).answers:
            return Move(state.but(trail=(*state.trail, DONT_MIND)))
        case "don't mind":  # among products, the likeliest
            return _choose(scene, state, turn.options[0].key)
        case "back":
            return Move(_back(state))
        case "start over":
            return Move(State(number=state.number))
        case "cart":
            return Move(state.but(step="cart", cart_page=0, product=None))
        case "stop":
            return Move(state.but(step="ended", product=None))
    return Move(state, _help(turn) if word == "help" else "")


def _back(state: State) -> State:
    if state.step in _BEFORE:
        return state.but(step=_BEFORE[state.step])
    if state.step == "cart" and state.cart_page:
        return state.but(cart_page=state.cart_page - 1)
    trail = state.trail[:-1] if state.step == "question" else state.trail
    return state.but(step="question", trail=trail, product=None)


def _choose(scene: Scene, state: State, key: str) -> Move:
    kind, _, value = key.partition(":")
    match kind:
        case "product":
            return _arrive(state, value)
        case "answer":
            after = place_of(scene.tree, (*state.trail, key))
            deeper = state.but(trail=(*state.trail, key))
            if len(rows := after.node.rows) > 1:
                return Move(deeper)
            return _arrive(deeper if after.has_more else state, scene.tree.catalogue.keys[rows[0]])
        case "day" | "time":
            step = "time" if kind == "day" else "booking"
            return Move(state.but(step=step, at=datetime.fromisoformat(value)))
        case "buy" | "book" | "no":
            return Move(state.but(step={"buy": "purchase", "book": "day", "no": "product"}[kind]))
    assert state.product
    return (
        _confirm(scene, state, state.product)
        if kind == "yes"
        else _act(scene, state, state.product, kind)
    )


def _arrive(state: State, product: str) -> Move:
    return Move(state.but(step="product", product=product), event="listen", product=product)


def _act(scene: Scene, state: State, product: str, action: str) -> Move:
    if action == "describe":
        told = product_of(scene, product)
        facts = "; ".join(f"{name}: {value}" for name, value in told.facts.items())
        return Move(
            state, f"{facts and facts + '.'} {told.description}".strip() or "I know no more."
        )
    if action == "uncart":
        return Move(state, "Taken out.", cart=_without(scene, product))
    if len(scene.cart) >= MAX_CART:
        return Move(state, f"The cart is full: it holds {MAX_CART}.")
    return Move(state, "Added to your cart.", "select", product, (*scene.cart, product))


def _confirm(scene: Scene, state: State, product: str) -> Move:
    done = state.but(step="product")
    if state.step == "purchase":
        if (link := link_of(scene, product)) is None:
            return Move(done, "There is no link to buy it any more.")
        notice = "Follow the link to buy it. The shop will then see who you are."
        return Move(done, notice, "purchase", product, _without(scene, product), link)
    assert state.at
    if state.at in scene.booked.get(product, ()) or state.at.date() <= scene.today:
        return Move(state.but(step="day"), "That time is no longer free.")
    return Move(done, f"Booked for {spoken_time(state.at)}.", "purchase", product, viewing=state.at)


def _without(scene: Scene, product: str) -> tuple[str, ...]:
    return tuple(key for key in scene.cart if key != product)
