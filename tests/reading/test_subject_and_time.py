"""The keys `subject` and `time`: what is guessed, what is not, and what is refused."""

import logging

import numpy as np
import pandas as pd
import pytest
from helpers import DATA

import fuzzylib as fz
from fuzzylib.errors import FuzzyRulesError

ROWS = np.arange(240)
DAYS = pd.Series(pd.date_range("2023-01-01", periods=240))
KEYS = {"transaction": "order", "item": "product", "quantity": "qty"}


def table(**columns):
    rng = np.random.default_rng(0)
    return pd.DataFrame({**columns, "x": rng.normal(size=240), "y": rng.normal(size=240)})


def read(frame, **keys):
    return fz.read(frame, layout="table", **keys)


def roles(data):
    return tuple(
        found and found.column for found in (data.dependence.subjects, data.dependence.time)
    )


def same_order(moments, times):
    return pd.Series(moments).rank().equals(pd.Series(np.asarray(times)).rank())


def same_groups(codes, names):
    return (pd.factorize(np.where(codes < 0, np.nan, codes))[0] == pd.factorize(names)[0]).all()


def lines():
    """Orders of three lines. Every tenth is a return, and every seventh has no customer."""
    order = ROWS // 3
    customer = pd.Series([f"C{at % 12}" for at in order]).where(order % 7 > 0)
    qty = np.where(order % 10, 1 + ROWS % 4, -1)
    columns = {"order": order, "product": [f"p{at % 11}" for at in ROWS], "qty": qty}
    return pd.DataFrame({**columns, "Customer": customer, "bought": DAYS[order].to_numpy()})


