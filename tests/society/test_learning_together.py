"""Personae, and learning together. Other users' personae speak through the privacy agent's link."""

import asyncio
from datetime import timedelta
from functools import partial

import pytest

from agents.privacy import store
from agents.runtime import stanzas
from behaviours.request import request
from ontology.shopping import Feedback, Noted, Results, Search
from ontology.sourcing import Wish
from ontology.taste import Profile, ResetProfile, Share
from tests.society.support import get, post
from tests.society.test_taste import order, say, weights

pytestmark = pytest.mark.embedded


@pytest.fixture
async def fans(demo):
    """The personae of five other users."""
    run = demo.agents["privacy"].database.run
    names = [f"fan{number}" for number in range(5)]
    for name in names:
        await run(store.enrol, name, f"{name}@localhost", name)
    return [await run(store.persona_named, name, "default") for name in names]


async def tell(demo, content, answer=Profile):
    answered = await request(demo.agents["privacy"].board, "learning", content, answer)
    await demo.settle()
    return answered


async def buy_quietfox(demo, persona):
    wish = Wish(words="headphones", kind="store")
    results = await tell(demo, Search(persona=persona, wish=wish), Results)
    quietfox = (hit for hit in results.hits if "Quietfox" in hit.offer.title)
    hit = min(quietfox, key=lambda hit: hit.offer.url)
    await tell(
        demo, Feedback(persona=persona, search=results.id, hits=[hit.id], action="buy"), Noted
    )
    return hit.offer.url


@pytest.fixture
async def favourite(demo, fans):
    """Five personae have bought it, and four of them share."""
    (url,) = {await buy_quietfox(demo, persona) for persona in fans}
    for persona in fans[:4]:
        await tell(demo, Share(persona=persona, on=True))
    return url


@pytest.mark.parametrize("leaving", [partial(Share, on=False), ResetProfile], ids=["off", "reset"])
async def test_the_prior_needs_consent_and_five_contributors(demo, api, fans, favourite, leaving):
    alone = await order(api, "headphones")
    await say(api, "share on")
    await demo.settle()
    assert await order(api, "headphones") == alone
    await tell(demo, Share(persona=fans[4], on=True))
    assert (await weights(api))["likes the brand quietfox"] > 0
    assert (await order(api, "headphones")).index(favourite) < alone.index(favourite)
    await say(api, "persona new other")
    assert await order(api, "headphones") == alone
    await say(api, "persona default")
    await request(demo.agents["privacy"].board, "learning", leaving(persona=fans[0]), Profile)
    assert await weights(api) == {}
    await demo.settle()
    assert await order(api, "headphones") == alone


async def test_the_prior_is_refitted_unasked(demo, api, fans, clock):
    await say(api, "share on")
    for persona in fans:
        await tell(demo, Share(persona=persona, on=True))
    for persona in fans:
        await buy_quietfox(demo, persona)
    assert await weights(api) == {}
    clock.advance(timedelta(hours=1))
    await demo.settle()
    assert "likes the brand quietfox" in await weights(api)


async def test_suggestions(demo, api, fans, favourite):
    assert "share on" in await say(api, "suggestions", 409)
    await say(api, "share on")
    await say(api, "like brand quietfox")
    assert "No suggestions" in await say(api, "suggestions")
    await tell(demo, Share(persona=fans[4], on=True))
    assert favourite in await say(api, "suggestions")
    assert f'href="{favourite}"' in await (await api.get("/you")).text()
    await say(api, "block quietfox")
    assert (await get(api, "/api/suggestions"))["items"] == []
    await say(api, "unblock quietfox")
    await tell(demo, Share(persona=fans[1], on=False))
    assert "No suggestions" in await say(api, "suggestions")


async def test_one_persona_of_a_user_shares_and_the_other_is_never_named(society, api, messages):
    await post(api, "/api/personae", name="Work")
    await say(api, "share on")
    await post(api, "/api/profile/sharing", 409, on=True, persona="work")
    assert [m.content.on for m in messages if isinstance(m.content, Share)] == [True]
    await post(api, "/api/profile/sharing", on=False, persona="work")
    await post(api, "/api/profile/sharing", 409, on=True, persona="work")
    await asyncio.gather(*(say(api, f"share {word}") for word in ("off", "on", "off", "on")))
    listed = (await get(api, "/api/personae"))["items"][0]
    assert listed["sharing"] >= (await get(api, "/api/profile"))["sharing"]
    await say(api, "share off")
    assert (await post(api, "/api/profile/sharing", on=True, persona="work"))["sharing"]
    ids = {m.content.persona.encode() for m in messages if isinstance(m.content, Share)}
    assert len(ids) == 2
    assert all(sum(id_ in stanzas.encode(m) for id_ in ids) < 2 for m in messages)


async def test_personae_in_chat(society, owner):
    for line, answer in [
        ("persona new Gifts for Mum", 'shop as "gifts for mum"'),
        ("persona new gifts for mum", "already have"),
        ("personae", "default\ngifts for mum · current"),
        ("persona work", "no persona named"),
        ("persona new", "up to 40"),
        ("persona new new york", "cannot start"),
        ("Persona Default", 'shop as "default"'),
        ("personas", "default · current"),
    ]:
        assert answer in await owner.ask(line)
