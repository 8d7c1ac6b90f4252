"""Files as people really save and type them."""

import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import AWKWARD, contents

import fuzzylib as fz
from fuzzylib.reading.ratings import read_ratings
from fuzzylib.settings.algebras import Algebras

CLEAN = "transaction,item,quantity\n1,crème,1.5\n1,milk,1200\n2,milk,2\n3,milk,3\n"
EXPECTED = {("1", "crème"): 1.5, ("1", "milk"): 1200, ("2", "milk"): 2, ("3", "milk"): 3}
EUROPEAN = CLEAN.replace(",", ";").replace("1.5", "1,5")
VARIANTS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "points in thousands": EUROPEAN.replace("1200", "1.200"),
    "spaces in thousands": EUROPEAN.replace("1200", "1\xa0200,00"),
    "commas in thousands": CLEAN.replace("1200", '"1,200"'),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": "Sales, by till\nWeek 1\n\n" + CLEAN,
    "padded title": "Sales;;\nExported;2024;\n;;\n" + EUROPEAN,
    "wide title": "Report,Shop 3\n\n" + CLEAN,
    "excel's hint": "sep=;\n" + EUROPEAN,
    "empty rows": "\n" + CLEAN.replace("\n2", "\n\n,,\n  \n2") + "\n\n",
    "spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": CLEAN.replace(",milk", ', "milk"'),
    "empty column": CLEAN.replace("\n", ",\n"),
    "letter case": CLEAN.replace("item", "ITEM").replace("2,milk", "2,Milk "),
    "decomposed accent": CLEAN.replace("1,crème,1.5", "1,crème,1\n1,crème,0\n1,cre\u0300me,.5"),
    "hard spaces and wide letters": CLEAN.replace("2,milk", "2,\u200b\uff4dilk\xa0"),
    "repeated lines": CLEAN.replace("2,milk,2", "2,milk,5\n2,milk,-3"),
    "accountants' returns": CLEAN.replace("2,milk,2", "2,milk,6\n2,milk,(3)\n2,milk,1-"),
    "currency": CLEAN.replace("2,milk,2", "2,milk,$5.00\n2,milk,-$3.00"),
    "units": CLEAN.replace("\n", " kg\n").replace("quantity kg", "quantity"),
    "totals": CLEAN + "Total,,1206.5\n",
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("named", [False, True])
def test_a_variant_gives_the_clean_files_result(read, variant, named):
    columns = {key: key.title() for key in ("transaction", "item", "quantity")} if named else {}
    assert contents(read(VARIANTS[variant], **columns)) == EXPECTED


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("ending", "pack"),
    [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress), ("zip", zipped)],
)
def test_compressed_files(read, ending, pack):
    packed = pack(CLEAN.encode())
    assert contents(read(packed, f"data.csv.{ending}")) == EXPECTED
    with pytest.raises(fz.FuzzyRulesError, match=f"data.csv.{ending}: cannot be read"):
        read(packed[:-12], f"data.csv.{ending}")


def test_typed_formats(tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN), dtype={"transaction": float, "item": "category"})
    frame.to_parquet(tmp_path / "data.parquet")
    with pd.ExcelWriter(tmp_path / "data.xlsx", engine="openpyxl") as book:
        frame.to_excel(book, index=False, startrow=3, startcol=1)
        book.sheets["Sheet1"]["A1"] = "Sales"
        book.sheets["Sheet1"].merge_cells("B5:B6")
    for data in (frame, frame.set_index("transaction"), *tmp_path.iterdir()):
        assert contents(fz.read(data)) == EXPECTED


def test_a_workbook_with_several_sheets_asks_which(tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN))
    with pd.ExcelWriter(tmp_path / "data.xlsx", engine="openpyxl") as book:
        frame.head(1).to_excel(book, sheet_name="May", index=False)
        frame.to_excel(book, sheet_name="June", index=False)
    with pytest.raises(fz.FuzzyRulesError, match="set `sheet` to one of May, June"):
        fz.read(tmp_path / "data.xlsx")
    assert contents(fz.read(tmp_path / "data.xlsx", sheet="june")) == EXPECTED


