import json
from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from agents.vendor.reading.listing import read_listing
from agents.vendor.reading.page import Page, Unreadable
from tests.reading.result_layouts import GOODS, LAYOUTS, NOW, SEARCH, listing, page

OTHERS = [(f"Oak Chopping Board {n}", f"{n + 11}.00", None) for n in range(10)]
SHOP = "https://shop.example.co.uk"


def read(content, url=SEARCH):
    return [
        (o.title, o.price and f"{o.price:.2f}") for o in read_listing(page(content, url)).offers
    ]


def wanted(goods=GOODS):
    return [(title, price) for title, price, _ in goods]


@pytest.mark.parametrize("count", [1, 2, 3, 6])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, count):
    offers = read_listing(page(listing(layout, GOODS[:count]))).offers
    assert [(o.title, str(o.price)) for o in offers] == wanted(GOODS[:count])
    for n, (offer, (_, _, was)) in enumerate(zip(offers, GOODS, strict=False)):
        assert (offer.url, offer.currency) == (f"{SHOP}/p/{n}", "GBP")
        assert offer.was_price == (Decimal(was) if was and LAYOUTS[layout][3] else None)
        assert offer.image == (f"{SHOP}/i/{n}.jpg" if "{image}" in LAYOUTS[layout][1] else None)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_category_page_needs_no_query(layout):
    assert read(listing(layout), f"{SHOP}/kitchen") == wanted()


@pytest.mark.parametrize("layout", ["oscar", "shopify", "woocommerce", "hashed classes"])
def test_the_selector_matches_one_element_a_card(layout):
    shown = page(listing(layout))
    cards = LexborHTMLParser(shown.body).css(read_listing(shown).card_selector)
    assert [card.css_first("a").attrs["href"] for card in cards] == [f"/p/{n}" for n in range(6)]


@pytest.mark.parametrize("count", [1, 2, 6])
@pytest.mark.parametrize("layout", ["oscar", "woocommerce", "hashed classes"])
@pytest.mark.parametrize(
    "around",
    [
        "<h2>You may also like</h2>{}",
        "<div><div><h3>Zuletzt angesehen</h3><a href='/all'>Alle</a></div>{}</div>",
        "<div class='swiper'>{}</div>",
        "<aside>{}</aside>",
        "<div aria-hidden='true'>{}</div>",
        "<div style='display: none'>{}</div>",
        "<template>{}</template>",
        "<section><h2>From our workshop</h2>{}</section>",
    ],
)
def test_longer_lists_beside_the_results_are_left_out(around, layout, count):
    others = around.format(listing(layout, OTHERS, "other"))
    assert read(listing(layout, GOODS[:count]) + others) == wanted(GOODS[:count])


def test_a_grid_cut_into_rows_and_blocks_is_one_list():
    rows = [listing("opencart", GOODS[n : n + 2], f"row{n}") for n in (0, 2, 4)]
    assert read(f"{rows[0]}{rows[1]}<p>Spring is here</p>{rows[2]}") == wanted()


def test_a_list_printed_twice_is_read_once():
    assert read(listing("magento") * 2) == wanted()


def test_a_card_without_a_price_keeps_its_place():
    assert read(listing("oscar").replace("88,00\xa0£", ""))[4] == ("Tetsubin", None)


def test_results_that_all_lack_a_price_are_known_by_the_query():
    content = listing("woocommerce", [(title, "1.00", None) for title, _, _ in GOODS])
    assert read(content.replace("1.00", "")) == [(title, None) for title, _, _ in GOODS]


def test_a_list_hidden_until_a_script_shows_it_is_read():
    assert read(f"<div hidden id='S:1'>{listing('utility classes')}</div>") == wanted()


def first_offer(details, title="Steel Kettle"):
    card = '<li><a href="/p/{}"><img src="/i.jpg"></a><h3><a href="/p/{}">{}</a></h3>{}</li>'
    cards = card.format(1, 1, title, details) + card.format(2, 2, "Tin Kettle", "<p>£9.00</p>")
    offers = read_listing(page(f"<ul>{cards}</ul>")).offers
    assert len(offers) == 2
    return offers[0]


