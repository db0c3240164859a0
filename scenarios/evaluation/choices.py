"""Recorded choices: for each person, rounds in which they chose one item or rated all."""

from dataclasses import dataclass, field
from unicodedata import normalize

from agents.learning.learner import Features
from agents.runtime.tables import BadTable, Table, is_blank

_LABELS = {"person", "round", "item", "chosen", "rating"}
_ANSWERS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


@dataclass
class Round:
    rows: list[int] = field(default_factory=list)  # of the table
    items: list[Features] = field(default_factory=list)
    outcomes: list[float] = field(default_factory=list)  # 1 for the chosen item, or ratings


@dataclass(frozen=True)
class Choices:
    people: list[list[Round]]
    rated: bool = False


def read_choices(table: Table) -> Choices:
    """People and their rounds come in the order of their first rows."""
    rated = "rating" in table.columns and "chosen" not in table.columns
    outcomes = _outcomes(table, "rating" if rated else "chosen")
    # Beside `chosen`, a rating is the item's stars.
    labels = _LABELS if rated else _LABELS - {"rating"}
    attributes = {name: _attribute(table, name) for name in sorted(set(table.columns) - labels)}
    people: dict[str, dict[str, Round]] = {}
    places = zip(table.texts("person"), table.texts("round"), strict=True)
    for row, (person, number) in enumerate(places):
        if not (person and number):
            raise BadTable(f"line {table.lines[row]} has no person or no round")
        round_ = people.setdefault(person, {}).setdefault(number, Round())
        round_.rows.append(row)
        round_.outcomes.append(outcomes[row])
        round_.items.append(
            {name: cell for name, cells in attributes.items() if (cell := cells[row]) is not None}
        )
    if not people:
        raise BadTable("the table has no rows")
    choices = Choices([list(rounds.values()) for rounds in people.values()], rated)
    for round_ in () if rated else (one for rounds in choices.people for one in rounds):
        if [outcome for outcome in round_.outcomes if outcome] != [1]:
            line = table.lines[round_.rows[0]]
            raise BadTable(f"the round that starts on line {line} needs exactly one chosen item")
    return choices


def _attribute(table: Table, name: str) -> list[float | str | None]:
    if (numbers := table.numbers(name)) is not None:
        return list(numbers)
    return [
        None if is_blank(text) else normalize("NFKC", text).casefold() for text in table.texts(name)
    ]


def _outcomes(table: Table, name: str) -> list[float]:
    texts = table.texts(name)
    numbers = table.numbers(name) or [_answer(text) for text in texts]
    if None in numbers:
        row = numbers.index(None)
        raise BadTable(f'line {table.lines[row]}: {name} is "{texts[row]}", which is no number')
    return [number or 0.0 for number in numbers]


def _answer(text: str) -> float | None:
    return float(text) if text.isdecimal() else _ANSWERS.get(text.casefold())
