from decimal import Decimal

import pytest
from babel.numbers import format_currency, get_currency_precision
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.vendor.reading.prices import Locale, Price, find_prices, locale_of, read_price
from scenarios.benchmarks.product_pages import score_price_texts
from tests.shared import DATA, shared

MARKETS = (
    "en_US:USD en_GB:GBP en_CA:CAD fr_CA:CAD en_AU:AUD en_IN:INR en_ZA:ZAR de_DE:EUR de_AT:EUR "
    "de_CH:CHF fr_FR:EUR nl_NL:EUR it_IT:EUR es_ES:EUR es_MX:MXN es_CL:CLP es_AR:ARS pt_BR:BRL "
    "pt_PT:EUR pl_PL:PLN cs_CZ:CZK hu_HU:HUF ro_RO:RON sv_SE:SEK da_DK:DKK nb_NO:NOK ru_RU:RUB "
    "uk_UA:UAH tr_TR:TRY ja_JP:JPY zh_CN:CNY ko_KR:KRW th_TH:THB vi_VN:VND id_ID:IDR he_IL:ILS "
    "ar_SA:SAR ar_EG:EGP ar_KW:KWD en_US:EUR de_DE:GBP"
)


@pytest.mark.parametrize(
    ("text", "country", "amount", "currency"),
    [
        ("EUR 10,79", None, "10.79", "EUR"),
        ("1 199€95", "FR", "1199.95", "EUR"),
        ("$10.44 to $15.96", "US", "10.44", "USD"),
        ("10 - 20 €", None, "10", "EUR"),
        ("Size 40 - 59,90 €", None, "59.90", "EUR"),
        ("49,-", "DE", "49", None),
        ("Rs. 1,499", "IN", "1499", "INR"),
        ("Rs. 1,499", None, "1499", None),
        ("₹1,23,456.00", None, "123456", "INR"),
        ("￥300", "JP", "300", "JPY"),
        ("￥300", None, "300", None),
        ("AU $12", "US", "12", "AUD"),
        ("$12 CAD", "US", "12", "CAD"),
        ("$24.990", "CL", "24990", "CLP"),
        ("$12", "DE", "12", None),
        ("$.99", "US", "0.99", "USD"),
        ("١٢٣٫٥٠ ر.س", None, "123.50", "SAR"),
        ("KD 1.250", "KW", "1.25", "KWD"),
        ("CHF 1'299.00", None, "1299", "CHF"),
        ("299 kr", "NO", "299", "NOK"),
        ("Qty 2 $15", "US", "15", "USD"),
        ("-20% 8,00 €", None, "8", "EUR"),
    ],
)
def test_reads_a_price(text, country, amount, currency):
    assert read_price(text, Locale(country=country)) == Price(Decimal(amount), currency)


@pytest.mark.parametrize("text", ["", "Free", "$0.00", "50%", "1.2.3 €", "$" + "9" * 5000])
def test_no_price(text):
    assert read_price(text, Locale()) is None


def test_the_shops_own_currency_settles_a_sign_and_names_a_bare_number():
    locale = Locale(country="US", currency="CAD")
    assert {read_price(text, locale).currency for text in ("$5", "5")} == {"CAD"}
    assert read_price("5 €", locale).currency == "EUR"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Was $20 $15 now, 3 left", ["$20", "$15"]),
        ("20 € 15 €", ["20 €", "15 €"]),
        ("Radeon R 580, 12 km, model EV10G53885KR", []),
    ],
)
def test_finds_prices_in_running_text(text, found):
    assert [text[m.start : m.end] for m in find_prices(text, Locale(country="US"))] == found


@pytest.mark.parametrize(
    ("url", "language", "locale"),
    [
        ("https://shop.example.co.uk/", "en-US", Locale("en", "GB")),
        ("https://shop.example/en-ca/p/1", None, Locale("en", "CA")),
        ("https://shop.example/", "sv", Locale("sv", "SE")),
        ("https://shop.example/", "es", Locale("es")),
        ("https://shop.io/", "pt_BR", Locale("pt", "BR")),
        ("not an address", "{{lang}}", Locale()),
    ],
)
def test_locale_of(url, language, locale):
    assert locale_of(url, language) == locale


@settings(derandomize=True, deadline=None, max_examples=600)
@given(
    st.sampled_from(MARKETS.split()), st.integers(1, 10**9), st.sampled_from(["latn", "default"])
)
def test_reads_back_what_babel_writes(market, units, digits):
    tag, currency = market.split(":")
    amount = Decimal(units).scaleb(-get_currency_precision(currency))
    text = format_currency(amount, currency, locale=tag, numbering_system=digits)
    assert read_price(text, locale_of("https://shop.example", tag)) == Price(amount, currency)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.text("0159٣ .,'٫٬，-–$€RsEU%\xa0"))
def test_any_text_gives_valid_prices_in_order(text):
    end = 0
    for mention in find_prices(text, Locale()):
        assert 0 < mention.price.amount < 10**12
        assert end <= mention.start < mention.end
        end = mention.end


def test_real_price_texts():
    shared("pages/prices.jsonl")
    right, total = score_price_texts(DATA)
    assert right >= 0.985 * total
