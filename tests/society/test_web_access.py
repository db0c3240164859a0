import re
from datetime import timedelta

import aiohttp
import pytest
from yarl import URL

from agents.society.launcher import Society
from agents.society.settings import load_settings
from scenarios.process import write_settings
from tests.society.household import member
from tests.society.support import post

pytestmark = pytest.mark.embedded


def visitor(society, **options):
    jar = aiohttp.CookieJar(unsafe=True)
    headers = {"Accept": "text/html"}
    return aiohttp.ClientSession(society.access["web"], cookie_jar=jar, headers=headers, **options)


@pytest.fixture
async def web(folder, society):
    async with visitor(society) as session:
        yield session


async def log_in(web, society):
    response = await web.post("/login", data={"token": society.access["token"]})
    assert response.url.path == "/"
    return re.search(r'name="csrf" value="(\w+)"', await response.text())[1]


async def test_a_stranger_logs_in_and_reaches_the_page_asked_for(web, society):
    login = (await web.get("/society")).url
    assert login.path == "/login"
    response = await web.post(login.relative(), data={"token": society.access["token"]})
    assert (response.status, response.url.path) == (200, "/society")


@pytest.mark.parametrize("onward", ["//shop.example", "https://shop.example", "/\\shop.example"])
async def test_a_login_leads_to_no_other_site(web, society, onward):
    form = {"token": society.access["token"]}
    response = await web.post("/login", params={"next": onward}, data=form, allow_redirects=False)
    assert response.headers["Location"] == "/"


async def new_link(api):
    return URL((await post(api, "/api/login-links"))["url"]).path


async def test_a_link_works_once_within_an_hour(web, api, clock):
    link, late = await new_link(api), await new_link(api)
    assert (await web.get(link[:-1] + "x")).status == 401
    for _preview in range(2):
        assert (await web.get(link)).status == 200
        assert not web.cookie_jar
    assert (await web.post(link)).url.path == "/"
    web.cookie_jar.clear()
    for again in (web.get, web.post):
        assert "was used" in await (await again(link)).text()
    clock.advance(timedelta(minutes=61))
    assert (await web.post(late)).status == 401


async def test_a_link_is_no_cookie_and_is_spent_by_one_who_is_logged_in(web, api, society):
    link = await new_link(api)
    as_cookie = {"shopfolk": link.rpartition("/")[2]}
    assert (await web.get("/", cookies=as_cookie)).url.path == "/login"
    await log_in(web, society)
    assert "logged in already" in await (await web.get(link)).text()
    web.cookie_jar.clear()
    assert (await web.get(link)).status == 401


async def test_guessing_is_cut_short_for_that_client_only(web, society, clock):
    statuses = [(await web.post("/login", data={"token": "guess"})).status for _ in range(11)]
    assert statuses == [401] * 10 + [429]
    form = {"token": society.access["token"]}
    assert (await web.post("/login", data=form)).status == 429
    assert (await web.post("/login", data=form, headers={"X-Forwarded-For": "192.0.2.7"})).ok
    clock.advance(timedelta(minutes=5))
    assert (await web.post("/login", data=form)).ok


async def test_a_form_needs_its_csrf_token_and_our_own_site(web, society):
    csrf = await log_in(web, society)
    assert (await web.post("/logout")).status == 403
    assert (await web.post("/logout", data={"csrf": "é"})).status == 403
    foreign = {"Sec-Fetch-Site": "same-site"}
    assert (await web.post("/logout", data={"csrf": csrf}, headers=foreign)).status == 403
    assert (await web.get("/api/shops")).status == 401  # the API takes no cookie


async def test_logging_out_ends_the_session_even_for_a_copy_of_the_cookie(web, society):
    csrf = await log_in(web, society)
    copy = {cookie.key: cookie.value for cookie in web.cookie_jar}
    await web.post("/logout", data={"csrf": csrf})
    assert (await web.get("/", cookies=copy)).url.path == "/login"


async def test_a_session_survives_a_restart(folder):
    settings = load_settings(folder.settings)
    async with Society(folder, settings) as society, visitor(society) as web:
        await log_in(web, society)
        cookies = {cookie.key: cookie.value for cookie in web.cookie_jar}
    async with Society(folder, settings) as society, visitor(society, cookies=cookies) as web:
        assert (await web.get("/")).url.path == "/"


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("rebound.example", 421), ("localhost:x", 421)],
)
async def test_only_our_own_names_are_answered(api, host, status):
    for path in ("/", "/api/shops"):
        assert (await api.get(path, headers={"Host": host})).status == status


async def test_every_answer_carries_the_policy(web):
    for path in ("/login", "/nowhere", "/api/shops", "/static/shopfolk.css"):
        headers = (await web.get(path)).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert headers["Referrer-Policy"] == "no-referrer"


async def test_a_large_form_is_refused(web):
    assert (await web.post("/login", data={"token": "x" * 20_000})).status == 413


async def test_behind_tls_the_cookie_is_secure(web, society):
    form, proxy = {"token": society.access["token"]}, {"X-Forwarded-Proto": "https"}
    response = await web.post("/login", data=form, headers=proxy, allow_redirects=False)
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(response.headers["Set-Cookie"].split("; "))


async def test_a_proxy_s_name_is_answered_once_it_is_listed(folder):
    write_settings(folder.path, web={"port": 0, "urls": ["https://shop.home.example"]})
    async with Society(folder, load_settings(folder.settings)) as society, visitor(society) as web:
        form, proxy = {"token": society.access["token"]}, {"Host": "shop.home.example"}
        response = await web.post("/login", data=form, headers=proxy, allow_redirects=False)
        assert (response.status, response.headers["Location"]) == (303, "/")
        assert "Secure" in response.headers["Set-Cookie"]


async def test_a_session_runs_out(web, society, clock):
    await log_in(web, society)
    clock.advance(timedelta(days=31))
    assert (await web.get("/")).url.path == "/login"


async def test_a_notice_for_a_bearer_is_shown_to_nobody_else(web, api):
    await post(api, "/api/tokens", name="zebu")
    async with member(api, "ann") as ann:
        form = {"do": "revoke_token", "name": "zebu"}
        assert (await api.post("/account", data=form, allow_redirects=False)).status == 303
        for other, path in ((web, "/login"), (ann.api, "/account")):
            assert "zebu" not in await (await other.get(path)).text()
    assert 'class="notice"' in await (await api.get("/account")).text()
