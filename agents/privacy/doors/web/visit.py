"""One request, as a page sees it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

from aiohttp import web
from multidict import MultiDict

from agents.privacy import store
from agents.privacy.actions.declaration import Action, Caller
from agents.privacy.doors.web import tickets
from agents.privacy.doors.web.templating import TEMPLATES
from agents.privacy.results import Result
from agents.runtime.context import OWNER

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent
    from agents.privacy.doors.web.site import Site

MOST_SHOWN = 1000


def local_path(given: str) -> str | None:
    """Only if it cannot lead to another site."""
    return given if re.fullmatch(r"(/|(/[\w.%~-]+)+)(\?[!-~]*)?", given, re.ASCII) else None


@dataclass(frozen=True)
class Notice:
    """Shown once, on the next page. `undo` is the path of a form, and `fields` what it sends."""

    text: str
    undo: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    link: str | None = None


@dataclass
class Visit:
    site: "Site"
    request: web.Request
    user: store.User | None = None
    session: str = ""
    form: MultiDict[str] = field(default_factory=MultiDict)
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def agent(self) -> "PrivacyAgent":
        return self.site.agent

    @property
    def now(self) -> datetime:
        return self.agent.clock.now()

    @property
    def caller(self) -> Caller:
        assert self.user, "a page for anyone has no caller"
        return Caller(self.agent, self.user, self.user.persona, "web")

    @property
    def is_owner(self) -> bool:
        return self.user is not None and self.user.name == OWNER

    @property
    def csrf(self) -> str:
        return tickets.signature(self.session, "csrf")

    @property
    def scripted(self) -> bool:
        """Whether our own script sent the request, and will show the answer itself."""
        return "X-Shopfolk" in self.request.headers

    @property
    def origin(self) -> str:
        """Where the browser believes that we are, which behind a proxy is not where we listen."""
        host = self.request.url.host
        public = next((url for url in self.site.urls if url.host == host), None)
        if public:
            return str(public.origin())
        secure = self.request.headers.get("X-Forwarded-Proto") == "https"
        return f"{'https' if secure else 'http'}://{self.request.host}"

    def shown(self, at_first: int) -> int:
        """How many rows of a long list were asked for."""
        wanted = self.request.query.get("shown", "")[:4]
        return min(int(wanted) or 1, MOST_SHOWN) if wanted.isdecimal() else at_first

    def filled(self, *names: str) -> dict[str, str]:
        """These fields of the form, less those left empty."""
        return {name: value for name in names if (value := self.form.get(name, "").strip())}

    def edited(self, *names: str) -> dict[str, str | None]:
        """Those of these fields that the form has. One left empty clears its setting."""
        return {name: self.form[name].strip() or None for name in names if name in self.form}

    async def run(self, action: Action[Any], /, **given: object) -> Result:
        return await action.run(self.caller, given)

    async def data(self, action: Action[Any], /, **given: object) -> Mapping[str, Any]:
        """What the API would answer. The blocks are worded for chat, so pages start from this."""
        return (await self.run(action, **given)).data

    def markup(self, template: str, /, **values: object) -> str:
        return TEMPLATES.get_template(template).render(values, visit=self, now=self.now)

    def render(self, template: str, /, status: int = 200, **values: object) -> web.Response:
        body = self.markup(template, **values).encode(errors="replace")
        return web.Response(body=body, status=status, content_type="text/html", charset="utf-8")

    def redirect(self, path: str, notice: Notice | str | None = None) -> web.Response:
        if notice and self._reader:
            self.site.notices[self._reader] = Notice(notice) if isinstance(notice, str) else notice
        return web.Response(status=204 if self.scripted else 303, headers={"Location": path})

    def back(self, notice: Notice | str | None = None, otherwise: str = "/") -> web.Response:
        """To the page that sent the form, which says so itself since there is no referrer."""
        return self.redirect(local_path(self.form.get("back", "")) or otherwise, notice)

    def take_notice(self) -> Notice | None:
        return self.site.notices.pop(self._reader, None) if self._reader else None

    @property
    def _reader(self) -> str | None:
        """Whose notices these are. A bearer has no session, and a stranger has no notices."""
        return self.session or (self.user.token_digest if self.user else None)
