"""Each module here lists its pages in `PAGES`."""

from importlib import import_module
from pkgutil import iter_modules

from agents.privacy.doors.web.page import Page


def all_pages() -> list[Page]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return [page for module in modules for page in module.PAGES]
