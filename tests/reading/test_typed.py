"""Typed cells stay what they are, and a setting that is accepted has an effect."""

import datetime
import decimal
import io
import uuid
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from helpers import contents

import fuzzylib as fz
from fuzzylib.reading.cleaning import cleaning_sentence

LINES = "transaction,item\n1,čaj\n2,žito\n"


@pytest.fixture
def parquet(tmp_path):
    def parquet(table, **source):
        table = pa.Table.from_pandas(table) if isinstance(table, pd.DataFrame) else pa.table(table)
        pyarrow.parquet.write_table(table, tmp_path / "data.parquet")
        return fz.read(tmp_path / "data.parquet", **source)

    return parquet


@pytest.fixture
def workbook(tmp_path):
    def workbook(rows, **source):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / "data.xlsx")
        return fz.read(tmp_path / "data.xlsx", **source)

    return workbook


def test_a_file_without_a_header_keeps_its_first_row(read):
    content = "39,clerk,low\n50,boss,high\n38,clerk,low\n"
    for data in (read(content, layout="table"), read(content, layout="table", header=False)):
        assert (len(data), contents(data)["1", "column 1"]) == (3, 39)
    assert read(content, layout="table", column_names=[*"abc"]).items == [*"abc"]
    assert read(content, layout="table", header=True).items == ["39", "clerk", "low"]
    with pytest.raises(fz.FuzzyRulesError, match="2 names for 3 columns"):
        read(content, layout="table", column_names=[*"ab"])


@pytest.mark.parametrize("years", ["2019,2020", "2556,2555", "2010,2020"])
def test_years_are_a_header(read, years):
    assert len(read(f"town,{years}\na,900,5000\nb,7000,800\n", layout="table")) == 2


def test_columns_that_spaces_line_up(read):
    data = read('  x   name    y\n1.5  "a b"   70\n 12  c       8\n', layout="table")
    assert (contents(data)["1", "name"], contents(data)["2", "y"]) == ("a b", 8)


def test_oranges_rows_of_types_and_roles(read):
    assert len(read("x\tkind\nc\td\n\tclass\n1\ta\n2\tb\n", layout="table")) == 2


def test_joined_exports_repeat_their_header(read):
    data = read(LINES + LINES)
    assert (len(data), data.cleaning["repeated_headers"]) == (2, 1)


@pytest.mark.parametrize("gap", [-1, "-1.0"])
def test_missing_marks_numbers_too(read, gap):
    data = read("height,weight\n170,70\n-1,80\n", layout="table", missing=[gap])
    assert (("2", "height") in contents(data), data.cleaning) == (False, {"missing_values": 1})
    lines = "transaction,item,quantity\n1,a,3\n1,a,-1\n1,void,1\n"
    assert contents(read(lines, missing=[gap, "Void"])) == {("1", "a"): 3}


@pytest.mark.parametrize(
    ("data", "source"),
    [
        (LINES, {"sheet": "May"}),
        (LINES, {"layout": "baskets", "item_separator": "|"}),
        (LINES, {"day_first": True}),
        ("@relation r\n@attribute a real\n@data\n1\n", {"header_line": 2}),
        (pd.read_csv(io.StringIO(LINES)), {"encoding": "cp1250"}),
        ([["a"]], {"separator": ";"}),
        (None, {"simulate": {}, "exclude": "a"}),
    ],
)
def test_a_key_without_effect_is_refused(read, data, source):
    with pytest.raises(fz.FuzzyRulesError, match=f"`{[*source][-1]}` has no meaning"):
        (read if isinstance(data, str) else fz.read)(data, **source)


def test_long_and_binary_ids_stay_distinct(parquet):
    numbers = [202401010000000001, 202401010000000002]
    ids = [uuid.UUID(int=2**127 + at).bytes for at in range(2)]
    for keys in (list(map(decimal.Decimal, numbers)), numbers):
        assert list(parquet({"transaction": keys, "item": [*"aa"]}).ids) == list(map(str, numbers))
    for kind in (pa.binary(), pa.binary(16), pa.uuid()):
        data = parquet({"transaction": pa.array(ids, kind), "item": [*"aa"]})
        assert list(data.ids) == [own.hex() for own in ids]


