"""Tests a module for `shopfolk check`, with no society."""

from pathlib import Path

from agents.society.errors import CannotStart
from agents.society.lone_fetcher import lone_fetcher
from agents.society.saved_pages import saved_page
from agents.vendor.discovery.checking import check_by_search, check_on_page, first_request
from agents.vendor.modules.loader import load
from agents.vendor.modules.source import BadModule
from agents.vendor.reading.page import Unreadable
from behaviours.errors import Refused
from ontology.discovery import ModuleTrial


def check_module(
    source: bytes, words: str | None, saved: Path | None, url: str | None, data: Path
) -> ModuleTrial:
    try:
        module = load(source)
    except BadModule as fault:
        return ModuleTrial(fault=str(fault))
    if saved is None:
        with lone_fetcher(data) as (fetcher, run):
            trial: ModuleTrial = run(check_by_search(fetcher, module, words))
            return trial
    try:
        page = saved_page(saved, url or first_request(module, words or "").url)
    except (Unreadable, Refused) as error:
        raise CannotStart(f"{saved}: {error}") from None
    return check_on_page(module, page, words)
