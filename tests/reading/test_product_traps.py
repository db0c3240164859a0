"""Pages written to mislead: each shows the price to pay among other amounts, or shows none."""

from decimal import Decimal

import pytest

from tests.reading.product_pages import BUY, cards, json_ld, offer

FORTY_FIVE = {
    "struck by style": '<b style="text-decoration:line-through">$60.00</b><b>$45.00</b>',
    "struck by a class": '<p><b class="line-through">$60</b> <b class="text-xl">$45</b></p>',
    "struck in a style sheet": '<div><b class="a8f">$60.00</b><b class="c1e">$45.00</b></div>',
    "was and now in one text": "<p>Was $60.00 Now $45.00</p>",
    "list price in a table": "<table><tr><td>List Price:</td><td class=price>$60.00</td></tr>"
    "<tr><td>Price:</td><td class=price>$45.00</td></tr>"
    "<tr><td>You Save:</td><td class=price>$15.00 (25%)</td></tr></table>",
    "saving first": "<div><span class=price>Save $15.00</span></div><div class=price>$45.00</div>",
    "amount off": "<div><b>$15</b> <b>off</b></div><div><b>$45.00</b></div>",
    "percentage before": "<div><span>Save 25%</span><span>$45.00</span></div>",
    "free shipping before": "<div><span>Free shipping</span><span>$45.00</span></div>",
    "free shipping after": "<p class=price>$45.00 + free shipping</p>",
    "shipping threshold": "<p>Free delivery on orders over <b>$35.00</b></p><p>$45.00</p>",
    "shipping cost first": "<p>Shipping: <b>$4.99</b></p><p>$45.00</p>",
    "instalments": "<p>4 payments of <b class=price>$11.25</b></p><p class=price>$45.00</p>",
    "monthly": "<p class=price><b>$3.75</b><i>/mo</i></p><p class=price>$45.00</p>",
    "times": "<p class=price>10x de R$ 4,50</p><p class=price>R$ 45,00</p>",
    "de and por": "<p>De: R$ 60,00</p><p>Por: R$ 45,00</p>",
    "unit price": "<p class=price>9,00 € / kg</p><p class=price>45,00 €</p>",
    "base price": "<p class=price>45,00 €</p><p class=price>(1 l = 30,00 €)</p>",
    "price per piece": "<p class=price>45,00 zł/szt.</p>",
    "net first": "<p class=price>£37.50 ex VAT</p><p class=price>£45.00 inc VAT</p>",
    "net first, in elements": "<div><p><b class=price>£37.50</b><i>ex. VAT</i></p>"
    "<p><b class=price>£45.00</b><i>inc. VAT</i></p></div>",
    "hors taxes": "<p class=price>37,50 € HT</p><p class=price>45,00 € TTC</p>",
    "shipping excluded": "<p class=price>45,00 € inkl. MwSt. zzgl. Versandkosten</p>",
    "long legal note": "<p class=price>45,00 € inkl. 19% MwSt., zzgl. Versand und Zahlung</p>",
    "member price": "<p class=price>Member price $40.00</p><p class=price>$45.00</p>",
    "member and regular": "<p>Regular price <b class=price>$45.00</b></p>"
    "<p>Club price <b class=price>$40.00</b></p>",
    "coupon price": "<p class=price>$45.00</p><p class=price>$40.50 with code TEN</p>",
    "lowest in 30 days": "<p class=price>45,00 zł</p><p>Najniższa cena z 30 dni: 39,00 zł</p>",
    "warranty": "<p class=price>$45.00</p><label>2 years <b class=price>+$9.00</b></label>",
    "hidden variant": "<p class=price hidden>$39.00</p><p class=price>$45.00</p>",
    "shown on wide screens": '<p class="price hidden md:block">$45.00</p>',
    "range": "<p class=price>$45.00 – $60.00</p>",
    "range with one sign": "<p class=price>45,00 – 60,00 €</p>",
    "range in elements": "<p class=price><b>$45.00</b> – <b>$60.00</b></p>",
    "from": "<p class=price>From $45.00</p>",
    "regular price alone": "<p><i>Regular price</i><b class=price-regular>$45.00</b></p>",
    "icon for a sign": '<p class="product-price"><svg></svg><b>45.00</b></p>',
    "rating and quantity": "<p><b>4.5</b><b>(120)</b></p><p><b>1</b></p><p>$45.00</p>",
    "price in the description": "<p>$45.00</p><p>Other lamps of this kind cost $200 or more.</p>",
    "quantity breaks": "<p class=price>$45.00</p><ul><li>Buy 5 for <b class=price>$40.00</b> each"
    "</li><li>Buy 10 for <b class=price>$38.00</b> each</li></ul>",
    "converted": "<p class=price>£45.00</p><p>Approximately <b class=price>US $57.10</b></p>",
    "two currencies": "<p class=price>45,00 € / 88,01 лв.</p>",
    "cards first": f"<div>{cards(3)}</div><p class=price>$45.00</p>",
    "Japanese": "<p>参考価格: <b>￥60</b></p><p>価格: <b>￥45</b>(税込)</p><p>送料 ￥5</p>",
    "Arabic": "<p><del>٦٠ ر.س</del> <b>٤٥ ر.س</b></p>",
    "Russian": "<p><b>45 ₽</b></p><p>Скидка 15 ₽</p>",
    "Shopify on sale": '<div class="price price--on-sale"><div class="price__regular">'
    '<span class="visually-hidden">Regular price</span><span class="price-item--regular">$45.00'
    '</span></div><div class="price__sale"><span class="visually-hidden">Regular price</span><span>'
    '<s class="price-item--regular">$60.00</s></span><span class="sr-only">Sale price</span>'
    '<span class="price-item--sale">$45.00</span></div><span class="badge">Sold out</span></div>',
    "WooCommerce on sale": '<p class="price"><del><bdi><span>$</span>60.00</bdi></del>'
    '<span class="screen-reader-text">Original price was: $60.00.</span><ins><bdi><span>$</span>'
    '45.00</bdi></ins><span class="screen-reader-text">Current price is: $45.00.</span></p>',
    "Magento on sale": '<div class="price-box price-final_price"><span class="old-price"><span '
    'data-price-type="oldPrice"><span class="price">$60.00</span></span></span><span class='
    '"special-price"><span data-price-type="finalPrice"><span class="price">$45.00</span></span>'
    "</span></div>",
    "PrestaShop on sale": '<div class="product-discount"><span class="regular-price">60,00 €</span>'
    '</div><div class="product-price has-discount"><div class="current-price"><span>45,00 €</span>'
    '<span class="discount discount-amount">Économisez 15,00 €</span></div></div>',
    "Shopware on sale": '<p class="product-detail-price with-list-price">45,00 €*</p><span class='
    '"list-price-price">60,00 €*</span><div class="product-detail-price-unit">(90 €* / 1 kg)</div>',
    "Oscar": '<p class="price_color">£45.00</p><p class="instock availability">In stock (2)</p>'
    "<table><tr><th>Price (excl. tax)<td>£37.50<tr><th>Price (incl. tax)<td>£45.00"
    "<tr><th>Tax<td>£7.50</table>",
    "a unit price that is the price": '<p class="unit-price">$45.00</p>',
    "screen-reader copy": '<div><span>-25%</span><span class="a-price"><span class="offscreen">'
    "$45.00</span><span aria-hidden><span>$</span><span>45<span>.</span></span><span>00</span>"
    '</span></span><span>(<span class="a-price">$0.45</span> / Count)</span></div>'
    '<div>List Price: <span class="a-price">$60.00</span></div>',
}

