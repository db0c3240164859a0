"""The API's two routes whose bodies are files and not JSON."""

from typing import TYPE_CHECKING

from aiohttp import web

from agents.privacy.actions import transfer
from agents.privacy.actions.declaration import Caller
from agents.privacy.doors import http
from agents.privacy.transfer.importer import MAX_BYTES

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent


def mount(app: web.Application, agent: "PrivacyAgent") -> None:
    def caller(request: web.Request) -> Caller:
        if (user := http.bearer(agent, request)) is None:
            raise web.HTTPUnauthorized(text="send the token as: Authorization: Bearer TOKEN")
        return Caller(agent, user, user.persona, "api")

    async def upload(request: web.Request) -> web.Response:
        sender = caller(request)
        if (request.content_length or 0) > MAX_BYTES:
            raise web.HTTPRequestEntityTooLarge(MAX_BYTES, request.content_length or 0)
        given = {**request.query, "content": await request.clone(client_max_size=MAX_BYTES).read()}
        return web.json_response((await transfer.start_import.run(sender, given)).data)

    async def download(request: web.Request) -> web.Response:
        given = {**request.query, **request.match_info}
        file = (await transfer.export.run(caller(request), given)).data
        headers = {"Content-Disposition": f'attachment; filename="{file["name"]}"'}
        return web.Response(text=file["text"], content_type=file["media_type"], headers=headers)

    app.router.add_post("/api/import/file", upload)
    app.router.add_get("/api/export/{name}", download)