def test_the_fields_formats_need_no_layout(read):
    arff = (
        "% x\n@RELATION r\n@attribute 'a b' real [0, 9]\n@attribute k{1,'x,y'}\n@inputs a\n@DATA\n"
    )
    data = read(arff + "0, 1\n<null>, 'x,y'\n-2,?\n", "data.dat")
    assert contents(data) == {("1", "a b"): 0, ("3", "a b"): -2, ("1", "k"): "1", ("2", "k"): "x,y"}
    assert data.cleaning == {"missing_values": 2}
    data = read("# x\n@ITEM=1=bread\n1 3:7:5 2\n3:4:4\n", "data.txt")
    assert contents(data) == {("1", "bread"): 5, ("1", "3"): 2, ("2", "3"): 4}


@pytest.mark.parametrize(
    ("content", "source", "message"),
    [
        (CLEAN.replace("1200", "abc"), {}, "data.csv, line 3, column 'quantity': 'abc' is not a"),
        (CLEAN.replace("1200", "inf"), {}, "data.csv, line 3, column 'quantity': 'inf' is not a"),
        ("T\n\n" + CLEAN.replace("1,cr", '\n"1\n",cr').replace("1200", "x"), {}, "line 7, column"),
        ("transaction;item;quantity\n1;a;1.200\n", {}, r"line 2.*1\.2 or 1200.*`decimal"),
        ('transaction,item,quantity\n1,a,"1,200"\n', {}, r"line 2.*1200 or 1\.2.*`decimal"),
        (EUROPEAN.replace(";3\n", ";3,5\n4;a;2.5\n"), {}, "line 6, column 'quantity': '2.5'"),
        (CLEAN + "4,salt, fine,1\n", {}, "line 6: 4 cells under a header of 3"),
        (CLEAN + "4,1\n", {}, "line 6: 2 cells under a header of 3"),
        (CLEAN.replace(",1200", ',"1200'), {}, "line 3: a quote is opened and never closed"),
        (CLEAN.replace(",milk", ',"milk', 2), {}, "line 3: a quote is opened and never closed"),
        ("transaction;item;quantity\n1;10.1;1.200\n", {}, r"line 2.*1\.2 or 1200.*`decimal"),
        ('x,y\n1.023,1\n"3,5",2\n', {"layout": "table"}, r"line 2.*1\.023 or 1023.*`decimal"),
        (CLEAN, {"quantity": "quantty"}, "no column 'quantty' for `quantity`. Did you mean 'quan"),
        (CLEAN.replace("quantity", "Item"), {}, "two columns are named 'item'"),
        ("a,b\n1,2\n", {}, "set `layout`"),
        (CLEAN, {"layout": "table", "item": "item"}, "`item` has no meaning in `layout: table`"),
        ("x,y\n1,1\n2,oops\n3,3\n", {"layout": "table"}, "line 3, column 'y': 'oops'.*`nominal`"),
        ("1,2\n3,4\n", {"layout": "table"}, "numbers, not names.*`header_line`"),
        ("who,a\nann,1\n", {"layout": "matrix"}, "line 2, column 'who'.*`transaction`"),
        ("transaction,item,quantity\n1,a,-1\n", {}, "no line is left"),
        ("transaction,item\n", {}, "no rows of data"),
        ("", {}, "the file is empty"),
        ("Title\n\n" + CLEAN, {"header_line": 2}, "the header is an empty line"),
        (CLEAN.encode("utf-16-le"), {}, "not text.*`encoding"),
        ("1 2:3:1 2\n1 2:3:1\n", {}, "line 2: expected items:total:quantities"),
    ],
)
def test_bad_input_names_its_cause(read, content, source, message):
    with pytest.raises(fz.FuzzyRulesError, match=message):
        read(content, **source)


def test_settings_settle_what_is_ambiguous(read):
    content = "transaction;item;quantity\n1;ž;1.200\n"
    assert contents(read(content, decimal=",")) == {("1", "ž"): 1200}
    assert contents(read(content.encode("utf-16-le"), decimal=".", encoding="utf-16-le")) == {
        ("1", "ž"): 1.2
    }
    assert contents(read("a;b\n1.200;2,5\n", layout="table"))["1", "a"] == 1200
    assert contents(read("x,y\n7,8\n1,2\n", layout="matrix", header_line=2))["1", "7"] == 1


