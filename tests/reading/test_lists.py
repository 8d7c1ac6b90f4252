"""Baskets in every form that people keep them."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from helpers import AWKWARD, contents
from hypothesis import given
from hypothesis import strategies as st

import fuzzylib as fz

FIVE = [["tea", "jam"], ["tea", "jam", "rye"], ["tea", "rye"], ["jam"], ["tea", "jam"]]
CODES = {"tea": "10", "jam": "20", "rye": "30"}
NUMBERS = [[CODES[item] for item in basket] for basket in FIVE]


def baskets_of(data):
    """Each transaction as {label: quantity}, in order."""
    found = {name: {} for name in data.ids}
    for (name, item), value in contents(data).items():
        found[name][item] = value
    return list(found.values())


def ones(baskets):
    return [dict.fromkeys(basket, 1) for basket in baskets]


def lines(baskets, separator=",", pad=None, before="", after=""):
    rows = [basket + [pad] * (3 - len(basket)) * (pad is not None) for basket in baskets]
    return "".join(
        before.format(at=at, count=len(row)) + separator.join(row) + after + "\n"
        for at, row in enumerate(rows, 1)
    )


WORDS = {
    "ragged": lines(FIVE),
    "padded": lines(FIVE, pad=""),
    "padded by R": lines(FIVE, pad="NA"),
    "semicolons": lines(FIVE, ";"),
    "tabs": lines(FIVE, "\t"),
    "spaces": lines(FIVE, " "),
    "spaces after commas": lines(FIVE, ", "),
    "closing commas": lines(FIVE, after=","),
    "quoted items": lines(FIVE, '","', before='"', after='"'),
    "numbered": lines(FIVE, before="{at},"),
    "numbered and padded": lines(FIVE, pad="", before="{at},"),
    "coded": lines(FIVE, before="T00{at},"),
    "named": "".join(f"{who},{','.join(own)}\n" for who, own in zip("vwxyz", FIVE, strict=True)),
    "python's print": lines(FIVE, "', '", before="['", after="']"),
    "json": json.dumps(FIVE, indent=1),
    "json lines": "\n".join(map(json.dumps, ones(FIVE))),
    "json lines below comments": "// exported ####\r# till 1\r"
    + "\r".join(map(json.dumps, ones(FIVE))),
    "dated": lines(FIVE, before="1/2/2024,"),
    "counted": lines(FIVE, before="{count},"),
    "header": "Item 1,Item 2,Item 3\n" + lines(FIVE, pad=""),
    "pandas' header": ",0,1,2\n" + lines(FIVE, pad="", before="{at},"),
    "short header": "id,items\n" + lines(FIVE, before="{at},"),
    "title": "Sales in May\n\n" + lines(FIVE),
    "blank lines": lines(FIVE, after="\r\n\r"),
    "one cell": lines(FIVE, before='{at},"', after='"'),
    "one cell, named": "transaction,item\n" + lines(FIVE, before='{at},"', after='"'),
    "one cell, other names": "order,goods\n" + lines(FIVE, "|", before="{at},"),
    "one cell, semicolons": lines(FIVE, ";", before="{at},"),
    "whole line quoted": lines(FIVE, before='"', after='"'),
    "python's lists": "id,x\n" + lines(FIVE, "', '", before="{at},\"['", after="']\""),
    "arules' sets": "items\n" + lines(FIVE, before='"{{', after='}"'),
    "yes and no": "tea,jam,rye\nyes,yes,no\nYes,yes,yes\nyes,no,yes\nno,yes,No\nyes,yes,no\n",
    "crosses": "tea,jam,rye\nx,x,\nx,x,x\nx,,x\n,X,\nx,x,\n",
}
DIGITS = {
    "fimi": lines(NUMBERS, " ", after=" "),
    "fimi, numbered": lines(NUMBERS, " ", before="{at} "),
    "quest": lines(NUMBERS, " ", before="{at} {at} {count} "),
    "commas": lines(NUMBERS),
    "padded": lines(NUMBERS, pad=""),
    "pami's timestamps": lines(NUMBERS, "\t", before="{at}\t"),
    "spmf's comments": "# five baskets\n" + lines(NUMBERS, " "),
    "spmf's timestamps": lines(NUMBERS, " ", after="|7"),
}


@pytest.mark.parametrize("layout", [None, "lists"])
@pytest.mark.parametrize("form", WORDS)
def test_the_five_baskets_in_words(read, form, layout):
    layout = "matrix" if layout and form in ("yes and no", "crosses") else layout
    assert baskets_of(read(WORDS[form], layout=layout)) == ones(FIVE)


@pytest.mark.parametrize("layout", [None, "lists"])
@pytest.mark.parametrize("form", DIGITS)
def test_the_five_baskets_in_numbers(read, form, layout):
    assert baskets_of(read(DIGITS[form], layout=layout)) == ones(NUMBERS)


@pytest.mark.parametrize("content", ["1,2,\n1,2,3\n1,3,\n2,,\n1,2,\n", "x,y,z\n" + lines(FIVE[1:])])
def test_a_first_basket_that_looks_like_a_header(read, content):
    assert len(read(content)) == 5


def test_spmfs_names(read):
    names = "".join(f"@ITEM={code}={name}\n" for name, code in CODES.items())
    assert baskets_of(read("@CONVERTED_FROM_TEXT\n" + names + DIGITS["fimi"])) == ones(FIVE)


PADDED = pd.DataFrame([basket + [None] * (3 - len(basket)) for basket in FIVE])
ONE_HOT = pd.DataFrame(ones(FIVE)).notna()
OBJECTS = {
    "lists": FIVE,
    "sets": list(map(set, FIVE)),
    "generator": (tuple(basket) for basket in FIVE),
    "dicts": ones(FIVE),
    "pairs": [list(basket.items()) for basket in ones(FIVE)],
    "records": [{"transaction": at, "item": item} for at, own in enumerate(FIVE) for item in own],
    "texts": [",".join(basket) for basket in FIVE],
    "dict of lists": dict(zip("abcde", FIVE, strict=True)),
    "series": pd.Series(FIVE),
    "column of lists": pd.DataFrame({"order": [*"abcde"], "goods": FIVE}),
    "column of dicts": pd.DataFrame({"item": ones(FIVE)}),
    "column of text": pd.DataFrame({"id": range(5), "goods": map(", ".join, FIVE)}),
    "padded frame": PADDED,
    "one-hot": ONE_HOT,
    "sparse": ONE_HOT.astype(pd.SparseDtype(bool, False)),
    "sparse with gaps": pd.DataFrame(ones(FIVE)).astype(pd.SparseDtype(float)),
    "arrow": pa.table({"basket": FIVE}),
}


@pytest.mark.parametrize("form", OBJECTS)
def test_the_five_baskets_in_memory(form):
    assert baskets_of(fz.read(OBJECTS[form])) == ones(FIVE)


def test_the_five_baskets_in_typed_files(tmp_path):
    pairs = [list(basket.items()) for basket in ones(FIVE)]
    columns = {
        "lists": pa.array(FIVE),
        "maps": pa.array(pairs, pa.map_(pa.string(), pa.int8())),
        "structs": pa.array([[{"n": n, "sku": item} for item, n in own] for own in pairs]),
    }
    for name, column in columns.items():
        table = pa.table({"id": range(5), "basket": column})
        pyarrow.parquet.write_table(table, tmp_path / f"{name}.parquet")
    PADDED.to_excel(tmp_path / "padded.xlsx", header=False, index=False)
    for path in tmp_path.iterdir():
        assert baskets_of(fz.read(path)) == ones(FIVE), path.name


@pytest.mark.parametrize(
    "content",
    [
        "a=2, b=3\nb\na, b=1.5\n",
        "2 x a, 3 x b\nb\na, 1.5 x b\n",
        "a:2 b:3\nb:1\na:1 b:1.5\n",
        "a(2) b(3)\nb(1)\na(1) b(1.5)\n",
        "a b:5:2 3\nb:1:1\na b:2.5:1 1.5\n",
        "a\tb:2\t3\nb:1\na\tb:1\t1.5\n",
        "1\ta\tb:5:2\t3\n2\tb:1:1\n3\ta\tb:2.5:1\t1.5\n",
        'id,item,quantity\n1,"a,b","2,3"\n2,b,1\n3,"b,a","1.5,1"\n',
        "id\tbasket\n1\t{'a': 2, 'b': 3}\n2\t{'b': 1}\n3\t{'a': 1, 'b': 1.5}\n",
    ],
)
def test_baskets_with_quantities(read, content):
    assert baskets_of(read(content)) == [{"a": 2, "b": 3}, {"b": 1}, {"a": 1, "b": 1.5}]


def test_pamis_fuzzy_lines(read):
    assert baskets_of(read("1 2:2 3\n2:4\n")) == [{"1": 2, "2": 3}, {"2": 4}]


def test_attributes_with_values_are_names(read):
    data = read("sex=male,class=1\nclass=2\nclass=1,sex=male,age=old\n")
    assert data.items == ["age=old", "class=1", "class=2", "sex=male"]


def test_a_single_basket_or_row():
    assert baskets_of(fz.read(["tea", "jam"])) == [{"tea": 1, "jam": 1}]
    assert baskets_of(fz.read({"tea": 2, "jam": 0})) == [{"tea": 2}]
    for row in ({"age": 0, "job": "clerk"}, pd.Series({"age": 0, "job": "clerk"})):
        assert baskets_of(fz.read(row)) == [{"age": 0, "job": "clerk"}]
    assert baskets_of(fz.read({"age": 0}, layout="table")) == [{"age": 0}]


NAMES = st.sampled_from([*AWKWARD, "salt, fine", 'a 12" pan', "jam=3", "tea"])


@given(st.lists(st.dictionaries(NAMES, st.integers(1, 9)), min_size=1).filter(any))
def test_python_baskets_keep_their_names_order_and_empties(baskets):
    assert baskets_of(fz.read(baskets)) == baskets
    assert baskets_of(fz.read(list(map(list, baskets)))) == ones(baskets)
    sparse = pd.DataFrame(baskets).fillna(0).astype(pd.SparseDtype(int, 0))
    assert baskets_of(fz.read(sparse)) == baskets


def test_quotes_protect_a_separator(read):
    data = read('tea,"salt, fine"\n"salt, fine"\n"a 12"" pan", tea,NA\n')
    assert data.items == ['a 12" pan', "NA", "salt, fine", "tea"]


def test_commas_in_the_names_of_long_lines_are_not_lists(read):
    content = 'transaction,item\n1,"salt, fine"\n1,"fine, salt"\n2,"salt, fine"\n2,salt\n'
    assert read(content).items == ["fine, salt", "salt", "salt, fine"]


def test_a_leading_number_that_comes_again_merges_nothing(read):
    content = "".join(
        f"{at % 250},tea{',jam' * (at % 2)}{',rye' * (at % 3 == 0)}\n" for at in range(300)
    )
    assert (len(read(content)), len(read(content, transaction="column 1"))) == (300, 250)


def test_nested_lines_offer_their_fields():
    baskets = [[{"sku": "tea", "each": 1.5, "qty": 2}], [{"sku": "jam", "each": 4.0, "qty": 1}]]
    assert baskets_of(fz.read(baskets)) == [{"tea": 2}, {"jam": 1}]
    assert baskets_of(fz.read(baskets, price="each")) == [{"tea": 3}, {"jam": 4}]


def test_keys_settle_where_the_items_begin(read):
    assert read(DIGITS["fimi, numbered"], layout="lists", item="column 1").items[0] == "1"
    data = read("7 1 2\n9 2\n7 3\n", layout="lists", transaction="column 1")
    assert baskets_of(data) == ones(["123", "2"])
    assert read("a/b\nb\n", item_separator="/", header=False).items == ["a", "b"]


def test_spaces_part_the_items_of_a_cell_on_request(read):
    content = "id,basket\n" + lines(NUMBERS, " ", before="{at},")
    assert baskets_of(read(content, item_separator="space")) == ones(NUMBERS)


def test_a_sparse_frame_takes_a_matrixs_keys():
    frame = OBJECTS["sparse"].assign(order=[*"aabbc"], shop=[*"xxyyy"])
    data = fz.read(frame, layout="matrix", transaction="order", context="shop", ignore="rye")
    assert baskets_of(data)[0] == {"tea": 2, "jam": 2, "shop": "x"}


@pytest.mark.parametrize("nothing", [",", "0,0", "no,no"])
def test_a_matrixs_row_of_nothing_counts_however_it_is_written(read, nothing):
    assert baskets_of(read(f"a,b\n1,1\n{nothing}\n\n", layout="matrix")) == ones(["ab", ""])
    assert len(fz.read(pd.DataFrame({"a": [1, np.nan, 0]}), layout="matrix")) == 3


def test_a_blank_row_is_no_basket_where_zeros_are_written_out(read):
    assert len(read("a,b\n1,0\n,\n0,1\n", layout="matrix")) == 2


@pytest.mark.parametrize(
    "content",
    [
        "home,away\nrome,oslo\noslo,bern\nbern,rome\n",
        "39,clerk,low\n50,boss,high\n38,clerk,low\n",
        "1,tea,2\n1,jam,1\n2,tea,1\n",
        "1,tea,2,jam,1\n2,jam,3\n3,jam,1,tea,1,rye,2\n",
        "q1,q2,q3\ngood,good,bad\nbad,good,good\nbad,bad,\n",
        'id,town\n1,"Austin, TX"\n2,"Waco, TX"\n3,"Reno, NV"\n',
        "week1,week2,week3\n70,71,72\n71,72,\n72,,\n71,70,\n",
        "170 70\n165 80\n180 70\n",
    ],
)
def test_what_is_not_plainly_baskets_is_not_taken_for_them(read, content):
    with pytest.raises(fz.FuzzyRulesError, match=r"set `layout`|`layout: lists`"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(FIVE) + 'tea,"jam\nrye\n', "line 6: a quote is opened and never closed"),
        ("1 -1 2 3 -1 -2\n2 -1 -2\n", "these are sequences"),
        ('item,quantity\n"a,b",1\n"b,a,c","1,2,3"\nc,1\n', "line 2.*one quantity for each item"),
    ],
)
def test_bad_baskets_name_their_cause(read, content, message):
    with pytest.raises(fz.FuzzyRulesError, match=message):
        read(content)


@pytest.mark.parametrize(
    "data", [42, [], [[]], [[["a"]]], [{"a": "x"}, ["b"]], np.arange(9999.0).reshape(-1, 3)]
)
def test_an_error_does_not_echo_the_input(data):
    with pytest.raises(fz.FuzzyRulesError) as caught:
        fz.read(data)
    assert len(str(caught.value)) < 200


def test_groceries_reads_with_its_known_counts(real_data):
    data = fz.read(real_data / "arules_groceries.csv.gz")
    milk, vegetables = (
        data.rows_of(data.items.index(n)) for n in ("whole milk", "other vegetables")
    )
    assert (len(data), len(data.items), len(data.rows)) == (9_835, 169, 43_367)
    assert (len(milk), len(np.intersect1d(milk, vegetables))) == (2_513, 736)


@pytest.mark.parametrize("method", ["ga", "hedge"])
def test_rules_about_presence_say_bought(method):
    data = fz.read(FIVE)
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, fz.learn(data, method)), 0.4), 1)
    assert list(rules.sentence) == ["If rye is bought, then tea is bought."]
