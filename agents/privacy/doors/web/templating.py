"""The templates, and the static files that they refer to."""

import hashlib
from functools import cache
from pathlib import Path

import jinja2

from agents.privacy import wording
from agents.privacy.doors.chat import sentence
from agents.privacy.doors.web import formats

STATIC = Path(__file__).with_name("static")


@cache
def static(name: str) -> str:
    """The address changes with the content, so a browser may keep the file for good."""
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:8]}"


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(static=static)
TEMPLATES.filters.update(sentence=sentence, counted=wording.counted, **formats.FILTERS)
