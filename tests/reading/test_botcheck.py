import pytest

from agents.vendor.reading.botcheck import is_bot_check
from scenarios.benchmarks.product_pages import load
from tests.reading.product_pages import BUY, page, raw
from tests.shared import DATA, shared

CAPTCHA = '<script src="https://captcha.example/api.js"></script><div class="g-recaptcha"></div>'


@pytest.mark.parametrize(
    "html",
    [
        "<title>Just a moment...</title><script>window._cf_chl_opt={}</script>",
        "<title>One moment</title>Checking your browser. This takes up to 5 seconds.",
        "<h4>Enter the characters you see below</h4><form action=/errors/validateCaptcha></form>",
        "<h1>Robot or human?</h1><div id=px-captcha></div>",
        "<script src=https://ct.captcha-delivery.com/c.js></script>",
        "<iframe src='/_Incapsula_Resource?CWUDNSAI=1'></iframe>",
        "<title>Pardon Our Interruption</title>",
        "<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>",
        CAPTCHA,
    ],
)
def test_challenges(html):
    assert is_bot_check(raw(html))


@pytest.mark.parametrize(
    "real",
    [
        page(f"<p>$45.00</p>{BUY}{CAPTCHA}"),
        page(f"<p>450 kr</p><button>Köp</button>{CAPTCHA}", lang="sv"),
        page(f"<p>Sold out</p>{CAPTCHA}"),
        page(f"<p>$12.00</p>{BUY}", name="Are You a Robot? The board game"),
        page(f"<input type=password>Confirm you are human{CAPTCHA}", name="Sign in"),
        raw("<div id=app></div><script src=/_Incapsula_Resource?SWJIYLWA=1></script>"),
        raw("<h1>404 Not Found</h1>"),
        raw(""),
    ],
)
def test_other_pages(real):
    assert not is_bot_check(real)


def test_no_real_product_page_is_a_bot_check():
    shared("pages/product")
    assert not any(is_bot_check(example.page) for example in load(DATA))
