"""An own door that fetched a picture would show its address, and what it looks at, to the host."""

from typing import Any, TypeVar, cast

from pydantic import BaseModel

from ontology.offers import Offer

T = TypeVar("T")


def without_pictures(value: T) -> T:
    return cast(T, _blinded(value))


def _blinded(value: Any) -> Any:
    match value:
        case Offer():
            return value.model_copy(update={"image": None})
        case BaseModel():
            return value.model_copy(update=_blinded(vars(value)))
        case dict():
            return {key: _blinded(item) for key, item in value.items()}
        case tuple():
            return tuple(map(_blinded, value))
    return value