SPLIT = {
    "<b>$</b><b>1,299</b><sup>95</sup>": "1299.95",
    "<b>$1,299</b><b>.</b><b>95</b>": "1299.95",
    "1.299<sup>95</sup> <b>Lei</b>": "1299.95",
    "<b>1 299</b><b>,95</b><b>zł</b>": "1299.95",
    "1 299€<sup>95</sup>": "1299.95",
    "<b>1299</b><b>€</b><b>95</b>": "1299.95",
    "<b>1299,</b><sup>95 €</sup>": "1299.95",
    "<b>€</b><b>1.299,</b><b>–</b>": "1299",
    "<b>1299</b><sup>95</sup>": "1299.95",
    "$<!-- -->1299.95": "1299.95",
    "<b>£12</b><b>20% off</b>": "12",
    "<b>45 €</b><del>60 €</del>": "45",
    "<b>45</b><b>€</b><del><b>60</b><b>€</b></del>": "45",
    "<del><b>60</b><b>€</b></del><b>45</b><b>€</b>": "45",
    "<b>$45</b><del>60</del>": "45",
    "<b>99p</b>": "0.99",
}

NO_PRICE = {
    "sold out, with cards": f"<p>Sold out</p><div>{cards(6, BUY)}</div>",
    "sold out, with one suggestion": "<p>Sold out</p><section><h2>You may also like</h2>"
    f"<div><p>Bulb</p><p class=price>$5.00</p>{BUY}</div></section>",
    "sold out, with one linked card": '<p>Sold out</p><a href="/p/2"><img src="2.jpg">'
    "<b class=price>$5.00</b></a>",
    "sold out, with an unannounced card": f"<p>Currently unavailable</p>{cards(1)}",
    "only a former price": f"<p><del>$60.00</del> See price in cart</p>{BUY}",
    "only a banner": f"<p>Free shipping over $50</p><p>Call for price</p>{BUY}",
    "only an instalment": f"<p class=price>$12/month</p>{BUY}",
    "only a gift card offer": f"<p>Get a <b>$50</b> gift card</p>{BUY}",
    "only a newsletter offer": f"<p><b>10 €</b> Gutschein</p>{BUY}",
    "zero": f"<p class=price>$0.00</p>{BUY}",
}