@pytest.mark.parametrize(
    ("columns", "subject"),
    [
        ({"CustomerID": 1000 + ROWS % 30}, "CustomerID"),
        ({"patient": ROWS % 8}, "patient"),
        ({"id": ROWS // 4}, "id"),
        ({"customer_id": np.maximum(ROWS, 2)}, "customer_id"),
        ({"store": ROWS % 20}, "store"),
        ({"store": ROWS % 8, "week": ROWS // 8}, "store"),
        ({"country": [f"c{at % 8}" for at in ROWS], "year": 1990 + ROWS // 8}, "country"),
        ({"Order ID": ROWS // 3}, "Order ID"),
        ({"Order ID": ROWS // 3, "employee_id": ROWS % 20, "user": ROWS // 9}, "user"),
        ({"Customer Name": [f"A B{at % 30}" for at in ROWS], "cust_no": ROWS % 31}, "cust_no"),
        ({"customer_id": ROWS}, None),
        ({"Customer type": [f"kind {at % 8}" for at in ROWS]}, None),
        ({"site": [f"s{at % 5}" for at in ROWS]}, None),
        ({"country": [f"c{at % 30}" for at in ROWS]}, None),
        ({"subject": [[*"abcdefgh"][at % 8] for at in ROWS]}, None),
        ({"customers": ROWS % 30, "revenue per user": ROWS % 40}, None),
        ({"household": np.random.default_rng(0).geometric(0.4, 240)}, None),
        ({"order": ROWS % 6}, None),
    ],
)
def test_which_column_is_the_subject(columns, subject):
    data = read(table(**columns))
    assert roles(data)[0] == subject
    if subject:
        assert same_groups(data.dependence.subjects.codes, np.array(columns[subject]))


@pytest.mark.parametrize(
    ("columns", "time"),
    [
        ({"Ship Date": DAYS[::-1].to_numpy(), "Order Date": DAYS}, "Order Date"),
        ({"born": DAYS[::-1].to_numpy(), "seen": DAYS.dt.strftime("%b %d, %Y")}, "seen"),
        ({"stamp": DAYS.dt.tz_localize("Asia/Tokyo")}, "stamp"),
        ({"at": DAYS[0] + pd.to_timedelta(ROWS, "ms")}, "at"),
        (
            {
                "Date": DAYS[ROWS // 24].dt.strftime("%d/%m/%Y").to_numpy(),
                "Time": [f"{at % 24:02}.00.00" for at in ROWS],
            },
            "Date and Time",
        ),
        ({"day": ROWS}, "day"),
        ({"t": ROWS / 12}, "t"),
        ({"date": DAYS.dt.strftime("%Y%m%d").astype(int)}, "date"),
        ({"month": pd.period_range("2000-01", periods=240, freq="M")}, "month"),
        ({"quarter": [f"Q{1 + at % 4} {1950 + at // 4}" for at in ROWS]}, "quarter"),
        ({"month": 1 + ROWS % 12, "year": 2000 + ROWS // 12}, "year and month"),
        ({"date of birth": DAYS}, None),
        ({"year": 2007 + ROWS // 80}, None),
        ({"year": np.random.default_rng(1).integers(1970, 1983, 240)}, None),
        ({"time": np.random.default_rng(1).exponential(size=240)}, None),
        ({"Time": [f"{at // 10}:{at % 10}0" for at in ROWS]}, None),
    ],
)
def test_which_column_is_the_time(columns, time):
    frame = table(**columns).sample(frac=1, random_state=0)
    data = read(frame)
    assert roles(data)[1] == time
    assert data.items == [item for item in read(frame, time="none").items if item != "date"]
    if time:
        assert same_order(data.dependence.time.moments, frame.index)


def test_penguins_have_neither():
    assert roles(read(DATA / "penguins.csv")) == (None, None)


def test_a_number_is_the_time_of_a_panel_whose_few_shops_are_categories():
    data = read(table(shop=[[*"abcd"][at % 4] for at in ROWS], week=ROWS // 4))
    assert (roles(data), data.items) == ((None, "week"), ["shop", "week", "x", "y"])


@pytest.mark.parametrize("keys", [{"ignore": ["user", "date"]}, {"columns": ["x", "y"]}])
def test_columns_that_are_left_out_are_still_found(keys):
    frame = table(user=ROWS % 20, date=DAYS)
    assert roles(read(frame, **keys)) == ("user", "date")
    assert roles(read(frame, **keys, subject="None", time=False)) == (None, None)


def test_a_frames_index_may_be_either():
    frame = table(plot=ROWS % 20, date=DAYS)
    assert roles(read(frame.set_index(["plot", "date"]))) == ("plot", "date")
    assert roles(read(frame, transaction="plot")) == ("plot", "date")
    dated = read(table().set_axis(DAYS.to_numpy()[::-1]), where={"x": {"above": 0}})
    assert (roles(dated), dated.items) == ((None, "index"), ["x", "y"])
    assert (np.diff(dated.dependence.time.moments) < 0).all()


def test_a_subject_is_never_mined_as_numbers():
    frame = table(patient=ROWS % 20, ward=ROWS % 3)
    assert read(frame).items == ["ward", "x", "y"]
    assert read(frame, subject="ward").items == ["patient", "x", "y"]
    assert list(read(frame, columns=["patient", "x"]).categories) == [0]
    assert read(frame[["patient"]]).items == ["patient"]


@pytest.mark.parametrize("form", ["frame", "csv", "parquet", "xlsx"])
def test_baskets_have_one_value_each_once_the_empty_ones_are_dropped(tmp_path, form):
    given = frame = lines().sample(frac=1, random_state=0)
    if form != "frame":
        save = getattr(frame, f"to_{form}".replace("xlsx", "excel"))
        save(given := tmp_path / f"lines.{form}", index=False)
    data = fz.read(given, **KEYS, context="weekday of bought" if form == "frame" else [])
    orders = frame.groupby("order").first().loc[list(map(int, data.ids))]
    assert (len(data), roles(data)) == (72, ("Customer", "bought"))
    assert same_groups(data.dependence.subjects.codes, orders.Customer)
    assert same_order(data.dependence.time.moments, orders.bought)
    assert data.dependence.calendar == (["weekday of bought"] if form == "frame" else [])


def test_a_subject_may_be_part_of_the_key_but_must_not_differ_within_a_basket():
    keys = KEYS | {"transaction": ["Customer", "bought"]}
    assert roles(fz.read(lines(), **keys)) == ("Customer", "bought")
    assert roles(fz.read(lines(), **KEYS | {"transaction": "Customer"}))[0] is None
    mixed = lines().assign(Customer=ROWS % 20)
    assert roles(fz.read(mixed, **KEYS))[0] is None
    with pytest.raises(
        FuzzyRulesError, match="row 2, column 'Customer': transaction '0' has a sec"
    ):
        fz.read(mixed, **KEYS, subject="Customer")


def test_lists_and_matrices():
    frame = pd.DataFrame({"date": DAYS, "member": ROWS % 20})
    lists = fz.read(frame.assign(item=[["tea", "jam"][: at % 3] for at in ROWS]))
    assert roles(lists) == ("member", "date")
    assert same_order(lists.dependence.time.moments, list(map(pd.Timestamp, lists.ids)))
    wide = frame.assign(tea=ROWS % 2, jam=ROWS % 3)
    as_item = fz.read(wide, layout="matrix", ignore="date")
    assert (roles(as_item), as_item.items) == ((None, "date"), ["jam", "member", "tea"])
    sparse = wide.astype(dict.fromkeys(["tea", "jam"], pd.SparseDtype(int, 0)))
    for given in (wide, sparse):
        for keys in ({"ignore": ["member", "date"]}, {"subject": "member", "time": "date"}):
            data = fz.read(given, layout="matrix", **keys)
            assert (roles(data), data.items) == (("member", "date"), ["jam", "tea"])


def test_a_guess_forgives_what_a_stated_time_refuses():
    dates = DAYS.dt.strftime("%d.%m.%Y").where(ROWS != 7, "soon").where(ROWS != 9, "31.02.2023")
    frame = table(date=dates)
    assert np.flatnonzero(np.isnan(read(frame).dependence.time.moments)).tolist() == [7, 9]
    with pytest.raises(FuzzyRulesError, match="row 8, column 'date': 'soon' is not a date"):
        read(frame, time="date")


@pytest.mark.parametrize("written", ["%d/%m/%Y", "%m/%d/%Y"])
def test_a_doubt_about_day_and_month_goes_to_the_shorter_span(written):
    days = pd.Series([pd.Timestamp(2024, 3 + at % 2, 1 + at // 20) for at in ROWS])
    frame, day_first = table(date=days.dt.strftime(written)), written.startswith("%d")
    assert same_order(read(frame).dependence.time.moments, days)
    assert same_order(read(frame, time="date", day_first=day_first).dependence.time.moments, days)
    assert not same_order(read(frame, day_first=not day_first).dependence.time.moments, days)
    with pytest.raises(FuzzyRulesError, match="Set `day_first`"):
        read(frame, time="date")


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"subject": "usr"}, "no column 'usr' for `subject`"),
        ({"time": ["x", "clock"]}, "no column 'clock' for `time`"),
        ({"time": "user"}, "row 1, column 'user': 'u0' is not a date"),
        ({"time": "empty"}, "'empty' for `time` is blank"),
        ({"subject": "empty"}, "'empty' for `subject` is blank"),
        ({"day_first": True}, "`day_first` has no meaning without a `time`"),
    ],
)
def test_stated_columns_must_be_there_and_readable(keys, problem):
    with pytest.raises(FuzzyRulesError, match=problem):
        read(table(user=[f"u{at % 20}" for at in ROWS], empty=""), **keys)


def test_new_data_need_not_have_them_and_keeps_the_numbers_that_rules_use():
    frame = table(patient=ROWS % 20, date=DAYS)
    frame["y"] += frame.patient
    old = read(frame, subject="none", time="none")
    rules = fz.find_rules(fz.mine(fz.fuzzify(old, fz.learn(old, "quantile")), 0.1))
    assert rules.sentence.str.contains("patient").any()
    expected = fz.predict(rules, frame, subject="none", time="none")
    assert fz.predict(rules, frame).equals(expected)
    assert fz.predict(rules, frame.drop(columns="date"), time="date", subject="who").equals(
        expected
    )


def test_reading_says_so_and_names_nobody(caplog):
    with caplog.at_level(logging.INFO, "fuzzylib"):
        data = fz.read(lines(), **KEYS)
    assert repr(data).endswith("subject 'Customer', time 'bought'>")
    subject, time = caplog.messages
    assert "same Customer" in subject
    assert "close in bought" in time
    assert "C1" not in caplog.text


def test_padding_of_commas_is_no_item_and_no_row(tmp_path):
    rows = [f"{at};{at % 7};{',' * (at % 3)}" for at in range(20)]
    (file := tmp_path / "padded.csv").write_text("\n".join(["a;b;,,,", *rows, ";;,,", ";;,"]))
    for keys in ({}, {"ignore": [",,,"]}):
        data = read(file, **keys)
        assert (len(data), data.items) == (20, ["a", "b"])


@pytest.mark.parametrize(("name", "spelling"), [("Month", "%b-%y"), ("dt", "%Y%m%d")])
def test_months_with_short_years_and_dates_as_numbers_are_in_order(name, spelling):
    months = pd.date_range("1995-01-01", periods=len(ROWS), freq="MS").strftime(spelling)
    data = read(table(**{name: months}))
    assert (list(data.dependence.time.moments), name in data.items) == (list(ROWS), False)


def test_the_id_of_anything_that_recurs_is_a_subject_if_nothing_better_is():
    frame = table(warehouse_id=ROWS % 40)
    assert read(frame).dependence.subjects.column == "warehouse_id"
    assert read(frame.assign(customer=ROWS % 30)).dependence.subjects.column == "customer"