NOT_PRICES = [
    "<del>£30.00</del>",
    '<span style="text-decoration: line-through">£30.00</span>',
    "<p>RRP £30.00</p>",
    "<div><div>Was</div><div>£30.00</div></div>",
    "<p>£12.50/kg</p>",
    "<p><span>£12.50</span> <span>per 100 g</span></p>",
    "<p>1 l = 12,50 £</p>",
    "<p>£8.00/month</p>",
    "<p>4 interest-free payments of £8.00</p>",
    "<p>3x £8.00</p>",
    "<p>Mismo precio en 3 cuotas de <span>£8.00</span></p>",
    "<p>(£8.00/roll)</p>",
    "<p>+£8.00 postage</p>",
    "<dl><dt>Shipping:</dt><dd>£8.00</dd></dl>",
    "<p>Free delivery on orders over £15</p>",
    "<p>Save £8.00</p>",
    "<p>£8 off</p>",
    "<p>-£8.00</p>",
    "<p>£18.00 with coupon</p>",
    "<p hidden>£8.00</p>",
]


@pytest.mark.parametrize("other", NOT_PRICES)
def test_other_amounts_are_never_the_price(other):
    assert first_offer(other + "<div>£20.00</div>").price == 20
    assert first_offer("<div>£20.00</div>" + other).price == 20
    assert first_offer(other).price is None


@pytest.mark.parametrize(
    "details",
    [
        "<p>£1,020.50 to £2,000.00</p>",
        "<p>1020,50 - 2000,00 £</p>",
        "<p>From £1,020.50</p>",
        "<p>dès 1 020,50 €</p>",
        "<p>1 020€<sup>50</sup></p>",
        "<p><b>1.020</b><sup>50</sup> <span>€</span></p>",
        "<p>£<b>1,020</b><span>.</span><span>50</span></p>",
        "<div><div>1020</div><div>,50</div><div>zł</div></div>",
        "<p>£1,020.50 / each</p>",
        "<p>£1,020.50/lot</p>",
        "<p><span>£1,020.50</span><span>Coupon available</span></p>",
        "<p><span>£1,020.50</span><span>Ships in two days from our own warehouse</span></p>",
        "<p>£1,020.50</p><p>Matching stand</p><p>£900.00</p>",
        "<p>£850.42 ex VAT</p><p>£1,020.50 inc VAT</p>",
        "<p><span>£1,020.50</span><span>Free delivery</span></p>",
        "<p><span>£1,020.50</span> <span>Shipping:</span> <span>£5</span></p>",
        "<p><span>Save 20%</span> <span>£1,020.50</span></p>",
        "<p><span>Screen Protection</span><span>£1,020.50</span></p>",
        "<p>Model 12</p><p>€ 1.020,50</p>",
        '<span class="price">1,020.50</span>',
    ],
)
def test_ways_to_print_a_price(details):
    assert first_offer(details).price == Decimal("1020.50")


def test_an_amount_in_the_title_is_not_the_price():
    offer = first_offer("<p>£45.00</p>", "Kettle shop card £50")
    assert (offer.title, offer.price) == ("Kettle shop card £50", 45)


@pytest.mark.parametrize(
    "title",
    ["<span>New Listing</span>Steel Kettle", "Steel <mark>Kett</mark>le", "Steel\n\u202eKettle"],
)
def test_titles_are_plain(title):
    assert first_offer("<p>£5</p>", title).title == "Steel Kettle"