def test_everything_dropped_or_merged_is_counted(read):
    lines = ["1,a,1", "1,A,2", "1,a,1", "", "2,b,1", "2,b,-1", ",a,1", "3,,1", "3,a,?", "1,fee,1"]
    data = read("\n".join(["Title", "transaction,item,quantity", *lines]), exclude=["FEE"])
    assert contents(data) == {("1", "a"): 4}
    assert data.cleaning == {
        "title_rows": 1,
        "empty_rows": 1,
        "item_spellings_merged": 1,
        "lines_without_transaction": 1,
        "lines_without_item": 1,
        "missing_values": 1,
        "lines_excluded": 1,
        "repeated_lines_summed": 3,
        "totals_not_positive": 1,
        "transactions_left_empty": 2,
        "items_left_empty": 2,
    }


def test_returns_cancel_decimal_sales_exactly(read):
    data = read("transaction,item,quantity\n1,a,0.1\n1,a,0.2\n1,a,-0.3\n1,b,1\n")
    assert data.items == ["b"]


def test_a_key_of_several_columns_and_no_quantity(read):
    data = read("day,till,item\n1,11,a\n11,1,a\n11,1,a\n", transaction=["day", "till"])
    assert contents(data) == {("1 / 11", "a"): 1, ("11 / 1", "a"): 2}
    assert data.cleaning["lines_counted_as_one"] == 3


def test_identifiers_stay_text(read):
    data = read("transaction,item\n" + "".join(f"01,{name}\n1,7\n" for name in AWKWARD))
    assert (set(data.items), list(data.ids)) == ({*AWKWARD, "7"}, ["01", "1"])


def test_two_codes_with_one_label_stay_two_items(read):
    content = "transaction,item,name\n1,a,Mug\n2,a,Mug\n3,a,broken\n1,b,Mug\n1,c,\n"
    assert read(content, label="name").labels == ["Mug (a)", "Mug (b)", "c"]


def test_roll_up_to_categories(read, tmp_path):
    (groups := tmp_path / "groups.csv").write_text("Code;Group\nA;Dairy\nb;Dairy\nc;dairy\n")
    content = "transaction,item,quantity\n1,a,1\n1,b,2\n1,c,-5\n1,d,4\n"
    data = read(content, categories=groups)
    assert contents(data) == {("1", "Dairy"): 3, ("1", "d"): 4}
    assert (data.cleaning["items_without_category"], data.cleaning["lines_rolled_up"]) == (1, 1)
    groups.write_text("code,group\na,Dairy\na,Fruit\n")
    with pytest.raises(fz.FuzzyRulesError, match=r"line 3.*already in the category 'Dairy'"):
        read(content, categories=groups)


def test_in_a_matrix_zero_means_not_bought(read):
    data = read(",a,b,c\nx,0,2,False\ny,,0,False\nz,1,NA,True\n", layout="matrix")
    assert (contents(data), len(data)) == ({("1", "b"): 2, ("3", "a"): 1, ("3", "c"): 1}, 3)


@pytest.mark.parametrize("missing", ["", "?", "<null>", "NA", " n/a "])
def test_in_a_table_zero_is_a_value_and_missing_cells_are_counted(read, missing):
    content = f"id,x,kind,zip,note\np,0,Cat,01,u\nq,-2,cat ,02,v\nr,{missing},Cat,01,w\n"
    data = read(content, layout="table", transaction="id", nominal=["zip"], ignore=["note"])
    assert contents(data) == {
        ("p", "x"): 0,
        ("q", "x"): -2,
        **{(row, "kind"): "Cat" for row in "pqr"},
        **{(row, "zip"): code for row, code in zip("pqr", ["01", "02", "01"], strict=True)},
    }
    assert data.cleaning["missing_values"] == 1
    assert read(content, layout="table", columns=["X"]).items == ["x"]


def test_ratings_as_people_type_them(tmp_path):
    path, algebra = tmp_path / "ratings.csv", Algebras().importance.build()
    path.write_text("Ratings\n\nItem;One;Two\n A ;very  IMPORTANT;VI\nMug;o;\nz;I;I\n", "utf-16")
    found = read_ratings(path, ["a", "b", "c"], ["a", "mug", "c"], algebra)
    assert found.intervals.tolist() == [[0.88, 1], [0.25, 0.75], [0.25, 0.75]]
    assert found.cleaning == {"items_without_rating": 1, "ratings_without_item": 1}
    path.write_text("item,one\na,Vital\n")
    with pytest.raises(fz.FuzzyRulesError, match="line 2, column 'one': 'Vital' is not a rating"):
        read_ratings(path, ["a"], ["a"], algebra)


