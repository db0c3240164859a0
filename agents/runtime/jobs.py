"""Whose requests a task sends. Tasks that it starts inherit this, and so take the same route."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar

from aiohttp import ClientSession

from behaviours.errors import Failed


class PrivateJob:
    """One search at one shop, one check or one picture, on connections of its own."""

    def __init__(self) -> None:
        self._session: ClientSession | None = None
        self._over = False

    def session(self, opened: Callable[[], ClientSession]) -> ClientSession:
        if self._over:
            raise Failed("timeout", "the job that wanted this page is over")
        self._session = self._session or opened()
        return self._session

    async def end(self) -> None:
        self._over = True
        if self._session:
            await self._session.close()


PRIVATE_JOB: ContextVar[PrivateJob | None] = ContextVar("private_job", default=None)
# The address of the page that a redirect, a script or a picture is fetched for.
FOR_PAGE = ContextVar("for_page", default="")


@asynccontextmanager
async def job(*, private: bool) -> AsyncIterator[None]:
    own = PrivateJob() if private else None
    before = PRIVATE_JOB.set(own)
    try:
        yield
    finally:
        PRIVATE_JOB.reset(before)
        if own:
            await own.end()