AGAINST_MARKUP = {
    "markup without tax": ("37.50", "<p class=price>$45.00</p>", "45"),
    "markup without tax, both shown": ("37.50", "<p>$37.50 ex VAT</p><p>$45.00</p>", "45"),
    "markup in cents": ("4500", "<p class=price>$45.00</p>", "45"),
    "markup unrounded": ("44.9983", "<p class=price>$45.00</p>", "45"),
    "markup with a thousands dot": ("1.299", "<p class=price>$1.299</p>", "1299"),
    "markup in the home currency": ("60", "<p class=price>45,00 €</p>", "45"),
    "markup has the list price": ("60", "<p>List price: $60.00</p><p>Our price: $45.00</p>", "45"),
    "markup has the member price": ("40", "<p>$45.00</p><p>Members pay $40.00</p>", "45"),
    "price filled in by a script": ("45", "<p class=price></p><p>Shipping $4.99</p>", "45"),
    "price filled in, beside cards": ("45", f"<div>{cards(8)}</div>", "45"),
    "a lower amount beside the price": ("45", "<div><b>$45.00</b><b>$9.00</b></div>", "45"),
    "a plain contradiction": ("52", "<p>$45.00</p>", None),
}


@pytest.mark.parametrize("html", FORTY_FIVE.values(), ids=FORTY_FIVE)
def test_the_price_to_pay_is_told_from_other_amounts(html):
    assert offer(html + BUY).price == 45


@pytest.mark.parametrize("html", FORTY_FIVE.values(), ids=FORTY_FIVE)
def test_a_basket_and_a_footer_change_nothing(html):
    before = (
        "<header><p>Free returns from $20</p><a href=/cart><b class=price>$12.00</b></a></header>"
    )
    after = f"<div>{cards(5, BUY)}</div><footer><p class=price>$1.00</p></footer>"
    assert offer(html + BUY, before=before, after=after).price == 45


@pytest.mark.parametrize(("html", "price"), SPLIT.items())
def test_a_price_split_over_elements_is_put_together(html, price):
    assert offer(f"<p class=price>{html}</p>{BUY}", lang="en-GB").price == Decimal(price)


@pytest.mark.parametrize("html", NO_PRICE.values(), ids=NO_PRICE)
def test_another_amount_never_stands_in_for_a_missing_price(html):
    assert offer(html).price is None


@pytest.mark.parametrize(("claimed", "html", "price"), AGAINST_MARKUP.values(), ids=AGAINST_MARKUP)
def test_markup_is_weighed_against_the_page(claimed, html, price):
    assert offer(html + BUY, head=json_ld(claimed)).price == (price and Decimal(price))
