from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from agents.privacy.doors.web.chart import lay_out
from agents.privacy.doors.web.formats import off_chat, typed
from agents.privacy.wishes import read_wish
from ontology.sourcing import Wish
from ontology.watching import PricePoint

START = datetime(2027, 3, 1, tzinfo=UTC)


def point(day, price, currency="USD", in_stock=True):
    return PricePoint(at=START + timedelta(day), price=price, currency=currency, in_stock=in_stock)


def test_the_line_steps_and_breaks_while_sold_out():
    points = [point(0, 20), point(1, 10), point(2, 10, in_stock=False), point(3, 15)]
    chart = lay_out(points, START + timedelta(4), Decimal(15))
    assert chart.line == "M0.0,12.0H25.0L25.0,88.0H50.0M75.0,50.0H100"
    assert chart.target == 50


def test_an_earlier_currency_stays_off_the_axis():
    chart = lay_out([point(0, 900, "JPY"), point(1, None), point(2, 7)], START + timedelta(2), None)
    assert list(chart.levels) == [7]
    assert lay_out([point(0, None)], START, None) is None


@pytest.mark.parametrize(
    "line",
    ["tea", 'tea under 1,299.50 EUR -decaf -"earl grey" in stores market:de', '"bike under 5"'],
)
def test_the_search_box_gives_back_the_same_wish(line):
    wish = Wish(**read_wish(line))
    assert Wish(**read_wish(typed(wish.model_dump(mode="json")))) == wish


@pytest.mark.parametrize(
    ("refusal", "shown"),
    [
        ('there is no shop "x"; "shops" lists them', 'There is no shop "x".'),
        ('give its number; say "watches" to see them', "Give its number."),
        ('there is no such agent. Say "society" for a list', "There is no such agent."),
        ('Choose on its page, or say "pick 3 1" or another number', "Choose on its page."),
        ("say what, as in: search coffee under 20", "Say what, as in: coffee under 20."),
        ('say "on" or "off"', 'Say "on" or "off".'),
    ],
)
def test_a_page_leaves_out_hints_at_chat_commands(refusal, shown):
    assert off_chat(refusal) == shown
