"""Tells from a title whether it is what was asked for, or something that goes with it."""

import re
import string
from collections.abc import Sequence

import numpy as np

from agents.learning.taste.beliefs import Array

MAX_TITLE = 160
_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# English, German, French, Spanish, Portuguese, Italian and Dutch.
_FOR = _words("for fits compatible für passend kompatibel pour para compatível compatibile voor")
_WITH = _words("with w incl including includes mit inkl avec con com met")
_SINGULARS = _words("""
    accessory adapter adaptor bag bracket cable cap cartridge case charger cleaner cord cover
    cushion decal dock earpad filter holder lanyard lid mount pad pouch protector refill
    replacement skin sleeve stand sticker strap
    ersatz halter halterung hülle kabel ladegerät ladekabel netzteil panzerglas schutzfolie
    schutzhülle tasche zubehör accessoire chargeur coque câble filtre housse sacoche étui
    accesorio adaptador carcasa cargador filtro funda soporte acessório cabo capa carregador
    película suporte caricatore cavo custodia pellicola hoes hoesje oplader
""")
_ACCESSORIES = _SINGULARS | {word + "s" for word in _SINGULARS} | {"accessories"}
_NO_ACCESSORIES = {"long sleeve", "short sleeve", "long sleeves", "short sleeves"}
_CUES = _FOR | _ACCESSORIES


def plain_lines(texts: Sequence[str]) -> list[str]:
    """In lower case and with spaces around each word. One pass over all is far quicker."""
    joined = " \n ".join([text[:MAX_TITLE].replace("\n", " ") for text in texts])
    plain = f" {joined} ".replace("’", " ").lower().encode(errors="replace").translate(_SPACES)
    return plain.decode().split("\n")


def matches(query: Sequence[str], lines: Sequence[str]) -> Array:
    """The share of the query's words that each title has."""
    stems = {_stem(word) for word in query if word not in _FOR and word not in _WITH}
    found = np.zeros(len(lines))
    for stem in stems:
        spaced = re.sub(r"(?<=\d)(?=[a-z])", " ", stem)  # 16gb is also written 16 gb
        found += [stem in line or spaced in line for line in lines]
    return found / max(len(stems), 1)


def accessory_cues(query: Sequence[str], titles: Sequence[list[str]]) -> list[float]:
    """2 for a title that is only "for" what was asked, 1 if it names an accessory, else 0."""
    stems = [_stem(word) for word in query]
    # Who asks for a cable is not troubled by cables.
    nouns = _ACCESSORIES - {word.removesuffix("s") + s for word in query for s in ("", "s")}
    return [0.0 if _CUES.isdisjoint(title) else _cue(title, stems, nouns) for title in titles]


def _cue(title: list[str], stems: Sequence[str], nouns: frozenset[str]) -> float:
    for at, word in enumerate(title):
        if word in nouns and " ".join(title[max(at - 1, 0) : at + 1]) not in _NO_ACCESSORIES:
            return 2.0 if _only_for(title, stems) else 1.0
        if word in _FOR:
            return 2.0 * _only_for(title, stems)
        if word in _WITH:  # what comes with the thing does not make it an accessory
            break
    return 0.0


def _only_for(title: list[str], stems: Sequence[str]) -> bool:
    for at, word in enumerate(title):
        if word in _FOR:
            before, after = f" {' '.join(title[:at])} ", f" {' '.join(title[at:])} "
            return not any(map(before.__contains__, stems)) and all(map(after.__contains__, stems))
    return False


def _stem(word: str) -> str:
    """What to look for in a line. A long word may be inflected, or part of a compound."""
    if not word.isascii() or (len(word) > 4 and word.isalpha()):
        return word.removesuffix("s")
    return f" {word.removesuffix('s') if len(word) > 3 else word}"
