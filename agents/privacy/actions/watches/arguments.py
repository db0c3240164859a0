"""The arguments that the actions on watches share, from the API or from chat."""

import re
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, get_args

from pydantic import Field

from agents.privacy.actions.declaration import Arguments, validated
from agents.privacy.periods import read_end, read_period
from agents.privacy.wishes import read_money
from behaviours.errors import Refused
from ontology.content import Text
from ontology.offers import Currency
from ontology.watching import Serial, Term, Terms

Loose = Decimal | Annotated[str, Field(max_length=100)] | None


class OneWatch(Arguments):
    watch: Serial


class AnyWatch(Arguments):
    watch: Serial | None = None


class TermArguments(Arguments):
    title: Text | None = None
    below: Loose = Field(None, description="The target price, as in 80 or `80 EUR`.")
    currency: Currency | None = None
    drop_percent: Decimal | None = Field(None, description="The smallest drop to report.")
    lowest_in: int | None = Field(None, description="Report only the lowest in this many days.")
    every: Loose = Field(None, description="As in `2h`, `twice a day`, `PT2H` or 7200 seconds.")
    until: Loose = Field(None, description="A date or time, or a length such as `3 weeks`.")
    paused: bool | None = None

    def terms(self, now: datetime) -> Terms:
        given = self.model_dump(include=set(Terms.model_fields), exclude_none=True)
        if isinstance(self.below, str):
            if (limit := read_money(self.below)) is None:
                raise Refused("invalid", "below: give a price, such as 80 or 79.99 EUR")
            given |= {"below": limit[0], "currency": limit[1] or self.currency}
        if self.every is not None:
            given["every"] = read_period(str(self.every))
            if given["every"] is None:
                raise Refused("invalid", "every: give a length of time, such as 2h or 1 day")
        if self.until is not None:
            given["until"] = read_end(str(self.until), now)
            if given["until"] is None:
                raise Refused("invalid", "until: give a date, or a length of time such as 3 weeks")
            if given["until"] <= now:
                raise Refused("invalid", "until: that time has passed")
        return validated(Terms, given)

    def cleared(self) -> tuple[Term, ...]:
        """The terms that were given as null."""
        given = self.model_dump(exclude_unset=True)
        return tuple(term for term in get_args(Term) if given.get(term, ...) is None)


def read_number(words: str) -> tuple[int, str]:
    """The number of the watch that the words start with, and the rest."""
    match = re.fullmatch(r"(?:watch )?#?([0-9]{1,12})\b[.:,?]?\s*(.*)", words, re.I | re.S)
    if match is None:
        raise Refused("invalid", 'give the number of a watch; say "watches" to see them')
    return int(match[1]), match[2]


def one_watch(words: str) -> dict[str, Any]:
    watch, rest = read_number(words)
    if rest:
        raise Refused("invalid", "give the number of one watch, and nothing after it")
    return {"watch": watch}


def any_watch(words: str) -> dict[str, Any]:
    words = re.sub(r"\b(now|all|my|watches)\b", "", words, flags=re.I).strip(" .!?")
    return one_watch(words) if words else {}
