from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.privacy.actions.feedback import read_numbers
from agents.privacy.wishes import read_wish
from behaviours.errors import Refused
from ontology.sourcing import Wish


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("coffee under 20", {"words": "coffee", "below": "20"}),
        ("Coffee Under $1,299.50", {"words": "Coffee", "below": "1299.50", "currency": "USD"}),
        ("tea below 19,99 eur", {"words": "tea", "below": "19.99", "currency": "EUR"}),
        ("bike <1.500€", {"words": "bike", "below": "1500", "currency": "EUR"}),
        ("bike under 1.5k", {"words": "bike", "below": "1500"}),
        ("tea -green without mint", {"words": "tea", "without": ("green", "mint")}),
        (
            'tea -"earl grey" in auctions',
            {"words": "tea", "without": ("earl grey",), "kind": "auction"},
        ),
        ("tea stores only under 5", {"words": "tea", "kind": "store", "below": "5"}),
        ("tea in stores and auctions", {"words": "tea"}),
        ("tea market:de", {"words": "tea", "market": "de"}),
        ("under armour shoes", {"words": "under armour shoes"}),
        ("bike for kids under 5 years", {"words": "bike for kids under 5 years"}),
        ("iphone pro max 256", {"words": "iphone pro max 256"}),
        ('"toys under 3"', {"words": "toys under 3"}),
        ('27" usb-c monitor', {"words": '27" usb-c monitor'}),
        ("sleeping bag -10", {"words": "sleeping bag -10"}),
    ],
)
def test_a_search_is_understood(line, meant):
    assert Wish(**read_wish(line)) == Wish(**meant)


@given(st.decimals("0.01", 10**6, places=2), st.sampled_from([",.", ".,"]))
def test_a_limit_is_read_in_either_convention(amount, marks):
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert read_wish(f"tea under {written}")["below"] == Decimal(amount)


@given(
    st.lists(
        st.sampled_from(["under", "5", "-", '"', "without", "in", "stores", "<", "€", "k", "a"])
    )
)
def test_any_line_gives_words_or_a_refusal(tokens):
    with suppress(Refused):
        assert read_wish(" ".join(tokens))["words"].strip()


def test_numbers():
    assert read_numbers("#2, 4 - 6 and 9.") == [2, 4, 5, 6, 9]
    for wrong in ("", "x", "5-2", "1-9999", "²"):
        with pytest.raises(Refused):
            read_numbers(wrong)
