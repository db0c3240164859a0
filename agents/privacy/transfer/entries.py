"""What a file holds, row by row: a watch to add, or the reason why not."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from pydantic import ValidationError

from ontology.content import Text, Value, complaint
from ontology.links import same_page
from ontology.sourcing import Wish
from ontology.watching import WatchPlan

MAX_ROWS = 200_000
REFUSED = 3  # the exit status of the reading process, when its last line says why


class BadFile(ValueError):
    """Nothing can be taken from the file. The message names the cause."""


class BadRow(ValueError):
    """One row is skipped. The message names the cause."""


class Entry(Value):
    """With neither a plan nor a reason, `text` is a remark about the whole file."""

    row: Text = ""  # where it stands: "line 7", "watch 3"
    text: Text
    plan: WatchPlan | None = None
    reason: Text | None = None


def entry(row: str, text: str, fields: Callable[..., Any], *arguments: Any) -> Entry:
    """`fields(*arguments)` gives those of a plan, or raises `BadRow`."""
    text = re.sub(r"(?<=//)[^/\s]*@", "", text[:200])  # without a password
    try:
        plan = WatchPlan.model_validate(fields(*arguments))
        text = text or (plan.wish.words if plan.wish else plan.urls[0])
        return Entry(row=row, text=text, plan=plan)
    except ValidationError as error:
        return Entry(row=row, text=text, reason=complaint(error).replace("terms.", ""))
    except BadRow as error:
        return Entry(row=row, text=text, reason=str(error))


def subject(wish: Wish | None, urls: Iterable[str]) -> str:
    """Equal for two watches of the same thing."""
    if wish:
        return wish.model_dump_json(exclude={"below", "currency"}).casefold()
    return " ".join(sorted(set(map(same_page, urls))))
