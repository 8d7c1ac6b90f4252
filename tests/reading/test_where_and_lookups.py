"""What analysts ask next: `where`, `context`, presence, money and lookup tables."""

import datetime

import pytest
from helpers import Project, contents, shop_csv

import fuzzylib as fz

SALES = """transaction,item,quantity,price,land,sold,buyer
1,tea,3,1.1,France,2024-01-05 09:30,17850.0
1,jam,1,2,France,2024-01-05 09:30,17850.0
2,tea,2,1.1,Spain,2024-01-31 23:59,
2,tea,-1,-1.1,Spain,2024-01-31 23:59,
3,jam,4,2,Norway,2024-02-03 00:00,12
"""


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ({"Land": " france"}, "1"),
        ({"land": ["France", "Norway"]}, "13"),
        ({"land": {"not": "France"}}, "23"),
        ({"land": None}, "123"),
        ({"buyer": 17850}, "1"),
        ({"buyer": {"not": ""}}, "13"),
        ({"quantity": {"above": 2}}, "13"),
        ({"quantity": {"from": 2, "below": 4}}, "12"),
        ({"sold": {"from": "2024-01-06", "to": datetime.date(2024, 1, 31)}}, "2"),
        ({"sold": {"above": "2024-01"}}, "3"),
        ({"sold": "2024-01"}, "12"),
        ({"sold": {"to": "2024-01-05 09:30"}}, "1"),
        ({"weekday of sold": ["Saturday", "Friday"], "hour of sold": {"from": 9}}, "1"),
    ],
)
@pytest.mark.parametrize("named", [False, True])
def test_where(read, where, kept, named):
    columns = {key: key for key in ("transaction", "item", "quantity") if named}
    assert "".join(read(SALES, where=where, **columns).ids) == kept


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"land": "Frence"}, "no row has 'Frence'.*Did you mean 'France'"),
        ({"lands": "France"}, "no column 'lands' for `where`"),
        ({"land": "France", "item": "jam", "quantity": 4}, "no row meets all"),
        ({"sold": {"from": "5/1/2024"}}, "not a date such as 2024-01-31"),
        ({"quantity": {"from": "__import__('os')"}}, "not a number"),
        ({"quantity": {"form": 1}}, "unknown test 'form'. Did you mean 'from'"),
    ],
)
def test_a_bad_condition_names_its_cause(read, where, message):
    with pytest.raises(fz.FuzzyRulesError, match=message):
        read(SALES, where=where)


def test_an_orders_first_line_speaks_for_the_others(read):
    content = "transaction,item,land,note\n1,tea,FR,\n1,jam,,gift\n2,tea,DE,\n2,rye,,\n"
    assert read(content, where={"land": "FR"}).items == ["jam", "tea"]
    assert read(content, where={"note": "gift"}).items == ["jam"]
    assert contents(read(content, context="land"))["2", "land"] == "DE"


def test_where_and_context_in_the_other_layouts(read):
    asked = {"where": {"shop": {"not": "b"}}, "context": "weekday of day"}
    expected = {("2", "tea"): 1, ("2", "weekday of day"): "Monday"}
    rows = "shop,day,{}\nb,2024-01-02,{}\na,2024-01-01,{}\n"
    assert contents(read(rows.format("tea", 2, 1), layout="matrix", **asked)) == expected
    assert (
        contents(read(rows.format("tea", 2, 1), layout="table", ignore="shop", **asked)) == expected
    )
    lists = read(rows.format("item", "tea|jam", "tea"), layout="lists", **asked)
    assert list(contents(lists).values()) == list(expected.values())


@pytest.mark.parametrize(
    "days",
    [
        ["2024-02-03T15:04:05+01:00", "2024-02-13T03:00:00Z"],
        ["3/2/2024 15:04", "13/2/2024 3:00"],
        ["2/3/24 3:04 PM", "2/13/24 3:00 AM"],
        ["03.02.2024 15:04", "13.02.2024 03:00"],
        ["3 Feb 2024 15:04", "February 13, 2024, 3:00"],
    ],
)
def test_dates_as_people_write_them(read, days):
    content = "transaction;item;t\n" + "".join(f"{at};a;{day}\n" for at, day in enumerate(days))
    parts = ["date", "hour", "month", "quarter", "weekday", "year"]
    found = contents(read(content, context=[f"{part} of t" for part in parts]))
    expected = ["2024-02-03", "15", "February", "Q1", "Saturday", "2024"]
    assert [found["0", f"{part} of t"] for part in parts] == expected


