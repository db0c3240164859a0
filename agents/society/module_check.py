"""Tests a module for `shopfolk check`, with no society."""

from pathlib import Path

from agents.society.errors import CannotStart
from agents.society.lone_fetcher import lone_fetcher
from agents.society.saved_pages import saved_page
from agents.vendor.discovery.checking import check_by_search, check_on_page
from agents.vendor.modules.source import BadModule
from agents.vendor.modules.workers import load_safely
from agents.vendor.reading.page import Unreadable
from behaviours.clock import Clock
from behaviours.errors import Refused
from ontology.discovery import ModuleTrial


def check_module(
    source: bytes, words: str | None, saved: Path | None, url: str | None, data: Path
) -> ModuleTrial:
    with lone_fetcher(data) as (fetcher, loop):
        try:
            module = loop.run(load_safely(source))
        except BadModule as fault:
            return ModuleTrial(fault=str(fault))
        if saved is None:
            return loop.run(check_by_search(module, words, fetcher, Clock(), data))
        try:
            page = saved_page(saved, url or module.form.action)
        except (Unreadable, Refused) as error:
            raise CannotStart(f"{saved}: {error}") from None
        return loop.run(check_on_page(module, page, words))
