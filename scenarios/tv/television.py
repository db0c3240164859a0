"""What each key of the paper's remote control (its Table 1) does to the picture."""

import tomllib
from pathlib import Path
from typing import NamedTuple

_BROADCAST = tomllib.loads(Path(__file__).with_name("broadcast.toml").read_text("utf-8"))
CHANNELS, TELETEXT = _BROADCAST["channels"], _BROADCAST["teletext"]
SLOTS = ("Now", "Next", "Later")
SERVICES = {"T": "teletext", "N": "guide", "I": "shop"}
COLOURS = "ZXCV"
NAMES = {
    **{str(number % 10): CHANNELS[number - 1]["name"] for number in range(1, 11)},
    "T": "Teletext",
    "N": "Guide",
    "I": "Shop",
    "Q": "OK",
    "B": "Back",
    "U": "Up",
    "D": "Down",
    "L": "Left",
    "R": "Right",
    **dict(zip(COLOURS, ("Red", "Green", "Yellow", "Blue"), strict=True)),
}


class View(NamedTuple):
    channel: int = 0
    service: str = "picture"
    row: int = 0
    column: int = 0
    reading: bool = False  # a teletext page, and not the index

    @property
    def place(self) -> str:
        """Teletext is the same on every channel."""
        return " ".join(map(str, self[1:] if self.service == "teletext" else self))


def press(view: View, key: str) -> View:
    if key.isdigit():
        return View((int(key) - 1) % 10)
    if key in SERVICES:
        service = "picture" if view.service == SERVICES[key] else SERVICES[key]
        return View(view.channel, service, view.channel if service == "guide" else 0)
    if key == "B":
        return view._replace(reading=False, column=0) if view.reading else View(view.channel)
    down, right = (key == "D") - (key == "U"), (key == "R") - (key == "L")
    match view.service:
        case "guide" if key == "Q":
            return View(view.row)
        case "guide":
            row, column = (view.row + down) % len(CHANNELS), (view.column + right) % len(SLOTS)
            return view._replace(row=row, column=column)
        case "teletext" if key in COLOURS:
            return View(view.channel, "teletext", COLOURS.index(key), reading=True)
        case "teletext":
            row = (view.row + down) % len(TELETEXT)
            column = (view.column + right) % len(TELETEXT[row]["pages"]) if view.reading else 0
            return view._replace(row=row, column=column, reading=view.reading or key == "Q")
    return View((view.channel - down) % len(CHANNELS))
