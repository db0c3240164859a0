"""The base of every message content, and the contents that all protocols share."""

import re
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, ValidationError

MAX_TEXT = 1000
# Controls, direction overrides and non-characters: they break stanzas or disguise text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def one_line(text: str) -> str:
    """Printable text on one line, so that a title cannot pose as the next line of an answer."""
    if text.isprintable() and "  " not in text:  # nearly always, and checked at every hop
        return text.lstrip()[:MAX_TEXT].rstrip()
    return " ".join(_UNPRINTABLE.sub("", text).split())[:MAX_TEXT].rstrip()


Text = Annotated[str, AfterValidator(one_line)]


class Value(BaseModel):
    # Built at first use, since most societies never send most contents.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


CONTENTS: dict[tuple[str, str], type["Content"]] = {}


class Content(Value):
    """A value that can be a whole message. On the wire, its ontology and class name identify it."""

    ontology: ClassVar[str] = "shopfolk"
    # Whether a door whose user nobody knows may send it, though it names no persona.
    public: ClassVar[bool] = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if CONTENTS.setdefault((cls.ontology, cls.__name__), cls) is not cls:
            raise TypeError(f"{cls.ontology} already has a content named {cls.__name__}")


class Done(Content):
    """The content of an act that says everything by itself."""


class Reason(Content):
    """Why an agent refused, failed, rejected or did not understand."""

    code: Text
    text: Text
    retry_at: AwareDatetime | None = None


def complaint(error: ValidationError) -> str:
    """Names each wrong field and what is wrong with it, without quoting the value."""
    faults = []
    for fault in error.errors(include_input=False)[:5]:
        field = ".".join(map(str, fault["loc"]))
        message = fault["msg"].removeprefix("Value error, ")
        faults.append(f"{field}: {message}" if field else message)
    return "; ".join(faults)