@pytest.mark.parametrize(
    ("note", "field", "value"),
    [
        ("+£3.20 postage", "shipping", Decimal("3.20")),
        ("Kostenloser Versand", "shipping", 0),
        ("Free delivery over £40", "shipping", None),
        ("Sold out", "availability", "out_of_stock"),
        ("Nicht auf Lager", "availability", "out_of_stock"),
        ("In stock", "availability", "in_stock"),
        ("<span class='instock'>Verfügbar</span>", "availability", "in_stock"),
        ("Pre-owned", "condition", "used"),
        ("New", "condition", None),
        ("<span>12 bids</span> · <span>2d 4h left</span>", "bids", 12),
        ("12 bids · 2d 4h left", "ends_at", NOW + timedelta(days=2, hours=4)),
        ("0 bids <time datetime='2026-03-05T12:00Z'>soon</time>", "ends_at", NOW + timedelta(1)),
        ("3 ofertas", "bids", None),
        ("Order within 2h 10m", "ends_at", None),
    ],
)
def test_notes_on_a_card(note, field, value):
    assert getattr(first_offer(f"<p>£20.00</p><p>{note}</p>"), field) == value


def test_an_auction_table_is_read_by_its_headings():
    rows = "".join(
        f"<tr><td><a href='/lot/{n}'>Kettle lot {n}</a><td>{n}.50<td>{bids}<td>{left}"
        for n, bids, left in [(1, "-", "in 10 minutes"), (2, "7", "at 6:30PM")]
    )
    table = f"<table><tr><th>Item<th>Current bid<th>Bids<th>Ends{rows}</table>"
    assert [(o.price, o.bids, o.ends_at - NOW) for o in read_listing(page(table)).offers] == [
        (Decimal("1.50"), 0, timedelta(minutes=10)),
        (Decimal("2.50"), 7, timedelta(hours=6.5)),
    ]


@pytest.mark.parametrize("suggestions", ["", listing("oscar", OTHERS)], ids=["alone", "suggesting"])
@pytest.mark.parametrize(
    "statement",
    [
        "No results found for “kettle”. Check the spelling or use a different word.",
        "No products were found matching your selection.",
        "Your search returned no results.",
        "There is no product that matches the search criteria.",
        "Found <strong>0</strong> results.",
        "Sorry, we couldn’t find anything",
        "Keine Produkte gefunden.",
        "Aucun résultat pour votre recherche",
        "No se encontraron productos",
        "Nessun risultato",
        "По вашему запросу ничего не найдено",
        "該当する商品はありません",
    ],
)
def test_nothing_found_is_no_offers(statement, suggestions):
    assert read(f"<p>{statement}</p>{suggestions}") == []


def test_results_for_a_corrected_spelling_are_results():
    notice = "<p>No results for ketle. Showing results for kettle.</p>"
    assert read(notice + listing("oscar"), f"{SHOP}/search?q=ketle") == wanted()


def test_a_long_list_under_a_misleading_heading_is_read():
    goods = [(f"Kettle {n}", "9.00", None) for n in range(12)]
    assert read("<h2>Recommended</h2>" + listing("oscar", goods)) == wanted(goods)


def test_an_unused_notice_does_not_hide_results():
    assert read(f"<p class='empty-state'>No results found</p>{listing('oscar')}") == wanted()


@pytest.mark.parametrize(
    "content",
    [
        "",
        "<div id='app'>Loading…</div>",
        "<p>Showing 20 results</p>",
        "<p hidden>No results found</p>",
        "<p>There are no items in your wish list.</p>",
        "<p>We opened in 1990 with £500. <a href='/about'>Read our story</a></p>",
        "<h2>Popular products</h2>" + listing("oscar", OTHERS),
    ],
    ids=range(7),
)
def test_neither_cards_nor_a_statement_is_unreadable(content):
    with pytest.raises(Unreadable):
        read(content)


def test_a_search_that_lands_on_its_only_product_gives_that_product():
    product = "<h1>Steel Kettle</h1><p class='price'>£20.00</p><button>Add to basket</button>"
    shown = page(product + listing("oscar", OTHERS), f"{SHOP}/p/steel", "<body>{}</body>")
    assert [(o.title, o.price) for o in read_listing(shown).offers] == [("Steel Kettle", 20)]


