"""Each kind of structure is said where it is planted, and its near misses are left alone."""

import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import baskets

import fuzzylib as fz
from fuzzylib.profiling.structure import find_structure

ROWS = 600


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def table(columns, **keys):
    return fz.read(pd.DataFrame(columns), layout="table", **keys)


def said(columns, **keys):
    return list(fz.structure(table(columns, **keys)).sentence)


def named(columns, attribute):
    """The names of the columns that the structure has in that attribute."""
    data = table(columns)
    return {data.labels[item] for item in getattr(find_structure(data), attribute)}


def labelled(prefix, codes):
    return np.array([f"{prefix} {chr(97 + code // 26)}{chr(97 + code % 26)}" for code in codes])


def places(rng):
    state = rng.integers(24, size=ROWS)
    return {
        "state": labelled("state", state),
        "division": labelled("division", state // 3),
        "region": labelled("region", state // 12),
    }


def skipped(rng, name="flies"):
    answers = rng.choice(["never", "yearly", "monthly"], ROWS)
    return {name: answers, "kids": np.where(answers == "never", np.nan, rng.random(ROWS))}


# One column determines another.


def test_a_hierarchy_is_said_step_by_step_and_linked_throughout(rng):
    columns = places(rng)
    assert said(columns) == ["Each division has one region.", "Each state has one division."]
    assert named(columns, "determined") == {"division", "region"}
    assert find_structure(table(columns)).links == {0: {1, 2}, 1: {0, 2}, 2: {0, 1}}


@pytest.mark.parametrize("seed", range(10))
def test_links_are_the_dependencies_that_grouping_finds(seed):
    rng = np.random.default_rng(seed)
    codes = {name: rng.integers(30, size=ROWS) for name in "ab"}
    for name, kinds in zip("cdef", (11, 7, 4, 3), strict=True):
        finer = codes[rng.choice(list(codes))]
        codes[name] = rng.permutation(finer.max() + 1)[finer] % kinds
    frame = pd.DataFrame({name: labelled(name, column) for name, column in codes.items()})
    expected = {
        frozenset(pair)
        for pair in itertools.permutations(frame, 2)
        if frame.groupby(pair[0])[pair[1]].nunique().max() == 1
    }
    data = table(frame)
    found = {
        frozenset([data.labels[item], data.labels[other]])
        for item, others in find_structure(data).links.items()
        for other in others
    }
    assert found == expected


def test_a_code_is_set_aside_for_its_label(rng):
    codes = rng.integers(6, size=ROWS)
    columns = {"code": codes * 7 % 6, "colour": labelled("colour", codes)}
    assert said(columns) == ["colour and code match one to one."]
    assert named(columns, "set_aside") == {"code"}


def test_namesakes_are_allowed_among_many_categories(rng):
    city = rng.integers(60, size=3000)
    state = np.where((city < 6) & (rng.random(3000) < 0.4), 19, city // 3)
    share = np.mean(state != city // 3)
    assert said({"city": labelled("city", city), "state": labelled("state", state)}) == [
        f"Each city has one state, in all but {share:.0%} of the rows."
    ]


def test_a_nearly_decided_class_is_left_to_the_findings(rng):
    odor = rng.integers(8, size=2000)
    is_safe = (odor < 4) ^ (rng.random(2000) < 0.015)
    columns = {"odor": labelled("odor", odor), "edible": np.where(is_safe, "safe", "deadly")}
    assert said(columns) == []


# Columns move as one.


def test_sizes_are_one_group_around_the_most_central(rng):
    size = rng.uniform(1, 5, ROWS)
    length, width = size + rng.normal(0, 0.2, (2, ROWS))
    columns = {"weight": size**3, "length": length, "width": width, "age": rng.random(ROWS)}
    assert said(columns) == [
        "weight, length and width rise and fall as one. weight stands for them."
    ]
    assert named(columns, "set_aside") == {"length", "width"}


@pytest.mark.parametrize(
    ("change", "how"),
    [
        (lambda x, noise: x, "hold the same numbers"),
        (lambda x, noise: 32 + 1.8 * x, "are one measure on different scales"),
        (lambda x, noise: noise / 10 - x, "move as one, in opposite directions"),
    ],
)
def test_a_pair_is_worded_by_how_it_agrees(rng, change, how):
    x, noise = rng.normal(size=(2, ROWS))
    assert said({"x": x, "xx": change(x, noise)}) == [f"x and xx {how}. x stands for them."]


@pytest.mark.parametrize("noise", [0.1, 0.2, 0.26, 0.36, 0.5])
def test_the_threshold_is_on_spearmans_r(rng, noise):
    frame = pd.DataFrame({"x": rng.normal(size=ROWS)})
    frame["y"] = np.exp(frame.x + rng.normal(0, noise, ROWS))
    assert bool(said(frame)) == (frame.corr("spearman").x.y >= 0.95)


def test_an_outcome_is_never_set_aside(rng):
    x, noise = rng.normal(size=(2, ROWS))
    assert said({"x": x, "profit": x + noise / 4}) == []
    assert named({"x": x, "profit": x + noise / 50}, "set_aside") == {"x"}
    assert said({"sales": x, "revenue": x}) == ["sales and revenue hold the same numbers."]
    assert named({"sales": x, "revenue": x}, "set_aside") == set()
    assert named({"a": x, "b": noise, "profit": x + noise}, "set_aside") == set()


def test_a_link_that_reverses_within_sites_is_no_structure(rng):
    site, within = rng.integers(8, size=ROWS), rng.normal(size=ROWS)
    columns = {"x": 10 * site + within, "y": 10 * site - within}
    assert len(said(columns)) == 1
    assert said(columns | {"site": labelled("site", site)}) == []


def test_trends_move_as_one_only_if_their_changes_do(rng):
    days, (noise, other) = np.arange(ROWS), rng.normal(0, 10, (2, ROWS))
    columns = {"date": pd.date_range("2020-01-01", periods=ROWS), "x": days + noise}
    assert said(columns | {"y": days + other}, time="date") == []
    assert len(said(columns | {"y": days + noise + other / 5}, time="date")) == 1


def test_shared_zeros_alone_are_not_moving_as_one(rng):
    is_used = rng.random(ROWS) < 0.1
    assert said({"x": is_used * rng.random(ROWS), "y": is_used * rng.random(ROWS)}) == []


# Categories or blanks cover the same rows.


def test_a_category_that_means_does_not_apply_counts_as_no_value(rng):
    internet = rng.choice(["No", "DSL", "Fibre"], ROWS)
    columns = {"internet": internet} | {
        name: np.where(internet == "No", "No internet", rng.choice(["Yes", "No"], ROWS))
        for name in ("backup", "films")
    }
    assert said(columns) == [
        f"internet is “No” in {sum(internet == 'No')} rows. "
        "In the same rows, backup and films are “No internet”."
    ]
    data = table(columns)
    apart = find_structure(data).apart
    assert {data.labels[i]: data.categories[i][int(code)] for i, (code,) in apart.items()} == {
        "backup": "No internet",
        "films": "No internet",
    }


def test_a_skipped_question_is_structure(rng):
    columns = skipped(rng)
    assert said(columns) == [
        f"flies is “never” in {sum(columns['flies'] == 'never')} rows. "
        "In the same rows, kids is blank."
    ]
    assert named(columns, "repeated_gaps") == {"kids"}


def test_a_lone_blank_is_left_to_the_findings_if_it_is_loose_or_about_an_outcome(rng):
    assert said(skipped(rng, "outcome")) == []
    loose = skipped(rng)
    loose["kids"][rng.random(ROWS) < 0.04] = np.nan
    assert said(loose) == []
    (sentence,) = said(loose | {"pets": loose["kids"] * 0 + rng.random(ROWS)})
    assert sentence.endswith("In nearly the same rows, kids and pets are blank.")


def test_a_spike_is_said_once_for_all_its_columns(rng):
    is_off = rng.random(ROWS) < 0.05
    assert said({name: np.where(is_off, -200, rng.random(ROWS)) for name in "xy"}) == [
        "-200 lies far from the other values of x and y, and is treated as a value of its own.",
        f"x and y are -200 in the same {is_off.sum()} rows.",
    ]


def test_a_gap_stays_a_condition_when_its_column_is_set_aside(rng):
    x = np.where(rng.random(ROWS) < 0.2, np.nan, rng.random(ROWS))
    columns = {"a long name": x, "b": 2 * x}
    assert named(columns, "set_aside") == {"a long name"}
    assert "b" not in named(columns, "repeated_gaps")


@pytest.mark.parametrize("rows", [40, 200])
@pytest.mark.parametrize("width", [3, 4, 5])
@pytest.mark.parametrize("values", [(False, True), (0, 1), ("no", "yes")])
@pytest.mark.parametrize("keys", [{}, {"layout": "table"}])
def test_equal_booleans_are_said(rng, rows, width, values, keys):
    frame = pd.DataFrame({name: rng.choice(values, rows) for name in "acde"[: width - 1]})
    assert list(fz.structure(fz.read(frame.assign(b=frame.a), **keys))["columns"]) == ["a & b"]


@pytest.mark.parametrize(("together", "is_said"), [(5, False), (19, False), (20, True)])
def test_a_bundle_of_goods_needs_twenty_baskets(rng, together, is_said):
    rows = [[f"item {at}" for at in rng.choice(30, 3, replace=False)] for _ in range(ROWS)]
    for row in rows[:together]:
        row += ["bottle", "deposit"]
    expected = [f"bottle and deposit are in exactly the same {together} baskets."]
    assert list(fz.structure(baskets(rows)).sentence) == (expected if is_said else [])


# Formulas.


@pytest.mark.parametrize(
    ("name", "formula", "sentence", "part"),
    [
        ("sum", "a + b", "sum = a + b.", "set_aside"),
        ("y", "a + b", "y = a + b.", "determined"),
        ("y", "a * b", "y = a * b.", "determined"),
        ("y", "(a + b + c + d + e) / 5", "y is the mean of a, b, c, d and e.", "determined"),
        ("y", "0.15 * a + 0.85 * b", "y = 0.15 * a + 0.85 * b.", "determined"),
        ("net", "a - b", "net = a \N{MINUS SIGN} b.", "determined"),
        ("bmi", "a / b ** 2", "bmi = a / b².", "determined"),
        ("y", "a * b + 20 * sin(1000 * c)", "y is about a * b.", "determined"),
    ],
)
def test_a_formula_is_written_out(rng, name, formula, sentence, part):
    frame = pd.DataFrame(rng.uniform(10, 90, (ROWS, 5)).round(1), columns=list("abcde"))
    frame[name] = frame.eval(formula)
    assert said(frame) == [sentence.replace("*", "\N{MULTIPLICATION SIGN}")]
    assert named(frame, part) == {name}


def test_shares_of_a_whole_are_all_linked(rng):
    frame = pd.DataFrame(100 * rng.dirichlet([2, 2, 2], ROWS), columns=["clay", "sand", "silt"])
    assert said(frame) == ["clay, sand and silt add up to 100."]
    assert find_structure(table(frame)).links == {0: {1, 2}, 1: {0, 2}, 2: {0, 1}}


def test_a_formula_survives_typos_gaps_and_a_copy(rng):
    a, b = rng.uniform(10, 90, (2, ROWS))
    total = a + b
    total[:6] *= 100
    a[-60:] = np.nan
    assert said({"a": a, "b": b, "b again": b, "total": total}) == [
        "total = a + b, with a few exceptions.",
        "b and b again hold the same numbers. b stands for them.",
    ]


def test_a_part_that_is_nearly_always_zero_belongs_to_its_sum(rng):
    a, b = rng.uniform(10, 90, (2, ROWS))
    extra, *others = (rng.random((9, ROWS)) < 0.025) * rng.uniform(0, 20, (9, ROWS))
    columns = {"a": a, "b": b, "extra": extra, "total": a + b + extra}
    assert said(columns | dict(zip("stuvwxyz", others, strict=True))) == ["total = a + b + extra."]


def test_an_age_is_not_taken_for_the_result(rng):
    school, work = rng.integers(8, 20, ROWS), rng.integers(40, size=ROWS)
    (sentence,) = said({"age": school + work + 6, "school": school, "work": work})
    assert sentence == "work = age - school - 6.".replace("-", "\N{MINUS SIGN}")


def test_a_good_regression_is_no_formula(rng):
    a, b, noise = rng.uniform(10, 90, (3, ROWS))
    assert said({"a": a, "b": b, "y": a + b + noise / 5}) == []
    assert said({"a": a, "b": b, "y": a**0.37 * b**0.61}) == []


def test_a_price_list_names_only_what_it_charges_for(rng):
    columns = {name: rng.choice(["basic", "plus", "max"], ROWS) for name in ("phone", "tv", "pet")}
    bill = 20 + 15 * (columns["phone"] == "max") + 7 * (columns["tv"] != "basic")
    assert said(columns | {"bill": bill + rng.normal(0, 0.1, ROWS)}) == [
        "bill follows a price list: it adds an amount for each of phone and tv."
    ]
    assert said(columns | {"bill": bill + rng.normal(0, 2, ROWS)}) == []


# What holds for all kinds.


def independent(rng, rows):
    """Columns of many shapes, with gaps."""
    shapes = [
        lambda: rng.normal(size=rows),
        lambda: rng.lognormal(0, 1, rows),
        lambda: rng.poisson(1, rows),
        lambda: rng.random(rows) * (rng.random(rows) < 0.15),
        lambda: rng.choice(["yes", "no"], rows, p=[0.9, 0.1]),
        lambda: labelled("kind", rng.integers(3, size=rows)),
        lambda: labelled("kind", rng.integers(rows // 4, size=rows)),
    ]
    frame = pd.DataFrame({f"c{at}": shape() for at, shape in enumerate(2 * shapes)})
    return frame.mask(rng.random(frame.shape) < rng.choice([0, 0, 0.2, 0.7], frame.shape[1]))


@pytest.mark.parametrize("rows", [30, 60, 200, 3000])
def test_independent_columns_have_no_structure(rows):
    for seed in range(10):
        assert said(independent(np.random.default_rng(seed), rows)) == []


@pytest.mark.parametrize(("records", "copies"), [(30, 3), (100, 10)])
def test_copied_rows_are_no_evidence(records, copies):
    for seed in range(20):
        frame = independent(np.random.default_rng(seed), records).select_dtypes(exclude="number")
        assert said(pd.concat([frame] * copies, ignore_index=True)) == []


def test_independent_walks_have_no_structure(rng):
    for _ in range(10):
        walks = pd.DataFrame(rng.normal(0.3, 1, (365, 8)).cumsum(axis=0)).add_prefix("walk ")
        assert said(walks.assign(date=pd.date_range("2020-01-01", periods=365))) == []


@pytest.mark.parametrize("rows", [1, 4, 5])
def test_nothing_is_said_of_fewer_than_five_rows(rng, rows):
    is_rare = np.arange(ROWS) < rows
    columns = {
        "ward": np.where(is_rare, "secret", rng.choice(["east", "west"], ROWS)),
        "drug": np.where(is_rare, "hidden", rng.choice(["one", "other"], ROWS)),
        "dose": np.where(is_rare, 9999, rng.random(ROWS)),
        "only": np.where(is_rare, rng.random(ROWS), np.nan),
        "also": np.where(is_rare, rng.random(ROWS), np.nan),
    }
    assert bool(said(columns)) == (rows == 5)


def test_the_order_of_the_rows_does_not_matter(rng):
    """There are more rows than are sampled, and one pair lies on the threshold."""
    parts = [pd.DataFrame(places(rng) | skipped(rng)) for _ in range(8)]
    frame = pd.concat(parts, ignore_index=True)
    a, b, x, noise = rng.normal(size=(4, len(frame)))
    frame = frame.assign(a=a, b=b, total=a + b, x=x, y=x + 0.31 * noise)
    structure = find_structure(table(frame))
    assert {fact.kind for fact in structure.facts} >= {"determines", "same rows", "formula"}
    for seed in range(4):
        shuffled = frame.sample(frac=1, random_state=seed, ignore_index=True)
        assert find_structure(table(shuffled)) == structure


@pytest.mark.parametrize("rows", [1, 2, 13, 50])
@pytest.mark.parametrize("scale", [1e-320, 1, 1e300])
def test_empty_constant_and_extreme_columns_do_no_harm(rng, rows, scale):
    columns = {name: scale * rng.random(rows) for name in "xyz"}
    columns |= {name: rng.choice(["on", "off"], rows) for name in "ab"}
    assert said(columns | {"empty": np.nan, "constant": 7, "word": "same"}) == []


def test_no_finding_is_spent_on_structure(rng):
    a, b = rng.uniform(10, 90, (2, ROWS))
    columns = places(rng) | skipped(rng) | {"a": a, "b": b, "sum": a + b}
    x, noise = rng.normal(size=(2, ROWS))
    data = table(columns | {"x": x, "y": x + noise})
    findings = fz.discover(data, fz.learn(data, "quantile"))
    assert {frozenset([*f.antecedent_items, f.consequent_item]) for f in findings.itertuples()} == {
        frozenset("xy")
    }


def test_dummies_exclude_each_other_and_give_no_finding():
    rng = np.random.default_rng(0)
    dummies = pd.get_dummies(rng.choice([*"abcde"], 600), drop_first=True, dtype=int)
    data = fz.read(dummies.assign(flag=rng.integers(0, 2, 600)), layout="table")
    (fact,) = fz.structure(data).itertuples()
    assert (fact.kind, set(fact.columns.split(" & "))) == ("exclude each other", {*"bcde"})
    assert fz.discover(data).empty


def test_numbered_sites_do_not_make_their_measurements_move_as_one():
    rng = np.random.default_rng(0)
    site, within, noise = rng.integers(0, 5, 600), *rng.normal(size=(2, 600))
    frame = pd.DataFrame({"site": site, "x": 5 * site + within, "y": 5 * site - within / 2})
    frame["y"] += noise / 2
    assert "move as one" not in set(fz.structure(fz.read(frame, layout="table")).kind)
