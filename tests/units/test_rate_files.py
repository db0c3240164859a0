from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.learning.comparing.rate_files import read_rates
from behaviours.errors import Refused

# The ECB's layout, with made-up rates.
ECB_XML = """<?xml version="1.0" encoding="UTF-8"?>
<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01"
    xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">
  <gesmes:subject>Reference rates</gesmes:subject>
  <Cube><Cube time='2027-02-26'>
    <Cube currency='USD' rate='1.25'/><Cube currency='GBP' rate='0.8'/>
  </Cube></Cube>
</gesmes:Envelope>"""


@pytest.mark.parametrize(
    "text",
    [
        ECB_XML,
        "Date, USD, GBP, \n26 February 2027, 1.25, 0.8, \n",
        "Date,USD,CYP,GBP,\n2027-02-26,1.25,N/A,0.8,\n2027-02-25,1.3,N/A,0.7,\n",
        "My rates\r\n\r\ndate;usd;gbp\r\n26.02.2027;1,25;0,8\r\n",
        "2027-02-26 1 EUR = 1.25 USD, 1 EUR = 0.8 GBP",
        "26 Feb 2027\n1 eur = 1,25 usd\n100 GBP = 125 EUR",
        "2/26/2027\nbase: EUR\nUSD 1.25\nGBP: 0.80",
        "26/02/2027\nbase EUR\nUSD 1,25\nGBP 0,8",
        "date,2027-02-26\ncurrency,rate\nEUR,1\nUSD,1.25\nGBP,0.8",
        'Currency,Per EUR,Date\nUSD,"1,25",2027-02-26\nGBP,"0,8",2027-02-26',
        "Exported 2027-03-04\nEUR,1E+00,2027-02-26\nUSD,1.25,2027-02-26\nGBP,8E-01,2027-02-26",
        "Feb 26, 2027\nEUR/USD\t1.25\nEUR/GBP\t0.8",
    ],
)
def test_one_table_in_many_forms(text):
    table = read_rates(text, "test")
    assert (table.day, table.base) == (date(2027, 2, 26), "EUR")
    assert table.rates == {"EUR": 1, "USD": Decimal("1.25"), "GBP": Decimal("0.8")}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "no rates"),
        ("1 EUR = 1.25 USD", "no date"),
        ("2027-02-26\nUSD 1.25", "base EUR"),
        ("01/02/2027 1 EUR = 1.25 USD", "two ways"),
        ("2027-02-26 1 EUR = 1,450 KRW", "two ways"),
        ("2027-02-26 1 EUR = 0 USD", "above zero"),
        ("2027-02-26 1 EUR = 1.25 UDS", "UDS is not a currency"),
        ("2027-02-26\nbase EUR\nUSD 1.25\nUSD 1.5", "two different rates"),
        ("2027-02-26\nbase EUR\nUSD,1,25", "not one rate"),
        ("2027-02-26\n1 EUR = 1.25 USD\n1 GBP = 190 JPY", "nothing links"),
        ("2027-02-30 1 EUR = 1.25 USD", "not a date"),
        ("2027-02-26\ncurrency,value in EUR\nEUR,1\nUSD,0.8", "turns the rates round"),
        ("<html></html>", "not the ECB's"),
        (ECB_XML[:-9], "broken"),
        pytest.param("x" * 100_001, "more than", id="long"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(text, why):
    with pytest.raises(Refused, match=why):
        read_rates(text, "test")


def test_a_column_of_ones_is_the_base():
    table = read_rates("Date,USD,GBP\n2027-02-26,1,0.79", "test")
    assert (table.base, table.rates) == ("USD", {"USD": 1, "GBP": Decimal("0.79")})


_BITS = ["2027-02-26", "Date", "EUR", "USD", "base", "1", "0", "1.25", *' ,;="\n\r\t/<\0']


@given(st.lists(st.sampled_from(_BITS)).map("".join))
def test_any_text_gives_a_table_or_a_refusal(text):
    try:
        table = read_rates(text, "test")
    except Refused:
        return
    assert table.rates[table.base] == 1
