"""Result pages written for these tests, in the manner of each platform's default theme."""
# ruff: noqa: E501

from datetime import UTC, datetime

from agents.vendor.reading.page import Page

NOW = datetime(2026, 3, 4, 12, tzinfo=UTC)
SEARCH = "https://shop.example.co.uk/search?q=kettle"
# Title, price and former price.
GOODS = [
    ("Copper Stovetop Kettle with Whistle 2 L", "49.90", None),
    ("Travel Kettle", "18.50", "24.00"),
    ("Gooseneck Kettle, Matte Black", "1179.99", None),
    ("Descaler for kettles, 3 x 50 g", "4.25", "5.00"),
    ("Tetsubin", "88.00", None),
    ("Glass Kettle 1.7 L", "32.00", None),
]

# The list, the card, a plain price, and a reduced price.
LAYOUTS = {
    "oscar": (
        '<section><ol class="row list-unstyled">{}</ol></section>',
        """<li class="col-sm-6"><article class="product_pod"><div class="image_container">
        <a href="{url}"><img src="{image}" alt="{title}" class="img-thumbnail"></a></div>
        <p class="star-rating"><i class="fas fa-star"></i></p>
        <h3><a href="{url}" title="{title}">{short}</a></h3><div class="product_price">{prices}
        <p class="instock availability"><i class="fas"></i> In stock</p>
        <form action="/basket/add/1/"><button>Add to basket</button></form></div></article></li>""",
        '<p class="price_color">{german}\xa0£</p>',
        None,
    ),
    "shopify": (
        '<ul class="grid product-grid">{}</ul>',
        """<li class="grid__item"><div class="card-wrapper"><div class="card"><div class="card__inner">
        <div class="card__media"><img srcset="{image} 165w" alt=""></div><div class="card__content">
        <h3 class="card__heading"><a href="{url}">{title}</a></h3></div></div>
        <div class="card__content"><h3 class="card__heading h5"><a href="{url}">{title}</a></h3>
        <span class="visually-hidden">Vendor:</span><div class="caption">Hob and Home</div>
        <div class="price">{prices}<small class="unit-price caption hidden"><span>£1.00</span>
        </small></div></div></div></div></li>""",
        """<div class="price__regular"><span class="visually-hidden">Regular price</span>
        <span class="price-item price-item--regular">£{price} GBP</span></div>
        <div class="price__sale"><span class="visually-hidden">Regular price</span><span><s></s></span>
        <span class="visually-hidden">Sale price</span><span class="price-item">£{price} GBP</span></div>""",
        """<div class="price__regular"><span class="visually-hidden">Regular price</span>
        <span class="price-item price-item--regular">£{price} GBP</span></div>
        <div class="price__sale"><span class="visually-hidden">Regular price</span>
        <span><s class="price-item price-item--regular">£{was} GBP</s></span>
        <span class="visually-hidden">Sale price</span><span class="price-item">£{price} GBP</span></div>""",
    ),
    "woocommerce": (
        '<ul class="products columns-3">{}</ul>',
        """<li class="product post-{n} instock shipping-taxable"><a href="{url}" class="LoopProduct-link">
        <img width="324" src="{image}" alt=""><h2 class="woocommerce-loop-product__title">{title}</h2>
        <span class="price">{prices}</span></a><a href="?add-to-cart={n}" class="button"
        aria-label="Add to basket: “{title}”">Add to basket</a></li>""",
        '<span class="amount"><bdi><span class="currencySymbol">£</span>{price}</bdi></span>',
        """<del aria-hidden="true"><span class="amount"><bdi><span>£</span>{was}</bdi></span></del>
        <span class="screen-reader-text">Original price was: £{was}.</span>
        <ins><span class="amount"><bdi><span>£</span>{price}</bdi></span></ins>
        <span class="screen-reader-text">Current price is: £{price}.</span>""",
    ),
    "magento": (
        '<div class="search results"><ol class="products list items">{}</ol></div>',
        """<li class="item product product-item"><div class="product-item-info"><a href="{url}" class="photo">
        <span><img src="{image}" alt="{title}"></span></a><div class="product details">
        <strong class="product name"><a class="product-item-link" href="{url}"> {title} </a></strong>
        <div class="reviews-actions"><a href="{url}#reviews">3 <span>Reviews</span></a></div>
        <div class="price-box price-final_price">{prices}</div><button><span>Add to Cart</span></button>
        <a href="#"><span>Add to Wish List</span></a></div></div></li>""",
        """<span class="normal-price"><span class="price-container"><span class="price-label">As low as</span>
        <span data-price-type="finalPrice"><span class="price">£{price}</span></span></span></span>""",
        """<span class="special-price"><span><span class="price-label">Special Price</span>
        <span><span class="price">£{price}</span></span></span></span><span class="old-price"><span>
        <span class="price-label">Regular Price</span><span><span class="price">£{was}</span></span></span></span>""",
    ),
    "prestashop": (
        '<div id="js-product-list"><div class="products row">{}</div></div>',
        """<div class="js-product product"><article class="product-miniature"><div class="thumbnail-container">
        <a href="{url}" class="thumbnail"><img src="{image}" alt="{title}"></a><a href="#">Quick view</a>
        <div class="product-description"><h2 class="h3 product-title"><a href="{url}">{short}</a></h2>
        <div class="product-price-and-shipping">{prices}</div></div>
        <ul class="product-flags"><li class="product-flag new">New</li></ul></div></article></div>""",
        '<span class="price" aria-label="Price">£{price}</span>',
        """<span class="regular-price">£{was}</span><span class="discount-amount">-£0.75</span>
        <span class="price">£{price}</span>""",
    ),
    "shopware": (
        '<div class="row cms-listing-row">{}</div>',
        """<div class="cms-listing-col"><div class="card product-box"><div class="card-body">
        <a href="{url}" title="{title}"><img src="{image}" alt="{title}"></a><div class="product-info">
        <a href="{url}" class="product-name" title="{title}">{title}</a>
        <div class="product-description">Made to last, and finished by hand in a small workshop.</div>
        <div class="product-price-info"><p class="product-price-unit"><span>Inhalt:</span><span>0.5 Liter</span>
        <span class="price-unit-reference">(9,99 £* / 1 Liter)</span></p><div class="product-price-wrapper">
        <div class="product-cheapest-price"><div>Varianten ab <span>3,10 £*</span></div></div>{prices}</div>
        <a href="/shipping">Preise inkl. MwSt. zzgl. Versandkosten</a></div></div></div></div></div>""",
        '<span class="product-price">{german} £*</span>',
        """<span class="product-price with-list-price">{german} £*<span class="list-price">
        <span class="list-price-price">£{was}*</span><span>(20% gespart)</span></span></span>""",
    ),
    "opencart": (
        '<h2>Products meeting the search criteria</h2><div class="row">{}</div>',
        """<div class="product-layout"><div class="product-thumb"><div class="image"><a href="{url}">
        <img src="{image}" alt="{title}" title="{title}"></a></div><div><div class="caption">
        <h4><a href="{url}">{title}</a></h4><p>Boils fast and pours cleanly, for tea or coffee..</p>
        <p class="price">{prices}<span class="price-tax">Ex Tax: £3.54</span></p></div></div></div></div>""",
        "£{price} ",
        '<span class="price-new">£{price}</span> <span class="price-old">£{was}</span>',
    ),
    "table": (
        "<table><tr><th>Item</th><th>Postage</th><th>Price</th><th></th></tr>{}</table>",
        """<tr><td><a href="{url}">{title}</a></td><td>£2.95</td><td>{prices}</td>
        <td><a href="/buy?id={n}">Buy now</a></td></tr>""",
        "£{price}",
        "<strike>£{was}</strike> <font color=red>£{price}</font>",
    ),
    "table of two rows an item": (
        "<table>{}</table>",
        """<tr><td rowspan=2><a href="{url}"><img src="{image}"></a></td>
        <td><b><a href="{url}">{title}</a></b></td></tr><tr><td>Our price: {prices}</td></tr>""",
        "£{price}",
        None,
    ),
    "utility classes": (
        '<div class="grid grid-cols-4 overflow-hidden">{}</div>',
        """<a href="{url}" class="group block"><div class="aspect-square"><img src="{image}" alt=""></div>
        <span class="text-xs uppercase">Hob and Home</span><p class="mt-4 text-sm">{title}</p>
        <div class="flex gap-2">{prices}</div><p class="text-xs">or 3 payments of £1.40</p></a>""",
        '<span class="font-bold">£{price}</span>',
        '<span class="line-through">£{was}</span><span class="font-bold">£{price}</span>',
    ),
    "hashed classes": (
        '<div class="x9f2">{}</div>',
        """<div class="k1"><a class="k2" href="{url}"></a><div class="k3"><img src="{image}" alt="{title}"></div>
        <div class="k4"><div class="k5"><span>{title}</span></div><div class="k6">4.5 (120)</div>
        <div class="k7">{prices}</div><div class="k0">Free delivery over £40</div></div></div>""",
        '<div class="k8"><span>£</span><span>{whole}</span><sup>{cents}</sup></div>',
        '<div class="k9">£{was}</div><div class="k8"><span>£</span><span>{whole}</span><sup>{cents}</sup></div>',
    ),
    "one line an item": (
        "<ul>{}</ul>",
        '<li><a href="{url}">{title}</a> - {prices}</li>',
        "£{price}",
        "£{price} (was £{was})",
    ),
}

