"""`read` takes a reading that is clearly ahead, and otherwise names the keys that settle it."""

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, contents

import fuzzylib as fz
from fuzzylib.reading.guessing import choice

AIRPORTS = ["DUB", "MAD", "FRA", "LHR", "CDG", "AMS"]
SURVEY = "ID,Seen?,Which films?,,\n,Response,I,II,III\n1,Yes,I,,III\n2,Yes,,II,\n"


def routes(header, padded=True):
    rng = np.random.default_rng(0)
    rows = [list(rng.choice(AIRPORTS, rng.integers(2, 4), replace=False)) for _ in range(500)]
    rows = [[*row, ""][:3] if padded else row for row in rows]
    return "\n".join([header, *map(",".join, rows)])


def test_a_header_that_gives_each_place_a_meaning_leaves_two_readings(read):
    content = routes("origin,destination,via")
    with pytest.raises(fz.FuzzyRulesError, match="may be `layout: table`, or `layout: lists`"):
        read(content)
    assert read(content, layout="table").items == ["destination", "origin", "via"]
    assert read(content, layout="lists").items == sorted(AIRPORTS)


def test_such_a_header_above_ragged_rows_is_no_basket(read):
    content = routes("origin,destination,via", padded=False)
    with pytest.raises(fz.FuzzyRulesError, match="`layout: lists` if each line is a basket"):
        read(content)
    assert read(content, layout="lists").items == sorted(AIRPORTS)


def test_a_header_that_only_numbers_the_places_leaves_baskets(read):
    assert read(routes("stop 1,stop 2,stop 3")).items == sorted(AIRPORTS)


def test_padded_baskets_beside_a_remark_are_not_taken_for_a_table(read):
    content = routes("stop 1,stop 2,stop 3").replace("\n", ",seen\n") + ",seen"
    with pytest.raises(fz.FuzzyRulesError, match="`layout: lists`"):
        read(content.replace("seen", "remark", 1))


def test_padded_baskets_whose_items_never_recur_are_not_taken_for_a_table(read):
    rows = [[f"p{row}x{at}" for at in range(1 + row % 4)] + ["NA"] * 3 for row in range(60)]
    with pytest.raises(fz.FuzzyRulesError, match="set `layout`"):
        read("\n".join(["a,b,c,d", *(",".join(row[:4]) for row in rows)]))


@pytest.mark.parametrize("layout", [None, "lists"])
def test_fimi_in_which_most_baskets_have_one_item(read, layout):
    assert read("5\n7\n5 7\n9\n7 9 5\n5\n", layout=layout).items == ["5", "7", "9"]


@pytest.mark.parametrize("kind", [int, bool, float])
def test_lists_of_zeros_and_ones_are_read_as_an_array_is(kind):
    array = np.array([[1, 0, 1], [0, 1, 1], [1, 1, 0]], kind)
    data = fz.read(array.tolist())
    assert data.items == ["0", "1", "2"]
    assert contents(data) == contents(fz.read(array))


def test_lists_of_measurements_are_no_baskets_but_lists_of_codes_are():
    with pytest.raises(fz.FuzzyRulesError, match="set `layout`"):
        fz.read([[1.5, 70], [1.8, 80]])
    assert fz.read([[1, 2], [2, 3], [0, 1]]).items == ["0", "1", "2", "3"]
    assert fz.read([[1, 0, 1], [0, 1, 1]], layout="lists").items == ["0", "1"]


@pytest.mark.parametrize("title", ["", "Films survey,,,,\n,,,,\n"])
@pytest.mark.parametrize("layout", [None, "table"])
def test_a_surveys_two_header_rows_are_joined(read, title, layout):
    assert contents(read(title + SURVEY, layout=layout, transaction="ID")) == {
        ("1", "Seen?"): "Yes",
        ("2", "Seen?"): "Yes",
        ("1", "Which films?: I"): "I",
        ("2", "Which films?: II"): "II",
        ("1", "Which films?: III"): "III",
    }


