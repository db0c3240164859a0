"""From a price on a page to the person: real watches, and real chat, mail and webhooks."""

import asyncio
import email
import email.policy
from datetime import timedelta

import pytest
from aiosmtpd.smtp import SMTP

from agents.society.launcher import Society
from agents.society.settings import load_settings
from scenarios.benchmarks import kills
from scenarios.person import Person
from scenarios.process import api_session
from scenarios.receivers import webhook
from tests.society.support import get, heard, post, until
from tests.society.test_watching import check, kinds, open_shelf, watch

embedded = pytest.mark.embedded


@pytest.fixture
async def shelf():
    async with open_shelf() as shelf:
        yield shelf


@pytest.fixture
async def hook():
    async with webhook() as hook:
        yield hook


async def drop(api, shelf, name, **terms):
    """Watches a product and lowers its price. Returns the message that this should give."""
    url = shelf.stock(name, "99.99")
    await watch(api, url, **terms)
    await check(api)
    shelf.stock(name, "79.99")
    await check(api)
    shop = shelf.url.removeprefix("http://")
    return (
        f"Price drop: Kettle {name}\n79.99 USD at {shop}, was 99.99 USD\n"
        f"20% under its recent high\n{url}"
    )


async def say(api, line, status=200):
    answer = await post(api, "/api/commands", status, text=line)
    return answer.get("text") or answer["error"]


async def test_chat_is_held_until_the_person_is_online(society, api, shelf):
    message = await drop(api, shelf, "one")
    await society.settle()
    assert await say(api, "channels") == "1. Chat · 1 alert waiting for you to be online in chat"
    async with Person(society.access["xmpp"]) as owner:
        owner.link.write(b'<presence type="subscribed" to="privacy@localhost"/>')
        assert (await heard(owner.news, "Kettle one")).text == message
        await society.settle()
    await until(society.agents["privacy"].delivery.lanes()[0].outlet.closed)
    message = await drop(api, shelf, "two")
    async with Person(society.access["xmpp"]) as owner:
        assert (await heard(owner.news, "Kettle two")).text == message
        await society.settle()
        owner.link.write(b'<presence type="unsubscribed" to="privacy@localhost"/>')
    assert await say(api, "channels") == "1. Chat · up to date"


@embedded
@pytest.mark.parametrize("form", ["", "&format=html"])
async def test_mail_arrives_with_a_title_as_text(society, api, shelf, form):
    mails = asyncio.Queue()

    class Inbox:
        async def handle_DATA(self, server, session, envelope):  # noqa: N802
            mails.put_nowait(
                email.message_from_bytes(envelope.content, policy=email.policy.default)
            )
            return "250 OK"

    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(Inbox(), hostname="mail"), "127.0.0.1")
    port = server.sockets[0].getsockname()[1]
    url = f"mailto://127.0.0.1:{port}?from=me@home.example&to=me@home.example{form}"
    await post(api, "/api/channels", url=url)
    await drop(api, shelf, "one", title="Mühle <b>4K@60</b>\r\nBcc: x@shop.example")
    mail = await mails.get()
    await society.settle()
    server.close()
    assert mail["Bcc"] is None
    assert mail["Subject"].startswith("Price drop: Mühle")
    body = mail.get_body().get_content()
    assert "79.99" in body
    assert ("&lt;b&gt;4K@60&lt;/b&gt;" if form else "Mühle <b>4K@60</b>") in body


@embedded
async def test_a_failed_push_is_retried_within_a_minute_though_its_watch_is_gone(
    society, api, shelf, hook
):
    await post(api, "/api/channels", url=hook.url)
    hook.status = 503
    message = await drop(api, shelf, "one")
    await society.settle()
    assert "127.0.0.1 answered 503" in await say(api, "channels")
    assert "answered 503" in await say(api, "test channel 2", 503)
    await say(api, "unwatch 1")
    hook.status = 200
    society.clock.advance(timedelta(seconds=59))
    await society.settle()
    assert hook.taken.get_nowait()["message"] == message
    assert hook.taken.empty()
    assert "took the test" in await say(api, "test channel 2")


@embedded
async def test_a_failed_push_is_retried_at_once_after_a_restart(folder, clock, shelf, hook):
    settings = load_settings(folder.settings)
    hook.status = 500
    async with Society(folder, settings, clock=clock) as first, api_session(first.access) as api:
        await post(api, "/api/channels", url=hook.url)
        message = await drop(api, shelf, "one")
        await first.settle()
        clock.advance(timedelta(days=1))  # the next retry is now a quarter of an hour away
        await first.settle()
    assert hook.attempts >= 2
    hook.status = 200
    async with Society(folder, settings, clock=clock) as second, api_session(second.access) as api:
        await second.settle()
        assert hook.taken.get_nowait()["message"] == message
        assert kinds((await get(api, "/api/alerts"))["items"]) == ["price_drop"]


@pytest.mark.timeout(300)  # it starts a society five times
async def test_no_alert_is_lost_or_listed_twice_across_sigkill():
    outcome = await kills.endure(["fetched", "pushing", "refused"], seed=1)
    assert outcome.listed == [1] * 9
    assert min(outcome.pushed) >= 1