def test_a_date_that_reads_both_ways_asks(read):
    content = "transaction,item,day\n1,a,01/02/2024\n"
    with pytest.raises(fz.FuzzyRulesError, match=r"line 2.*'01/02/2024'.*`day_first`"):
        read(content, context="month of day")
    assert read(content, context="month of day", day_first=True).categories == {1: ["February"]}


def test_context_is_nominal_and_belongs_to_the_basket(read):
    data = read(SALES, context=["land", "buyer"], exclude="jam")
    assert (data.items, data.quantities) == (["buyer", "land", "tea"], True)
    assert data.categories == {0: ["17850.0"], 1: ["France", "Spain"]}
    with pytest.raises(fz.FuzzyRulesError, match="line 3, column 'price': transaction '1' has a"):
        read(SALES, context="price")


def test_presence_and_money(read):
    returned = SALES + "3,tea,-1,1.1,,,\n"
    assert list(read(returned, presence_only=True).values) == [1] * 4
    assert contents(read(returned, price="price")) == {
        ("1", "tea"): 3.3,
        ("1", "jam"): 2,
        ("2", "tea"): 1.1,
        ("3", "jam"): 8,
    }


@pytest.fixture
def lookups(tmp_path):
    (tmp_path / "goods.csv").write_text(
        "sku;name;aisle_id;cost\n1;tea;7;1,5\n2;jam;8;2\n3;rye;8;1\n"
    )
    (tmp_path / "aisles.csv").write_text("aisle_id,aisle\n7,drinks\n8,food\n")
    return [tmp_path / "goods.csv", tmp_path / "aisles.csv"]


def test_names_prices_and_categories_through_lookups(read, lookups):
    content = "transaction,sku\n1,1\n1,2\n1,3\n1,4\n"
    data = read(content, item="sku", lookup=lookups[0], label="name")
    assert (data.labels, data.cleaning["rows_not_in_lookup"]) == (["tea", "jam", "rye", "4"], 1)
    data = read(content, item="sku", lookup=lookups, category="aisle")
    assert contents(data) == {("1", "drinks"): 1, ("1", "food"): 2, ("1", "4"): 1}
    data = read(content, item="sku", lookup=lookups, price="cost", where={"aisle": "drinks"})
    assert contents(data) == {("1", "1"): 1.5}
    assert read("1 2\n2\n2 1 3\n", lookup=lookups, label="name").labels == ["tea", "jam", "rye"]


def test_join_pairs_columns_of_different_names(read, lookups):
    content = "transaction,item,shelf\n1,x,7.0\n"
    data = read(content, lookup=lookups[1], join={"shelf": "aisle_id"}, context="aisle")
    assert data.categories == {0: ["drinks"]}


def test_a_table_that_hardly_matches_names_the_columns(read, lookups):
    for source in ({"categories": lookups[1]}, {"lookup": lookups[1]}):
        with pytest.raises(fz.FuzzyRulesError, match=r"'aisle_id' holds only 0 .* column 'item'"):
            read(SALES, **source)


def test_a_lookup_with_two_answers_is_refused(read, lookups):
    lookups[1].write_text("item,aisle\ntea,drinks\njam,food\ntea,food\n")
    with pytest.raises(fz.FuzzyRulesError, match="line 4, column 'aisle': 'tea' already has"):
        read(SALES, lookup=lookups[1], category="aisle")


def test_the_workflow_mines_context_and_sweeps_these_keys(tmp_path):
    header, *rows = shop_csv().splitlines()
    lines = [f"{row},{'big' if int(row.split(',')[2]) > 4 else 'small'}" for row in rows]
    shop = {"path": "shop.csv", "context": "size", "where": {"item": {"not": "eggs"}}}
    sweep = {"where.size": [None, "big"], "presence_only": [False, True]}
    content = "\n".join([f"{header},size", *lines])
    project = Project.lean(tmp_path, content, datasets={"shop": shop}, sweep=sweep)
    project.run()
    rules = project.table("shop/m/rules.csv")
    assert rules.antecedent.str.contains("size=small").any()
    assert not rules.antecedent.str.contains("eggs").any()
    assert project.table("shop/sweep.csv").rules.nunique() == 4
