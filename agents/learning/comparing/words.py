"""The word lists of words.toml."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _listed(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


FILLER = _listed("filler")
KINDS = _listed("kinds")
VARIANTS = _listed("variants")
WORN = _listed("worn")
SOLIDS = _listed("solids")
LIQUIDS = _listed("liquids")
LENGTHS = _listed("lengths")
VESSELS = _listed("vessels")
WHOLES = _listed("wholes")
COLOURS: dict[str, str] = {
    word: colour
    for colour, others in _LISTS["colours"].items()
    for word in (colour, *others.split())
}
