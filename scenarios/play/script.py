"""Reads a scenario file into steps, so that a wrong line is named before anything runs."""

import re
import textwrap
import tomllib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).parents[1] / "scripts"
MAX_SCRIPT_BYTES = 10**6
Perform = Callable[..., Awaitable[None]]


class BadScript(Exception):
    pass


@dataclass(frozen=True)
class Phrase:
    pattern: re.Pattern[str]
    example: str
    perform: Perform


@dataclass(frozen=True)
class Step:
    number: int
    line: str
    perform: Perform
    arguments: tuple[str, ...]


@dataclass
class Script:
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)


PHRASES: list[Phrase] = []


def phrase(pattern: str, example: str) -> Callable[[Perform], Perform]:
    """Declares a kind of line. Its function gets the stage and the pattern's groups."""

    def declare(perform: Perform) -> Perform:
        PHRASES.append(Phrase(re.compile(pattern, re.IGNORECASE | re.DOTALL), example, perform))
        return perform

    return declare


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SCRIPTS.glob("*.scenario"))}


def summary(path: Path) -> str:
    return path.read_text("utf-8").partition("\n")[0].removeprefix("#").strip()


def read_script(path: Path) -> Script:
    try:
        if path.stat().st_size > MAX_SCRIPT_BYTES:
            raise BadScript(f"{path} is larger than {MAX_SCRIPT_BYTES // 10**6} MB")
        return parse(path.read_text("utf-8-sig"))
    except OSError as error:
        raise BadScript(f'{path}: {error.strerror}; "scenario list" gives the names') from None
    except UnicodeDecodeError:
        raise BadScript(f"{path} is not text in UTF-8") from None


def parse(source: str) -> Script:
    script = Script()
    for number, line in _statements(source):
        if seed := re.fullmatch(r"seed\s+(\d{1,18})", line, re.IGNORECASE):
            script.seed = int(seed[1])
        elif line.lower().startswith("settings:"):
            try:
                table = tomllib.loads(line[len("settings:") :].strip())
            except tomllib.TOMLDecodeError as error:
                raise BadScript(f"line {number}: the settings are not TOML: {error}") from None
            script.settings = merged(script.settings, table)
        else:
            script.steps.append(_step(number, line))
    if not script.steps:
        raise BadScript("the scenario has no steps")
    return script


def merged(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    """Settings on top of others, key by key."""
    return base | {
        key: merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in top.items()
    }


def _statements(source: str) -> list[tuple[int, str]]:
    """Each line with its number. One that ends in a colon takes the indented lines below it."""
    statements: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(textwrap.dedent(source).splitlines(), 1):
        if statements and statements[-1][1].endswith(":") and not line[:1].strip():
            statements[-1][2].append(line)
        elif line.strip() and not line.lstrip().startswith("#"):
            statements.append((number, _tidied(line), []))
    return [
        (number, (head + "\n" + textwrap.dedent("\n".join(block))).strip())
        for number, head, block in statements
    ]


def _tidied(line: str) -> str:
    """With single spaces, except within a pattern or a quotation."""
    return re.sub(r'(?<=\s)(/.+/|".+")|\s+', lambda match: match[1] or " ", line.strip())


def _step(number: int, line: str) -> Step:
    for known in PHRASES:
        if match := known.pattern.fullmatch(line):
            return Step(number, line, known.perform, match.groups(""))
    examples = "\n".join(f"  {known.example}" for known in PHRASES)
    raise BadScript(f"line {number}: cannot read {line[:80]!r}. A step is like one of:\n{examples}")
