import pytest

from agents.catalogue.products.offers import table_of_offers
from agents.catalogue.products.reading import catalogue_of
from agents.runtime.tables import BadTable
from ontology.offers import Offer
from tests.catalogue.support import CITY, catalogue
from tests.shared import shared


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["8GB", "16 gb", "1TB", "?"], ["8 GB", "16 GB", "1,024 GB", "not given"]),
        (["500 g", "1.5kg", "250g"], ["500 g", "1,500 g", "250 g"]),
        (['13.3"', "15 in", "17″"], ["13.3 inches", "15 inches", "17 inches"]),
        (["1.299,50 €", "12,5 €", "n/a"], ["1,299.5 €", "12.5 €", "not given"]),
        (["Red", "red", "dark  blue"], ["Red", "Red", "dark blue"]),
        (["5 kg", "5 GB"], ["5 kg", "5 GB"]),
        (["2011", "2012"], ["2011", "2012"]),
    ],
)
def test_values_are_read_as_people_write_them(cells, said):
    (size,) = catalogue("name;size\n" + "".join(f"x;{cell}\n" for cell in cells)).attributes
    assert [size.value(code) for code in size.codes] == said


def test_a_row_of_units_and_a_row_of_totals_are_no_products():
    products = catalogue("name,colour,mass\n,,(kg)\nmug,red,１\njug,Red.,2.5\nTotal,,3.5\n")
    assert products.names == ["mug", "jug"]
    assert [products.facts(row) for row in (0, 1)] == [
        {"colour": "red", "mass": "1 kg"},
        {"colour": "red", "mass": "2.5 kg"},
    ]


def test_identifiers_are_never_asked_about():
    rows = "".join(f"{n},AB-{n}77,{n + 500},Lamp {n},{n % 3}\n" for n in range(20))
    text = "Product_ID,article,position,name,bulbs\n" + rows
    for wanted in (None, ["product_id", "article", "bulbs"]):
        assert [a.column for a in catalogue(text, wanted).attributes] == ["bulbs"]


def test_products_without_names_are_told_apart_by_their_attributes():
    text = "make,doors,price\naudi,2,100\naudi,4,100\nsaab,4,90\nsaab,4,90\n"
    assert catalogue(text).names == [
        "audi, price 100, doors 2",
        "audi, price 100, doors 4",
        "saab, price 90, number 1",
        "saab, price 90, number 2",
    ]


def test_a_product_keeps_its_key_when_prices_and_order_change():
    before = catalogue("name,colour,price\nmug,red,4\nmug,blue,5\n")
    after = catalogue("name,colour,price\nmug,blue,6\njug,red,9\nmug,red,3\n")
    assert [after.rows[key] for key in before.keys] == [2, 0]


def test_the_car_city_has_the_papers_size():
    assert (len(CITY), len(CITY.attributes)) == (312, 11)


@pytest.mark.parametrize(("text", "why"), [("name,price\n", "not 0"), ("id,sku\n1,2\n", "no name")])
def test_a_table_that_is_no_catalogue_is_refused(text, why):
    with pytest.raises(BadTable, match=why):
        catalogue(text)


def test_a_shopify_export_gives_a_product_for_each_published_variant():
    products = catalogue(
        "Handle,Title,Body (HTML),Vendor,Type,Published,"
        "Option1 Name,Option1 Value,Variant Price,Image Src\n"
        "mitt,Mitt,<p>Warm &amp; dry</p>,Fell,Gloves,true,Size,Small,20.00,a.jpg\n"
        "mitt,,,,,,,Large,22.50,\n"
        "mitt,,,,,,,,,b.jpg\n"
        "wax,Wax,,Tarn,Care,TRUE,Title,Default Title,5.00,\n"
        "old,Old,,Tarn,Care,false,Title,Default Title,1.00,\n"
    )
    assert products.names == ["Mitt, Small", "Mitt, Large", "Wax"]
    assert products.facts(1) == {
        "brand": "Fell",
        "type": "Gloves",
        "size": "Large",
        "price": "22.50",
    }
    assert (products.links[1], products.descriptions[1]) == ("/products/mitt", "Warm & dry")


def test_a_woocommerce_export_gives_variations_with_their_parents_category():
    products = catalogue(shared("catalogues/woocommerce_sample_products.csv").read_bytes())
    assert len(products) == 22
    assert not {"Hoodie", "Hoodie with Pocket"} & set(products.names)
    facts = products.facts(products.names.index("Hoodie - Red, No"))
    assert (facts["category"], facts["color"], facts["price"]) == ("Hoodies", "Red", "42")


def test_prices_in_two_currencies_share_no_range():
    prices = [("5", "USD"), ("7", "USD"), ("900", "JPY")]
    offers = [Offer(title=p, url=f"http://a.example/{p}", price=p, currency=c) for p, c in prices]
    products = catalogue_of(table_of_offers(offers))
    assert (products.price.numbers, products.price.unit) == ([5, 7], "USD")
    assert "900 JPY" in products.descriptions[2]
