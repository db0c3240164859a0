import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.links import same_page, untracked
from tests.shared import shared


@pytest.mark.parametrize(
    ("url", "clean"),
    [
        ("a.example/p?utm_source=x&variant=4&FBCLID=1&gclid=2#reviews", "a.example/p?variant=4"),
        ("a.example/p;jsessionid=AB12?id=4#:~:text=4", "a.example/p?id=4"),
        (
            "www.amazon.co.uk/x/dp/B01/ref=sr_1?keywords=a&qid=1&th=1",
            "www.amazon.co.uk/x/dp/B01?th=1",
        ),
        (
            "amazon.de/sspa/click?spc=1&url=%2Fdp%2FB01%2Fref%3Dsr%3Fpsc%3D1",
            "amazon.de/dp/B01?psc=1",
        ),
        ("www.ebay.de/itm/12?hash=item1&var=77&_trksid=p1", "www.ebay.de/itm/12?var=77"),
        ("www.ebay.de/itm/12?var=&amdata=x", "www.ebay.de/itm/12"),
    ],
)
def test_tracking_goes(url, clean):
    assert untracked(f"https://{url}") == f"https://{clean}"


@pytest.mark.parametrize(
    "url",
    [
        "a.example/p?ref=AB12&tag=red&hash=9f&sr=2&pk_product=3",
        "a.example/#/product/4",
        "a.example/shirt#size=m",
        "notamazon.com/p?tag=red",
        "amazon.com.a.example/p?tag=red",
        "www.amazon.com/s?keywords=tea",
        "www.amazon.com/sspa/click?url=https%3A%2F%2Fa.example",
    ],
)
def test_what_may_name_a_product_stays(url):
    assert untracked(f"https://{url}") == f"https://{url}"


def test_same_page():
    assert same_page("HTTPS://A.example:443?b=2&a=1&utm_id=3") == same_page(
        "https://a.example/?a=1&b=2"
    )
    others = ["https://a.example/p", "https://a.example/P", "https://a.example:80/p"]
    assert len(set(map(same_page, others))) == 3


def test_real_addresses_stay_distinct_and_lose_their_wrappers():
    for page in json.loads(shared("pages/listing/expected.json").read_text("utf-8")).values():
        urls = {item["url"] for item in page["items"] if item.get("url")}
        clean = set(map(untracked, urls))
        assert len(clean) == len(urls)
        assert not any(mark in url for url in clean for mark in ("/sspa/", "qid=", "hash="))


@given(st.lists(st.sampled_from(["utm_id=1", "id=2", "tag=x", "/dp/B1", *"?&#/="])).map("".join))
def test_cleaning_twice_changes_nothing(rest):
    once = untracked(f"https://www.amazon.com/{rest}")
    assert untracked(once) == once
