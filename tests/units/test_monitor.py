from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.monitor.history import appraise
from agents.monitor.rules import Standing, judge
from agents.monitor.schedule import claim, next_check
from ontology.offers import Offer
from ontology.watching import PricePoint, Terms

NOW = datetime(2027, 3, 1, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def told(steps, **terms):
    standing = Standing()
    for price, currency in steps:
        offer = Offer(title="a", url="http://shop.example/", price=price, currency=currency)
        standing, news = judge(standing, offer, Terms(**terms), NOW, lambda: 0)
        yield news and news.kind


@given(st.lists(st.integers(60, 100)))
def test_nothing_alerts_above_the_target_or_twice_for_one_price(prices):
    news = list(told([(price, "USD") for price in prices for _ in range(2)], below=80))
    assert not any(news[1::2])
    assert all(price <= 80 for price, kind in zip(prices, news[::2], strict=True) if kind)
    assert ("target" in news) == any(price <= 80 for price in prices)


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [(None, None, "price_drop"), (None, "USD", "price_drop"), (None, "GBP", None)],
)
def test_a_bare_dollar_sign_is_no_pound(first, second, kind):
    assert list(told([(100, first), (70, second)])) == [None, kind]


@pytest.mark.parametrize(
    ("latest", "verdict"), [(60, "lowest"), (90, "good"), (101, "usual"), (120, "high")]
)
def test_a_flash_sale_does_not_move_the_usual_price(latest, verdict):
    past = ((30, 100), (11, 70), (10, 100), (1, latest))
    points = [PricePoint(at=NOW - days * DAY, price=Decimal(price)) for days, price in past]
    appraisal = appraise(points, NOW)
    assert (appraisal.verdict, appraisal.usual) == (verdict, 100)


def test_checks_are_spread_over_their_period():
    dues = [next_check(f"http://shop.example/{number}", DAY, NOW) for number in range(2400)]
    assert all(NOW < due <= NOW + DAY for due in dues)
    assert max(Counter(due.hour for due in dues).values()) < 150


def test_pages_that_change_go_first_and_none_starves():
    checked, turns = dict.fromkeys(range(10), NOW), Counter()
    for hour in range(1, 500):
        now = NOW + hour * HOUR
        claims = {n: claim(900 * (n == 0), 1000 * HOUR, HOUR, checked[n], False) for n in checked}
        best = max(claims, key=lambda n: claims[n].expected_yield(now.timestamp()))
        checked[best] = now
        turns[best] += 1
    assert turns[0] > 5 * turns[1]
    assert min(turns[number] for number in checked) > 20