def test_ids_that_have_lost_digits_are_refused(read, workbook, parquet):
    for attempt in (
        lambda: read("transaction,item\n2.02401E+17,a\n"),
        lambda: workbook([["transaction", "item"], [202401010000000001.0, "a"]]),
        lambda: parquet({"transaction": [202401010000000001.0], "item": ["a"]}),
        lambda: parquet({"transaction": pa.array([2**24 + 1.0], "float32"), "item": ["a"]}),
    ):
        with pytest.raises(fz.FuzzyRulesError, match=r"column 'transaction'.*lost its last digits"):
            attempt()


def test_number_cells_ignore_the_decimal_mark(workbook, parquet):
    data = workbook([["x"], [1.234], ["-"], [3], [2.125], ["1,5"]], layout="table", decimal=",")
    assert list(data.values) == [1.234, 1.5, 2.125, 3]
    assert list(parquet({"x": [decimal.Decimal("1.234")]}, layout="table", decimal=",").values) == [
        1.234
    ]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("#DIV/0!", "row 3, column 'b': '#DIV/0!' is not a finite number"),
        ("#REF!", "'#REF!' is not a finite number"),
        ("=A3+1", "cell B3: the formula has no saved value"),
    ],
)
def test_a_spreadsheets_errors_are_errors(workbook, cell, message):
    rows = [["a", "b"], [1, 2], [3, cell]]
    with pytest.raises(fz.FuzzyRulesError, match=message):
        workbook(rows, layout="matrix")
    assert workbook(rows, layout="matrix", ignore="b").items == ["a"]


def test_a_spreadsheets_na_is_counted(workbook):
    assert workbook([["a", "b"], [1, "#N/A"]], layout="matrix").cleaning["missing_values"] == 1


def test_a_stated_encoding_is_strict(read):
    assert read(LINES.encode("cp1250"), encoding="cp1250").items == ["čaj", "žito"]
    assert read(LINES.encode("utf-8-sig"), encoding="utf-8").items == ["čaj", "žito"]
    with pytest.raises(fz.FuzzyRulesError, match="line 2: this is not utf-8 text"):
        read(LINES.encode("cp1250"), encoding="utf-8")


@pytest.mark.parametrize("item", ["чай".encode("cp1251"), "é".encode() + b"\xff"])
def test_an_assumed_encoding_is_told(read, caplog, item):
    data = read(b"transaction,item\n1," + item)
    told = cleaning_sentence("characters_decoded_as_windows-1252", 3)
    assert told in (cleaning_sentence(*count) for count in data.cleaning.items())
    assert "windows-1252" in told and "`encoding`" in told and told in caplog.text


def test_an_installed_detector_has_no_say_in_the_encoding(read, monkeypatch):
    monkeypatch.setattr("bs4.dammit._chardet_dammit", lambda _: "cp949")
    text = "transaction,item\n1,牛乳、パン\n"
    with pytest.raises(fz.FuzzyRulesError, match="neither UTF-8 nor Windows-1252; set `encoding`"):
        read(text.encode("shift_jis"))
    assert read(text.encode("shift_jis"), encoding="shift_jis").items == ["牛乳、パン"]


@pytest.mark.parametrize("kind", ["float16", "float32"])
def test_short_floats_are_as_written(parquet, kind):
    frame = pd.DataFrame({"x": np.array([0.7, 0.1, np.nan], kind), "y": 1})
    for data in (fz.read(frame, layout="table"), parquet(frame, layout="table")):
        assert list(data.values_of(0)) == [0.1, 0.7]


