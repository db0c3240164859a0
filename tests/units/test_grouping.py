"""Which offers are one product, and what a unit of it costs."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.learning.comparing.exchange import unit_price
from agents.learning.comparing.grouping import groups, gtin
from agents.learning.comparing.units import contents
from ontology.offers import Offer
from scenarios.benchmarks.grouping import pair_counts, real, simulated
from tests.shared import shared

EAN, OTHER_EAN = "4006381333931", "0036000291452"


def offer(title, **fields):
    return Offer(**{"title": title, "url": "https://a.example/", "price": 100} | fields)


def products(*offers):
    offers = [offer(one) if isinstance(one, str) else one for one in offers]
    return len(set(groups([(str(shop), one) for shop, one in enumerate(offers)])))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Nightjar Kenya Beans 1 kg", "NEW nightjar beans, Kenya (1.000g)"),
        ("Nightjar Kenya Beans 3 x 250 g", "Nightjar Kenya Beans 0,25kg x 3"),
        ("Voltmoth RX7700 Ti 16 Go Noir", "Voltmoth™ RX 7700Ti 16GB black"),
        ("Quietfox QF-1000X5 Black", "Quietfox QF1000X5 Noise Cancelling Headphones, black"),
        ("Paperwren Cone Filters 100 pack", "Paperwren Cone Filters, Pack of 100"),
        ("Bitmarrow Swift DIMM 64 GB (2 x 32 GB)", "Bitmarrow Swift DIMM 2x32GB (BM64X2K5600)"),
        ("Nightjar Kenya Beans 1 kg", offer("Kenya Beans 1 kg", brand="Nightjar")),
        (offer("Kaffee", gtin="036000291452"), offer("Coffee 1 kg", gtin=OTHER_EAN)),
    ],
)
def test_the_same_product(one, other):
    assert products(one, other) == products(other, one) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Bitmarrow Pocket SSD 1TB", "Bitmarrow Pocket SSD 2TB"),
        ("Bitmarrow Swift RAM 32 GB", "Bitmarrow Swift RAM 32 GB (2 x 16 GB)"),
        ("Nightjar Kenya Beans 750 g", "Nightjar Kenya Beans 3 x 250 g"),
        ("Trailwick Alpine Jacket M", "Trailwick Alpine Jacket L"),
        ("Voltmoth RX7700", "Voltmoth RX7700 Ti"),
        ("Voltmoth Phone S24", "Voltmoth Phone S24+"),
        ("Quietfox QF-1000X5", "Quietfox QF-1000X5 Pro"),
        ("Quietfox QF-1000X5 Black", "Quietfox QF-1000X5 White"),
        ("Quietfox QF-1000X5 Dusk", "Quietfox QF-1000X5 Dawn"),
        ("Quietfox QF-1000X5", "Quietfox QF-1000X5 Case"),
        ("Quietfox QF-1000X5", offer("Quietfox QF-1000X5 Hinge", price=12)),
        ("Quietfox QF-1000X5", offer("Quietfox QF-1000X5 Hinge", currency="EUR")),
        ("Voltmoth USB to HDMI adapter", "Voltmoth HDMI to USB adapter"),
        ("Bitmarrow Swift DIMM 2x32GB (BM64X2K5600)", "Bitmarrow Swift DIMM 2x32GB (BM64X2K5601)"),
        ("Coffee beans 1 kg", "Coffee beans 1 kg"),
        (offer("Hobnail Steel Pan", gtin=EAN), offer("Hobnail Steel Pan", gtin=OTHER_EAN)),
        (offer("Beans 250 g", gtin=EAN), offer("Beans 500 g", gtin=EAN)),
        (offer("Beans 250 g", gtin=EAN), offer("Beans 6 x 250 g", gtin=EAN)),
        (offer("Lamp, red", gtin=EAN), offer("Lampe, blau", gtin=EAN)),
        tuple(offer("Trailwick Alpine Jacket", attributes={"Size": size}) for size in "ML"),
    ],
)
def test_different_products(one, other):
    assert products(one, other) == products(other, one) == 2


def test_a_short_title_does_not_bridge_two_products():
    assert products("Quietfox QF-1000X5", "Quietfox QF-1000X5 Dusk", "Quietfox QF-1000X5 Dawn") == 2


def test_one_shop_sells_a_product_new_only_once():
    pan = "Hobnail Steel Pan"
    new, again, used = groups([("a", offer(title)) for title in (pan, pan, f"{pan}, used")])
    assert new == used != again


@pytest.mark.parametrize(
    "text", ["4006381333932", "0000000000000", "123456789012", "n/a", "٤" * 13]
)
def test_what_is_no_gtin(text):
    assert gtin(text) is None


def test_precision_and_recall_on_simulated_titles():
    right, merged, same = pair_counts(*simulated(seed=1))
    assert right / merged >= 0.98
    assert right / same >= 0.75


def test_precision_and_recall_on_real_titles():
    right, merged, same = pair_counts(*real(shared("pages/listing/expected.json"), by_shop=False))
    assert right / merged >= 0.98
    assert right / same >= 0.75


@pytest.mark.parametrize(
    ("title", "amount", "unit"),
    [
        ("Nightjar Kenya 3 x 250 g", "0.75", "kg"),
        ("Coffee Beans 750 g (3 × 250g)", "0.75", "kg"),
        ("White Vinegar 750ml X 3", "2.25", "l"),
        ("Olivenöl 1,5 l", "1.5", "l"),
        ("Reis 1.000 g", "1", "kg"),
        ("Dry Gin 70cl", "0.7", "l"),
        ("Coffee Filters, 100 pack", "100", "piece"),
        ("Batterien 12er-Pack", "12", "piece"),
        ("Wool Socks, 3 pairs", "3", "pair"),
        ("Climbing Rope 60 m", "60", "m"),
    ],
)
def test_contents(title, amount, unit):
    assert contents(title) == (Decimal(amount), unit)


@pytest.mark.parametrize(
    "title",
    [
        "Hiking Backpack, 30 l",
        "Frying Pan, 28 cm",
        "Voltmoth 5G Phone",
        "Voltmoth S24 5G Cream",
        "Electric Kettle 1.7 l",
        "Water Bottle 750 ml",
        "Taza de café 350 ml",
        "Coffee Grinder 250 g",
        "Washing Machine 8 kg",
        "Lighthouse Puzzle 1000 pieces",
        "RAM 2 x 16 GB",
        "Poster 20 x 30 cm",
        "Coffee 250 g / 500 g",
        "Coffee 250 g, triple pack",
        "Coffee 0 g",
    ],
)
def test_no_unit_price_where_it_is_nonsense(title):
    assert contents(title) is None


_BITS = [
    "coffee",
    "x",
    " ",
    "0",
    "1",
    "9" * 20,
    ",",
    ".",
    "g",
    "mg",
    "l",
    "pack",
    "²",
    "٣",
    "(",
    ")",
]


@given(st.lists(st.sampled_from(_BITS) | st.text(max_size=3)).map("".join))
def test_any_title_is_read(title):
    one = offer(title, gtin=EAN)
    assert products(one, one) == 1
    price = unit_price(one)
    assert price is None or price.price >= 0
