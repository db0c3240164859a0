import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from agents.runtime.tables import BadTable, read_table


def workbook(*rows):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "name,price\nthé,1234.5\nrice,\n".encode(),
        "Name ; Price\r\nthé;1.234,50 €\r\n;\r\nrice;n/a\r\n".encode("utf-8-sig"),
        "My list\n\nname\tprice\nthé\t1234,5\nrice\n".encode("utf-16"),
        'sep=,\nname,price,\nthé,"$1,234.50",\nname,price,\nrice,,\n'.encode(),
        "name;price\nthé;1234,5 €\nrice;\n".encode("cp1252"),
        workbook(["My list"], [], ["name", "price"], ["thé", 1234.5], ["rice", None]),
    ],
    ids=["plain", "continental", "unicode text", "excel", "windows", "xlsx"],
)
def test_tables_as_people_save_them(content):
    table = read_table(content)
    assert table.columns == ["name", "price"]
    assert table.texts("name") == ["thé", "rice"]
    assert table.numbers("name") is None
    assert table.numbers("price") == [1234.5, None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a,A\n1,2", "two columns named a"),
        (b"a,b\n1,2\n1,2,3", "line 3 has more cells"),
        (b"a;b\n1.234;2", "line 2: a 1.234 may be"),
        (b'a,b\n"1,2\n3,4', "not a CSV table"),
        (b"\xd0\xcf\x11\xe0\0\0\x81", "CSV UTF-8"),
        (b"PK\x03\x04junk", "damaged"),
        (b"b,c\n1,2", "no column a"),
        (b"a,b\n" * 300, "larger than"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(content, cause):
    with pytest.raises(BadTable, match=cause):
        read_table(content, max_bytes=1000).numbers("a")


@settings(derandomize=True, deadline=None)
@given(st.text('ab1.,;"\n\r\t -'))
def test_any_text_is_a_table_or_is_refused(text):
    try:
        table = read_table(text.encode())
        widths = {len(row) for row in table.rows}
    except BadTable:
        return
    assert widths <= {len(table.columns)}
