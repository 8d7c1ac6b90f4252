"""Trapezoids, negated terms and blanks, from their degrees to the sentences about them."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.core.membership import as_saved, from_points, from_saved, outlines

INF = np.inf
CORNERS = st.lists(st.integers(-4, 14), min_size=4, max_size=4).map(sorted)


def naive_degree(value, a, b, c, d):
    if b <= value <= c:
        return 1
    if a < value < b:
        return 1 if a == -INF else (value - a) / (b - a)
    if c < value < d:
        return 1 if d == INF else (d - value) / (d - c)
    return 0


def terms_file(*rows):
    columns = ["item", "term", "left", "peak", "peak_end", "right", "shape", "negated"]
    return pd.DataFrame([dict(zip(columns, row, strict=False)) for row in rows], columns=columns)


@given(CORNERS, st.booleans(), st.booleans(), st.booleans())
def test_degree_range_outline_and_saved_form_agree(corners, open_left, open_right, negated):
    a, b, c, d = -INF if open_left else corners[0], *corners[1:3], INF if open_right else corners[3]
    values = np.append(np.arange(-5, 15.5, 0.5), np.nan)
    data = fz.read(pd.DataFrame({"x": values, "y": 1}), layout="table")
    terms = fz.learn(data, terms_file(("x", "T", a, b, c, d, "trapezoid", negated)))
    database = fz.fuzzify(data, terms)
    plain = np.array([naive_degree(value, a, b, c, d) for value in values[:-1]], float)
    expected = 1 - plain if negated else plain
    assert database.column(0) == pytest.approx([*expected, 0], abs=1e-7)
    assert terms.table["support"][0] == pytest.approx(expected.sum() / len(values), abs=1e-7)

    (term,) = table = database.terms.table
    # A value half-way down the falling side is left to the next term.
    is_printed = (plain > 0.5) | ((plain == 0.5) & (values[:-1] < b))
    assert list((term["least"] <= values[:-1]) & (values[:-1] <= term["most"])) == list(is_printed)
    (line,) = outlines(table, np.array([[-5.0, 15.0]]))
    between = np.arange(-4.75, 15, 0.5)
    drawn = np.interp(between, *line, left=0, right=0)  # What is not drawn looks like 0.
    assert (1 - drawn if negated else drawn) == pytest.approx(
        [naive_degree(value, a, b, c, d) for value in between]
    )
    assert as_saved(from_saved(0, json.loads(json.dumps(as_saved(table)[0])))) == as_saved(table)


def test_a_plugins_trapezoids_are_mined_saved_and_read_back(tmp_path):
    x = np.random.default_rng(0).uniform(0, 10, 400).round(1)
    data = fz.read(pd.DataFrame({"x": x, "y": x}), layout="table")
    terms = fz.learn(data, lambda values: [(-INF, -INF, 2, 4), (2, 4, 6, 8), (6, 8, INF, INF)])
    table = fz.to_frame(terms)
    assert list(table["shape"][:3]) == ["triangle", "trapezoid", "triangle"]
    assert table[["peak", "peak_end"]][:3].fillna(0).to_numpy().tolist() == [[2, 0], [4, 6], [8, 0]]
    table.to_csv(tmp_path / "terms.csv", index=False)
    pd.testing.assert_frame_equal(fz.to_frame(fz.learn(data, tmp_path / "terms.csv")), table)
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, terms), 0.1))
    middle = "Middle (at least 3 but below 7)"
    assert f"If x is {middle}, then y is {middle}." in set(rules.sentence)
    middle = fz.discover(data, terms, antecedent="x=Middle", consequent="y=Middle")
    assert list(middle.consequent_corners[0]) == [2, 4, 6, 8]


def test_the_order_of_the_rows_of_a_terms_file_changes_no_finding():
    data = fz.read(DATA / "penguins.csv", layout="table")
    saved = fz.to_frame(fz.learn(data, "quantile"))
    by_name = saved.sort_values(["item", "term"])
    assert list(fz.discover(data, by_name).sentence) == list(fz.discover(data, saved).sentence)


def test_a_row_of_points_becomes_a_shoulder_with_one_peak():
    table = from_points([0, 0], np.array([[-INF, 1, 2, 4], [2, 4, 6, INF]]))
    assert table[["peak", "peak_end"]].tolist() == [(2, 2), (4, 4)]


def test_a_blank_and_a_negated_category_are_conditions_like_any_other():
    rng = np.random.default_rng(0)
    income = np.where(rng.random(400) < 0.3, np.nan, rng.random(400))
    colour = rng.choice(["red", "green", "blue", None], 400)
    frame = pd.DataFrame({"income": income, "colour": colour})
    frame["loan"] = np.where(np.isnan(income), "refused", "granted")
    frame["paint"] = np.where(frame.colour.isin(["green", "blue"]), "cool", "other")
    data, nothing = fz.read(frame, layout="table"), (None,) * 4
    terms = fz.learn(
        data,
        terms_file(
            ("income", "Blank", *nothing, "blank"),
            ("colour", "red", *nothing, "category", True),
            *(("loan", name) for name in ("granted", "refused")),
            *(("paint", name) for name in ("cool", "other")),
        ),
    )
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, terms), 0.1, max_length=2), 1)
    said = {
        "If income is blank, then loan is refused.",
        "If colour is not red, then paint is cool.",
    }
    assert said <= set(rules.sentence)

    findings = pd.concat(fz.discover(data, terms, consequent=item) for item in ("loan", "paint"))
    blank, cool = np.isnan(income).sum(), (frame.paint == "cool").sum()
    assert {text.partition(" (")[0] for text in findings.sentence} >= {
        f"Of the {blank} rows where income is blank, {blank}",
        f"Of the {cool} rows where colour is not red, {cool}",
    }
    new = [{"income": None, "colour": "red"}, {"income": 1, "colour": "pink"}]
    assert list(fz.predict(findings, new).value) == ["refused", "cool"]
    assert list(fz.predict(findings, {"income": None, "age": 3}).value) == ["refused"]
    assert fz.predict(findings, {"colour": "red"}).empty  # A column that is not given is no blank.


def test_goods_that_are_absent_were_not_bought():
    data = fz.read([{"tea": 1, "jam": 1}] * 60 + [{"coffee": 1, "cake": 1}] * 40)
    any_amount = -INF, 1, None, INF, None
    terms = fz.learn(
        data, terms_file(("tea", "Any", *any_amount, True), ("cake", "Any", *any_amount))
    )
    rules = fz.find_rules(fz.mine(fz.fuzzify(data, terms), 0.1))
    assert "If tea is not bought, then cake is bought." in set(rules.sentence)
    findings = fz.discover(data, terms, antecedent="tea=not Any")
    assert findings.sentence[0].startswith("Of the 40 baskets without tea, 40 (100%) have cake")
    assert list(fz.predict(findings, [["tea"], ["milk"]]).transaction) == ["2"]
