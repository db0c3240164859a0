"""Tells a door how its search is going."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any

from behaviours.sourcing import Delivery, Listener
from ontology.progress import Progress
from ontology.shopping import Results

OFFERS_SHOWN = 4


async def progress(
    search: Callable[[Listener], Coroutine[Any, Any, Results]],
) -> AsyncGenerator[Progress, None]:
    news: asyncio.Queue[Delivery | None] = asyncio.Queue()
    searching = asyncio.create_task(search(news.put_nowait))
    searching.add_done_callback(lambda _: news.put_nowait(None))
    try:
        while delivery := await news.get():
            yield Progress(shop=delivery.report, offers=delivery.offers[:OFFERS_SHOWN])
        yield Progress(results=await searching)
        await asyncio.Event().wait()  # in this protocol, it is the subscriber who says goodbye
    finally:
        searching.cancel()
