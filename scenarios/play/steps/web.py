"""The owner in the web app, with a browser that runs no scripts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import aiohttp
from lxml import html
from yarl import URL

from agents.privacy.doors.web.guards import COOKIE
from scenarios.play.script import BadScript, phrase
from scenarios.play.stage import Stage, Unmet

LINES_SHOWN = 8
_BLOCKS = ("h1", "h2", "h3", "p", "li", "div", "label", "button", "summary", "option", "tr")


@dataclass
class _Tab:
    session: str
    page: html.HtmlElement


_tabs: WeakKeyDictionary[Stage, _Tab] = WeakKeyDictionary()


@phrase(r"owner visits (/[\w/.?=&-]*)", "owner visits /watches")
async def visit(stage: Stage, path: str) -> None:
    stage.show(f"\n[owner visits {path}]")
    await _load(stage, "GET", path)


@phrase(r'owner types ["“](.*)["”] into (\w+)', 'owner types "coffee" into query')
async def type_into(stage: Stage, text: str, name: str) -> None:
    if not (fields := _page(stage).xpath("//input[@name=$n and not(@type='hidden')]", n=name)):
        raise Unmet("the page has no such field")
    stage.show(f"\n[owner types {text}]")
    fields[0].value = stage.with_real_addresses(text)


@phrase(r'owner presses ["“](.+)["”]', 'owner presses "Search"')
async def press(stage: Stage, label: str) -> None:
    named = _page(stage).xpath("//form//button[normalize-space()=$label]", label=label)
    if not named:
        raise Unmet("the page has no such button")
    button, form = named[0], next(named[0].iterancestors("form"))
    fields = form.form_values()
    if button.get("name"):
        fields.append((button.get("name"), button.get("value")))
    stage.show(f"\n[owner presses {label}]")
    await _load(stage, "POST", button.get("formaction", form.action), aiohttp.FormData(fields))


def _page(stage: Stage) -> html.HtmlElement:
    if stage not in _tabs:
        raise BadScript("the owner must visit a page first")
    return _tabs[stage].page


@asynccontextmanager
async def _browser(stage: Stage) -> AsyncIterator[aiohttp.ClientSession]:
    jar = aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(stage.society.access["web"], cookie_jar=jar) as browser:
        if stage in _tabs:
            jar.update_cookies({COOKIE: _tabs[stage].session})
        else:
            link = (await stage.owner.ask("login", "privacy")).split()[0]
            await browser.post(URL(link).path, raise_for_status=True)
        yield browser


async def _load(stage: Stage, method: str, path: str, form: aiohttp.FormData | None = None) -> None:
    async with _browser(stage) as browser, browser.request(method, path, data=form) as response:
        markup = await response.text()
        [cookie] = browser.cookie_jar
    _tabs[stage] = _Tab(cookie.value, html.fromstring(markup))
    lines = _lines(markup)
    stage.heard[:] = lines
    stage.show("page> " + "\n  ".join(lines[:LINES_SHOWN] + ["…"] * (len(lines) > LINES_SHOWN)))
    await stage.settle()


def _lines(markup: str) -> list[str]:
    """Any notice first, and then the page's own text."""
    page = html.fromstring(" ".join(markup.split()))
    for unseen in page.xpath("//template | //svg | //details[@id='filters']"):
        unseen.drop_tree()
    for block in page.iter(*_BLOCKS):
        block.tail = "\n" + (block.tail or "")
    text = "\n".join(page.get_element_by_id(part).text_content() for part in ("notices", "main"))
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]