def test_a_column_of_lists_is_no_evidence_of_decimal_commas(read):
    assert contents(read('sizes,w\n"1,2",1.250\nx,2.500\ny,3\n', layout="table"))["1", "w"] == 1.25


def test_na_is_a_category_unless_the_files_numbers_use_it_for_gaps(read):
    content = "region,x\nEU,1\nNA,2\nEU,{}\n"
    assert ("2", "region") in contents(read(content.format(""), layout="table"))
    assert ("2", "region") not in contents(read(content.format("NA"), layout="table"))
    assert ("2", "region") in contents(read(content.format("NA"), layout="table", missing=[]))


def test_a_pivots_index_names_its_transactions(tmp_path):
    lines = pd.read_csv(io.StringIO(CLEAN)).rename(columns={"transaction": "order"})
    wide = lines.pivot_table("quantity", "order", "item")
    wide.to_parquet(tmp_path / "wide.parquet")
    for data in (wide, tmp_path / "wide.parquet"):
        assert contents(fz.read(data, layout="matrix")) == EXPECTED


def test_unusual_dataframes():
    frame = pd.DataFrame({0: pd.cut([1, 4], [0, 2, 4]), 1: [np.float64(1.5), "NA"], 2: [2**70, 1]})
    assert contents(fz.read(frame, layout="table")) == {
        ("1", "0"): "(0, 2]",
        ("2", "0"): "(2, 4]",
        ("1", "1"): 1.5,
        ("1", "2"): 2**70,
        ("2", "2"): 1,
    }
    ticks = pd.DataFrame({"a": pd.array([None, True], "boolean"), "b": [1, 0]})
    assert contents(fz.read(ticks, layout="matrix")) == {("2", "a"): 1, ("1", "b"): 1}


@pytest.mark.parametrize("encoding", [None, "cp1252", "utf-16"])
def test_batches_give_what_one_piece_gives(read, tmp_path, monkeypatch, encoding):
    rng = np.random.default_rng(0)
    items = rng.choice(["crème", "Crème ", "two\nlines", "salt, fine", "", *"abcdef"], 3000)
    frame = pd.DataFrame({"transaction": rng.integers(0, 300, 3000), "item": items})
    frame["quantity"] = np.append(rng.integers(-1, 4, 2999), 70_000)
    content = ("Sales\n\n" + frame.to_csv(index=False) + "\n").encode(encoding or "utf-8-sig")
    stated = {"encoding": encoding} if encoding == "utf-16" else {}
    frame.to_parquet(tmp_path / "data.parquet")
    at_once = read(content, **stated), fz.read(tmp_path / "data.parquet")
    monkeypatch.setattr("fuzzylib.reading.text.BLOCK", 4000)
    monkeypatch.setattr("fuzzylib.reading.parquet.BATCH_ROWS", 700)
    monkeypatch.setattr("fuzzylib.reading.lines.LINES_AT_ONCE", 100)
    in_batches = read(content, **stated), fz.read(tmp_path / "data.parquet")
    for whole, batched in zip(at_once, in_batches, strict=True):
        assert contents(batched) == contents(whole) == contents(fz.read(frame))
        assert batched.cleaning.keys() == whole.cleaning.keys()
        assert batched.cleaning["item_spellings_merged"] == 1
    with pytest.raises(fz.FuzzyRulesError, match=r"line 3,?\d+, column 'quantity': 'x'"):
        read(content + "1,a,x".encode(encoding or "ascii").removeprefix(b"\xff\xfe"), **stated)


def test_a_long_file_that_changes_its_encoding_is_refused(read, monkeypatch):
    monkeypatch.setattr("fuzzylib.reading.text.BLOCK", 100)
    with pytest.raises(fz.FuzzyRulesError, match=r"not all of it is utf-8.*`encoding`"):
        read(b"transaction,item\n" + b"1,tea\n" * 50 + b"2,cr\xe8me\n")