def test_two_header_rows_are_joined_in_a_workbook(tmp_path):
    cells = pd.DataFrame([line.split(",") for line in SURVEY.splitlines()])
    cells.to_excel(tmp_path / "survey.xlsx", header=False, index=False)
    assert "Which films?: III" in fz.read(tmp_path / "survey.xlsx").items


def test_a_title_or_a_first_row_with_gaps_is_no_second_header(read):
    content = "Report,Shop three,,\n,a,b,c\nx,1,0,2\ny,0,1,1\n"
    assert read(content, layout="matrix").items == ["a", "b", "c"]
    content = "Report,Shop three,\ntea,jam,ham\n1,,2\n,1,3\n4,1,\n"
    assert read(content, layout="matrix").items == ["ham", "jam", "tea"]
    assert len(read("transaction,item,note,\nA,tea,,late\nB,jam,,\n")) == 2


@pytest.mark.parametrize("grade", ["", "C"])
def test_a_row_of_data_under_a_header_with_a_gap_is_no_header(read, grade):
    content = f"name,dept,,grade,city\nAnn,Legal,on leave,{grade},Rome\n" + "Bo,Legal,,C,Rome\n" * 3
    with pytest.raises(fz.FuzzyRulesError, match="column 3 has values but no name"):
        read(content, layout="table")


def test_a_table_needs_no_layout_if_no_column_could_be_a_key():
    birds = pd.read_csv(DATA / "penguins.csv").sample(frac=1, random_state=0)
    bills = birds.reset_index()[["species", "sex", "bill_length_mm", "bill_depth_mm"]]
    assert contents(fz.read(bills)) == contents(fz.read(bills, layout="table"))
    with pytest.raises(fz.FuzzyRulesError, match="may be `layout: table`"):
        fz.read(birds)


@pytest.mark.parametrize("order", ["Kuitti", "Tuote"])
def test_lines_under_unknown_headings_are_not_taken_for_a_table(order):
    rng = np.random.default_rng(0)
    lines = pd.DataFrame({"Kuitti": rng.integers(80, size=200), "Kpl": rng.integers(1, 4, 200)})
    lines["Tuote"], lines["Hinta"] = rng.choice(AIRPORTS, 200), rng.random(200).round(2)
    with pytest.raises(fz.FuzzyRulesError, match="set `layout`"):
        fz.read(lines.sort_values(order, ignore_index=True))


def test_counts_may_be_a_matrix_or_a_table():
    rng = np.random.default_rng(0)
    with pytest.raises(fz.FuzzyRulesError, match=r"may be `layout: matrix`\. "):
        fz.read(pd.DataFrame({name: rng.poisson(0.2, 60) for name in "abc"}))
    with pytest.raises(fz.FuzzyRulesError, match="may be `layout: matrix`, or `layout: table`"):
        fz.read(pd.DataFrame({name: rng.poisson(1.2, 60) for name in "abc"}))


def test_new_amounts_are_not_guessed_to_be_a_table():
    findings = fz.discover(fz.read([["tea", "jam"], ["rye"], ["ham", "oil"]] * 100))
    amounts = pd.DataFrame({"tea": [0, 2.5] * 20, "rye": [1, 3] * 20})
    amounts["till"], amounts["paid"] = ["a", "b"] * 20, ["cash", "card"] * 20
    assert not fz.read(amounts).quantities
    with pytest.raises(fz.FuzzyRulesError, match="set `layout`"):
        fz.predict(findings, amounts)


def test_read_names_the_columns_of_baskets_and_does_not_guess_them():
    keys = "`transaction: Order No`, `item: Product`, `quantity: Qty`"
    with pytest.raises(fz.FuzzyRulesError, match=keys):
        fz.read(DATA / "till_export.csv")


@pytest.mark.parametrize("layout", ["table", "matrix", "baskets"])
def test_nothing_is_ranked_where_the_layout_is_stated(read, monkeypatch, layout):
    monkeypatch.delattr(choice, "ranked_readings")
    assert len(read("transaction,item\n1,5\n2,7\n", layout=layout)) == 2