FRAME = """<html lang="en"><body><header><a href="/"><img src="/logo.png" alt="Hob and Home"></a>
<p><a href="/delivery">Free delivery on orders over £40</a></p><a href="/cart">Basket £0.00</a>
<div class="minicart"><p>No products in the basket.</p></div>
<nav><a href="/c/1">Cookware</a><a href="/c/2">Gifts under £20</a></nav></header>
<div class="page"><div class="left"><ul><li><a href="?p1">£0.00 - £9.99</a> (2)</li>
<li><a href="?p2">£10.00 - £19.99</a> (5)</li><li><a href="?p3">£20.00 and above</a> (1)</li></ul></div>
<div class="right"><h1>Search</h1>{}</div></div><footer><a href="/terms">Terms</a></footer></body></html>"""


def listing(layout, goods=GOODS, folder="p"):
    around, card, plain, reduced = LAYOUTS[layout]
    cards = []
    for n, (title, price, was) in enumerate(goods):
        whole, cents = price.split(".")
        fields = {
            "title": title,
            "short": title if len(title) < 20 else title[:17] + "...",
            "url": f"/{folder}/{n}",
            "image": f"/i/{n}.jpg",
            "price": f"{int(whole):,}.{cents}",
            "german": f"{int(whole):,}".replace(",", ".") + f",{cents}",
        } | {"n": n, "was": was, "whole": whole, "cents": cents}
        prices = (reduced if was and reduced else plain).format(**fields)
        cards.append(card.format(prices=prices, **fields))
    return around.format("".join(cards))


def page(content, url=SEARCH, frame=FRAME):
    return Page(url, frame.format(content).encode(), NOW, "utf-8")
