"""What a typed, pressed or recognised reply means in a turn."""

import re
import unicodedata
from difflib import get_close_matches

from ontology.catalogue import KEYPAD, Turn, Word

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
SAYINGS: dict[Word, tuple[str, ...]] = {
    "more": ("more", "next", "none", "none of these", "other", "something else"),
    "back": ("back", "go back", "previous", "undo"),
    "repeat": ("repeat", "again", "say again", "pardon"),
    "start over": ("start over", "start again", "restart"),
    "don't mind": ("don't mind", "do not mind", "don't care", "don't know", "any", "skip"),
    "help": ("help",),
    "cart": ("cart", "basket", "my cart"),
    "stop": ("stop", "quit", "exit", "goodbye", "bye", "done", "cancel"),
}
_FILLERS = {"the", "a", "please", "i", "number", "option"}


def terms(text: str) -> tuple[str, ...]:
    """Without case, accents, punctuation, thousands separators and fillers."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    plain = re.sub(r"[\u0300-\u036f'’]|(?<=\d),(?=\d{3})", "", plain)
    words = re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+", plain)
    return tuple([word for word in words if word not in _FILLERS] or words)


_WORDS = {terms(saying): word for word, sayings in SAYINGS.items() for saying in sayings}


def exact_meanings(turn: Turn, said: str) -> list[str]:
    """Option keys or a word. A digit is always a key of the keypad, and a word before a label."""
    heard = terms(said)
    keys = {str(option.digit): option.key for option in turn.options} | KEYPAD
    if pressed := keys.get(" ".join(heard) or said.strip()):
        return [pressed]
    if heard in _WORDS:
        return [_WORDS[heard]]
    return [option.key for option in turn.options if heard and terms(option.label) == heard]


def meanings(turn: Turn, said: str) -> list[str]:
    """More than one means that the reply is ambiguous. Nothing binding is ever guessed."""
    if exact := exact_meanings(turn, said):
        return exact
    heard = terms(said)
    if not heard or (len(heard[0]) == 1 and heard[0].isdigit() and len(heard) == 1):
        return []
    labels = {option.key: terms(option.label) for option in turn.options if not option.binding}
    if partial := [key for key, label in labels.items() if {*heard} <= {*label}]:
        return partial
    if len(heard) == 1 and heard[0] in NUMBER_WORDS:
        return exact_meanings(turn, str(NUMBER_WORDS.index(heard[0])))
    return [key for key, label in labels.items() if all(_resembles(w, label) for w in heard)]


def _resembles(word: str, label: tuple[str, ...]) -> bool:
    """A slip of the finger is forgiven in a word, but not in a number."""
    return word in label or (word.isalpha() and bool(get_close_matches(word, label, 1, 0.8)))