def json_ld():
    products = [
        {"@type": "Product", "name": title, "url": f"/p/{n}", "sku": f"K{n}"}
        | {"offers": {"@type": "Offer", "price": price, "priceCurrency": "GBP"}}
        for n, (title, price, _) in enumerate(GOODS)
    ]
    data = {"@type": "ItemList", "itemListElement": [{"item": product} for product in products]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


@pytest.mark.parametrize("drawn", [0, 2, 6])
def test_json_ld_supplies_what_is_not_drawn(drawn):
    content = listing("oscar", GOODS[:drawn]) + json_ld()
    assert read(content) == wanted()
    assert read_listing(page(content)).offers[0].sku == "K0"


def state(price_of):
    def records(goods):
        return [
            {"name": t, "url": f"/p/{n}", "price": price_of(p)} for n, (t, p, _) in enumerate(goods)
        ]

    data = {"recommendations": records(OTHERS), "search": {"hits": records(GOODS)}}
    return json.dumps(data, separators=(",", ":"))


@pytest.mark.parametrize(
    "script",
    [
        state(float),
        f"window.__STATE__ = {state(lambda p: {'value': p, 'currency': 'GBP'})};",
        state(lambda p: {"centAmount": int(p.replace(".", "")), "fractionDigits": 2}),
        f"self.push([1,{json.dumps('5:' + state(lambda p: '£' + p))}])",
    ],
    ids=["json", "assigned", "cents", "streamed"],
)
def test_embedded_state(script):
    assert read(f"<script>{script}</script>") == wanted()


def test_whole_numbers_in_state_could_be_cents():
    script = state(lambda price: int(price.replace(".", "")))
    assert read(f"<script>{script}</script>") == [(title, None) for title, _, _ in GOODS]


@pytest.mark.parametrize(
    ("here", "pager", "there"),
    [
        ("", "<link rel='next' href='?c=abc'>", "?c=abc"),
        ("", "<a href='?page=2'>Nächste Seite</a>", "?page=2"),
        ("", "<a href='?after=x' aria-label='Next page'></a>", "?after=x"),
        ("", "<a href='/search/page/2/'>次へ</a>", "/page/2/"),
        ("&page=2", "<a href='?page=1'>1</a> 2 <a href='?page=3'>3</a>", "?page=3"),
        ("&start=20", "<a href='?start=0'>1</a> <b>2</b> <a href='?start=40'>3</a>", "?start=40"),
        ("", "<a href='?page=9'>»</a> <a href='?page=2'>›</a>", "?page=2"),
        ("&page=3", "<a href='?page=2'>Previous</a><a href='?page=2'>2</a> 3", None),
        ("", "<li class='next disabled'><a href='?page=2'>Next</a></li>", None),
        ("", "<a rel='next' href='https://elsewhere.example/?page=2'>Next</a>", None),
        ("", "<a href='/brands/next'>Next</a>", None),
        ("", "<a class='slider-next' href='#'>Next</a>", None),
    ],
)
def test_the_next_page(here, pager, there):
    found = read_listing(page(listing("oscar") + pager, SEARCH + here)).next_url
    assert found == (there and f"{SHOP}/search{there}")


PIECES = listing("shopware", GOODS[:2]).replace("<", "\0<").split("\0")
PIECES += ["£", "9" * 14, "<sup>99</sup>", "<a href='http://['>", "<h1>", "<table><tr><td>", "²"]
PIECES += ["0 results", "3 bids", "<a data-href>", json_ld(), f"<script>{state(str)}</script>"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=80).map("".join).map(str.encode))
def test_any_page_is_read_or_unreadable(body):
    try:
        offers = read_listing(Page(SEARCH, body, NOW)).offers
    except Unreadable:
        return
    assert offers or b"0 results" in body
    assert all(offer.title and offer.url.startswith("http") for offer in offers)


def test_deep_nesting_needs_no_recursion():
    assert read("<div>" * 1500 + listing("oscar")) == wanted()


def test_an_endless_page_is_refused():
    with pytest.raises(Unreadable, match="more than 100000 elements"):
        read("<br>" * 100_001)
