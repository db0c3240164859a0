"""Files as people save them, read into plans."""

import io
import json
import zipfile
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from agents.privacy.transfer.cells import as_text, from_text
from agents.privacy.transfer.entries import BadFile
from agents.privacy.transfer.reading import read_file
from agents.runtime.tables import BadTable
from tests.shared import shared

NOW = datetime(2030, 1, 1, tzinfo=UTC)
A, B = "http://127.0.0.1:9/p/a", "http://127.0.0.1:9/p/b"
HOUR = timedelta(hours=1)


def read(content):
    return list(read_file(content.encode() if isinstance(content, str) else content, NOW))


def plans(content):
    found = [entry.plan for entry in read(content) if entry.plan]
    return [(*plan.urls, plan.terms.model_dump(exclude_none=True)) for plan in found]


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return out.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        f"url,title,target,every\n{A},Kettle,1299.50,2h\n{B},,,\n",
        f"My list\n\nCheck every;Max price;Product name;Link\n2 hours;1.299,50;Kettle;{A}\n;-;;{B}",
        f"Item\tWhere\tTargetPrice\tinterval_minutes\nKettle\t{A}\t1 299,50\t120\n\t{B}",
        f'Kettle,{A},"1,299.50",every 2h\n,{B},,',
        f"1;{A};Kettle;1299,50;2 h\n2;{B};;;",
        f"- Kettle: {A} under 1299,50 every 2h\r\n- <{B}>\r\n",
        f"Name,Image URL,URL,Price,Alert below,Frequency\nKettle,{B},{A},9,1299.5,2h\n,,{B},7,,",
    ],
)
def test_one_list_in_many_shapes(text):
    terms = {"title": "Kettle", "below": Decimal("1299.5"), "every": 2 * HOUR}
    assert plans(text) == [(A, terms), (B, {})]


def test_a_comma_in_an_address_is_no_separator():
    assert plans(f"{A},12,x.html\n{B},13,y.html") == [
        (f"{A},12,x.html", {}),
        (f"{B},13,y.html", {}),
    ]
    assert plans(f"{A}?ids=1,2\n{A}\n{B}")[0] == (f"{A}?ids=1,2", {})


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (f"{B},cheap,", "is not a price"),
        (f"{B},1.299,", "a fraction or thousands"),
        (f"{B},,5", "has no unit"),
        (f"{B},12,50,2h", "more cells"),
        (f"{A}?utm_source=x,,", "the same as line 2"),
        ("kettle,5,", "no web address"),
        ("http://[broken/,,", "not a web address"),
    ],
)
def test_a_skipped_row_has_its_reason(row, reason):
    good, bad = read(f"url,target,every\n{A},5,1h\n{row}")
    assert good.plan
    assert (bad.row, bad.plan) == ("line 3", None)
    assert reason in bad.reason


def test_a_date_with_slashes_counts_only_if_it_is_clear():
    one, two, unclear = read(f"url,until\n{A},24/12/2030\n{B},12/24/2030\n{B}c,03/04/2030")
    assert one.plan.terms.until == two.plan.terms.until
    assert f"{one.plan.terms.until:%F}" == "2030-12-24"
    assert "is unclear" in unclear.reason


def test_a_workbook_with_links_percentages_and_two_sheets():
    book = Workbook()
    book.active.append(["Product", "Target (EUR)", "Drop"])
    book.active.append(["Kettle", 79.99, 0.1])
    book.active["A2"].hyperlink, book.active["C2"].number_format = A, "0%"
    book.create_sheet().append([f'=HYPERLINK("{B}","Lamp")'])
    book.save(out := io.BytesIO())
    terms = {"title": "Kettle", "below": Decimal("79.99"), "currency": "EUR", "drop_percent": 10}
    assert plans(out.getvalue()) == [(A, terms), (B, {})]


def test_a_real_backup():
    found = [e.plan for e in read(shared("imports/changedetection-backup.zip").read_bytes())]
    assert [plan.terms.below for plan in found] == [None, None, None, 80, None]
    assert [point.in_stock for point in found[2].histories[0].points] == [False, True]
    assert [point.price for point in found[4].histories[0].points] == [100, 84]
    assert (found[4].terms.drop_percent, found[4].terms.every) == (5, 3 * HOUR)


@pytest.mark.parametrize("old", [True, False])
def test_a_backup_gives_terms_and_history_and_no_token(old):
    watch = {"url": A, "paused": True, "processor": "restock_diff", "headers": {"Key": "SECRET"}}
    watch |= {"time_between_check": {"hours": 2}, "notification_urls": ["json://SECRET"]}
    limits, tagged = {"price_change_min": 80}, {"url": B, "tags": ["t"]}
    tag = {"overrides_watch": True}
    tag["restock_settings" if old else "processor_config_restock_diff"] = {"price_change_min": 7}
    application = {"api_access_token": "SECRET", "tags": {"t": tag} if old else {}}
    index = {"settings": {"application": application}}
    files = {"u/s.txt": "In Stock: True - Price: 90.0"}
    if old:
        watching = {"u": watch | {"restock_settings": limits}, "v": tagged, "w": {}}
        files["url-watches.json"] = index | {"watching": watching}
        files["u/history.txt"] = "1700000000,/datastore/u/s.txt\n"
    else:
        files |= {"changedetection.json": index, "u/watch.json": watch, "v/watch.json": tagged}
        files |= {"u/restock_diff.json": {"restock_diff": limits}, "t/tag.json": tag}
        files |= {"u/history-restock_diff.txt": "1700000000,s.txt\n", "w/watch.json": "{"}
    backup = zipped({f"backup/{name}": content for name, content in files.items()})
    assert plans(backup) == [
        (A, {"below": 80, "every": 2 * HOUR, "paused": True}),
        (B, {"below": 7}),
    ]
    entries = read(backup)
    assert entries[0].plan.histories[0].points[0].price == 90
    assert "damaged" in entries[2].reason
    assert "SECRET" not in repr(entries)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"url-watches.json": " " * 2**23}), "times its size"),
        (zipped({"url-watches.json": "{}"})[:-9], "damaged"),
        (zipped({"photo.txt": "x"}), "nothing to watch"),
        ('{"a": ' * 100_000, "not valid JSON"),
        (f"url,target,max price\n{A},1,2", "seem to say the same"),
    ],
    ids=["bomb", "cut", "foreign", "deep", "two targets"],
)
def test_a_file_of_no_use_is_refused(content, cause):
    with pytest.raises(BadFile, match=cause):
        read(content)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*',;\t\n" %=', A, "url", "target", "every", "until", "9", "2h"])))
def test_any_text_gives_entries_or_a_refusal(parts):
    try:
        entries = read("".join(parts))
    except (BadFile, BadTable):
        return
    assert all(bool(entry.plan) != bool(entry.reason) for entry in entries if entry.row)


@settings(derandomize=True)
@given(st.text("=+-@'1a ", max_size=6))
def test_text_stays_text_and_comes_back(text):
    assert not as_text(text).startswith(tuple("=+-@"))
    assert from_text(as_text(text)) == text