def test_dates_periods_durations_and_categoricals(read, parquet):
    frame = pd.DataFrame(
        {
            "day": [datetime.date(2024, 1, 5), datetime.date(2024, 2, 6)],
            "moment": pd.to_datetime(["2024-01-05 10:00", "2024-02-06 11:30"], utc=True),
            "month": pd.period_range("2024-01", periods=2, freq="M"),
            "wait": pd.to_timedelta([90, 3000], "min"),
            "grade": pd.Categorical([3, 1]),
        }
    )
    for data in (fz.read(frame, layout="table"), parquet(frame, layout="table")):
        assert data.categories == {0: ["1", "3"], 1: ["2024-01", "2024-02"]}
        assert data.cleaning == {"date_columns_ignored": 3}
    assert read(frame.to_csv(index=False), layout="table").items == ["grade", "month"]
    assert "day" in fz.read(frame, layout="table", nominal="day").items


def test_an_item_named_total_is_kept(read):
    content = "item,transaction,quantity\ntea,1,2\njam,1,3\nTotal,7,1\n"
    assert "Total" in read(content).items
    assert len(read("who,a,b\nx,1,2\ny,3,4\nTotal,4,6\n", layout="matrix", transaction="who")) == 2
    assert len(fz.read(pd.DataFrame({"kind": ["a", "Total"], "x": [1, None]}), layout="table")) == 2
    assert len(read("@relation r\n@attribute k {a,Total}\n@data\na\nTotal\n")) == 2


HEAD = (
    "@relation r\n@attribute 'mother\\'s age' numeric\n@attribute k {a, 'b, c', \"it's\"}\n@data\n"
)


@pytest.mark.parametrize(
    "rows",
    [
        "0,'b, c'\n2,a\n?,\"it's\"\n",
        "0 'b, c'\n2   a\n? 'it\\'s'\n",
        "0\t\"b, c\"\n2\ta\n?\t'it\\'s'\n",
        "0,'b, c' % first, 'quoted\n% alone\n2,a % second\n?,\"it's\"\n",
        "{1 'b, c'}\n{0 2}\n{0 ?, 1 \"it's\"}\n",
        "{1 'b, c'}, {1}\n2,a,{1.0}\n?,\"it's\"\n",
    ],
)
def test_arff_as_weka_writes_it(read, rows):
    assert contents(read(HEAD + rows)) == {
        ("1", "mother's age"): 0,
        ("2", "mother's age"): 2,
        ("1", "k"): "b, c",
        ("2", "k"): "a",
        ("3", "k"): "it's",
    }


def test_arff_values_that_differ_in_case_stay_apart(read):
    head = "@relation r\n@attribute g {AA,Aa,aa}\n@attribute d date yyMMdd\n@data\n"
    data = read(head + "AA,240105\nAa,240106\naa,240107\n")
    assert (data.items, data.categories) == (["g"], {0: ["AA (1)", "Aa (2)", "aa (3)"]})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEAD + "1,a\n2,a,{5}\n", "line 6: instance weights"),
        (HEAD + "{0 1, 2 a}\n", "line 5: expected pairs"),
        (HEAD + "1,a,3\n", "line 5: 3 values for 2 attributes"),
        ("@relation r\n@attribute bag relational\n@end bag\n@data\n", "relational attributes"),
    ],
)
def test_arff_that_cannot_be_read_names_the_feature(read, content, message):
    with pytest.raises(fz.FuzzyRulesError, match=message):
        read(content)


def test_a_parquet_folder(tmp_path):
    lines = pd.DataFrame(
        {"transaction": [1, 1, 2], "item": [*"aba"], "shop": ["007", "007", "x/y"]}
    )
    lines.to_parquet(tmp_path / "sales", partition_cols=["shop"])
    (tmp_path / "sales" / "_SUCCESS").touch()
    assert contents(fz.read(tmp_path / "sales", context="shop")) == contents(
        fz.read(lines, context="shop")
    )
    (tmp_path / "empty").mkdir()
    with pytest.raises(fz.FuzzyRulesError, match="holds no Parquet file"):
        fz.read(tmp_path / "empty")


def test_zstandard_is_read_and_deflate64_is_named(read):
    assert len(read(pa.compress(LINES.encode(), "zstd", asbytes=True), "data.csv.zst")) == 2
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", LINES)
        archive.filelist[0].compress_type = 9
    with pytest.raises(fz.FuzzyRulesError, match="compression method is not supported"):
        read(buffer.getvalue(), "data.zip")
