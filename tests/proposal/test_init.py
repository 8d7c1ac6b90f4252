import io
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, contents, shop_csv

import fuzzylib as fz
from fuzzylib.proposal.draft import write_config
from fuzzylib.reading.layouts import read
from fuzzylib.settings.config import Config, read_yaml

SHOP = pd.read_csv(io.StringIO(shop_csv(("bread", "milk", "cheese", "Postage"))))


def init(tmp_path, table, *assignments):
    text = table if isinstance(table, str) else table.to_csv(index=False)
    (tmp_path / "my sales #1.csv").write_text(text)
    return write_config(tmp_path / "my sales #1.csv", tmp_path / "config.yaml", list(assignments))


def propose(tmp_path, table, *assignments):
    init(tmp_path, table, *assignments)
    return points_of(tmp_path)


def points_of(tmp_path):
    config = Config.parse(read_yaml(tmp_path / "config.yaml"), tmp_path)
    return config.setups("my_sales_1")


@pytest.mark.parametrize("names", [["Order ID", "Product", "Qty"], ["who: #", "what", "007"]])
def test_baskets_are_known_by_their_names_or_their_shape(tmp_path, names):
    source = propose(tmp_path, SHOP.set_axis(names, axis=1))[0].source
    assert [*source.transaction, source.item, source.quantity] == names
    assert (source.layout, source.exclude) == ("baskets", ["Postage"])


def test_a_matrix(tmp_path):
    wide = SHOP.pivot_table("quantity", "transaction", "item", fill_value=0).reset_index()
    source = propose(tmp_path, wide)[0].source
    assert (source.layout, source.transaction) == ("matrix", ["transaction"])


def test_a_table_leaves_out_identifiers_and_gives_both_methods_rules(tmp_path):
    frame = pd.read_csv(DATA / "penguins.csv")
    extra = {"BirdID": np.arange(344) * 7, "ring": [f"r{at}" for at in range(344)], "year": 2008}
    points = propose(tmp_path, frame.assign(**extra, tagged=np.arange(344) % 2))
    data = read(points[0].source)
    assert (set(data.items), points[0].source.nominal) == ({*frame.columns, "tagged"}, ["tagged"])
    for settings in (point.settings for point in points):
        terms = fz.learn(data, settings.terms, min_support=settings.support)
        itemsets = fz.mine(fz.fuzzify(data, terms), settings.support, max_length=4)
        assert 20 <= len(fz.find_rules(itemsets, settings.confidence)) <= 2000


def test_a_given_key_is_respected(tmp_path):
    assert propose(tmp_path, SHOP, "layout=table")[0].source.layout == "table"


def test_init_never_overwrites(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(fz.FuzzyRulesError, match="already exists"):
        propose(tmp_path, SHOP)
    assert (tmp_path / "config.yaml").read_text() == "mine"


RNG = np.random.default_rng(0)
WORDS, COUNTS, MONEY = RNG.choice([*"abc"], 200), RNG.integers(0, 5, 200), RNG.random(200).round(2)


@pytest.mark.parametrize(
    ("columns", "layout"),
    [
        ({"CustomerID": COUNTS, "Age": COUNTS + 20, "Income": MONEY, "Category": WORDS}, "table"),
        ({"bill": MONEY, "tip": MONEY / 5, "product": WORDS, "size": COUNTS}, "table"),
        ({"births": COUNTS, "age": COUNTS[::-1] + 20, "smoker": COUNTS % 2}, "table"),
        ({name: MONEY * (name == WORDS) for name in "abc"}, "matrix"),
    ],
)
def test_tables_are_not_taken_for_baskets(tmp_path, columns, layout):
    point = propose(tmp_path, pd.DataFrame(columns))[0]
    assert point.source.layout == layout
    assert point.settings.support < 0.3


def test_init_says_what_it_leaves_out(tmp_path):
    said = init(tmp_path, SHOP.rename(columns={"quantity": "Worth"}).assign(Till=1))
    assert "each line counts 1" in said
    assert "Columns left out: Worth, Till." in said


def guess(tmp_path, text, *assignments):
    """The keys and the data of the proposed config."""
    source = propose(tmp_path, text, *assignments)[0].source
    return source.model_dump(exclude_unset=True, exclude={"path"}), read(source)


def test_a_fact_table_is_keyed_by_customer_and_time(tmp_path):
    header = "product_id,time_id,customer_id,store_sales,unit_sales\n"
    keys, data = guess(tmp_path, header + "7,367,5,2.5,2\n8,367,5,1.2,3\n7,368,5,3.75,3\n")
    assert (keys["transaction"], keys["item"]) == (["customer_id", "time_id"], "product_id")
    assert contents(data) == {("5 / 367", "7"): 2, ("5 / 367", "8"): 3, ("5 / 368", "7"): 3}


def test_a_member_on_two_dates_has_two_baskets(tmp_path):
    rows = "1808,21-07-2015,tea\n1808,21-07-2015,jam\n1808,05-01-2015,tea\n"
    assert len(guess(tmp_path, "Member_number,Date,itemDescription\n" + rows)[1]) == 2


WEB_SHOP = """Name,Email,Total,Lineitem quantity,Lineitem name,Lineitem sku
#1001,a@example.com,9.5,2,Tea,T-1
#1001,a@example.com,,1,Jam,J-1
#1002,b@example.com,3.0,1,Tea,T-1
"""


def test_a_web_shops_export_is_baskets(tmp_path):
    assert contents(guess(tmp_path, WEB_SHOP)[1]) == {
        ("#1001", "Tea"): 2,
        ("#1001", "Jam"): 1,
        ("#1002", "Tea"): 1,
    }


def test_contact_details_are_neither_mined_nor_shown(tmp_path):
    people = {
        "reach": [f"{word}@example.com" for word in WORDS],
        "Phone": 5550100 + COUNTS,
        "Last name": [f"{word}son" for word in WORDS],
        "has_email": np.where(COUNTS > 2, "yes", "no"),
        "spent": MONEY,
    }
    said = init(tmp_path, pd.DataFrame(people))
    assert "example.com" not in said + (tmp_path / "config.yaml").read_text()
    assert read(points_of(tmp_path)[0].source).items == ["has_email", "spent"]
    assert fz.read(pd.DataFrame(people), layout="table").items == ["has_email", "spent"]
    assert fz.read(pd.DataFrame(people), layout="table", columns="reach").items == ["reach"]


def test_baskets_in_a_language_that_no_list_knows(tmp_path):
    rng = np.random.default_rng(0)
    receipts = np.sort(rng.integers(0, 100, 400))
    goods = rng.integers(0, 30, 400)
    lines = {
        "kuitti": receipts + 5000,
        "aika": pd.Timestamp("2024-05-01") + pd.to_timedelta(receipts, "h"),
        "rivi": pd.Series(receipts).groupby(receipts).cumcount() + 1,
        "tuote": [f"tavara {chr(97 + at % 26)}{at // 26}" for at in goods],
        "hinta": goods / 4 + 0.99,
        "kpl": rng.geometric(0.6, 400),
    }
    keys, _ = guess(tmp_path, pd.DataFrame(lines))
    assert (keys["transaction"], keys["item"], keys["quantity"]) == (["kuitti"], "tuote", "kpl")


def test_receipt_numbers_that_start_again_each_day(tmp_path):
    days = [SHOP.assign(sold=f"2024-05-0{day} 10:00") for day in (1, 2)]
    keys, data = guess(tmp_path, pd.concat(days))
    assert keys["transaction"] == ["transaction", "date of sold"]
    assert len(data) == 2 * len(fz.read(SHOP, exclude="Postage"))


def test_a_panel_is_a_table(tmp_path):
    panel = pd.MultiIndex.from_product([range(2000, 2012), [*"abcdef"]], names=["year", "land"])
    assert guess(tmp_path, panel.to_frame().assign(gdp=MONEY[:72]))[0]["layout"] == "table"


def test_codes_among_numbers_are_an_identifier(tmp_path):
    assert guess(tmp_path, "ticket,age\n1001,22\nPC 17,38\n1003,26\n")[1].items == ["age"]


def test_set_keeps_the_other_guesses(tmp_path):
    table = pd.DataFrame({"id": range(200), "ticket": COUNTS + 9, "flag": COUNTS % 2, "x": MONEY})
    keys, _ = guess(tmp_path, table.assign(same=1), "nominal=ticket")
    assert (keys["nominal"], keys["ignore"]) == (["flag", "ticket"], ["same"])


@pytest.mark.parametrize("given", [["transaction=a,b"], ["transaction=a", "transaction=b"]])
def test_set_takes_lists(tmp_path, given):
    keys, data = guess(tmp_path, "a,b,product,qty\n1,1,x,2\n1,2,x,1\n1,2,y,1\n", *given)
    assert (keys["transaction"], keys["quantity"], len(data)) == (["a", "b"], "qty", 2)


def test_set_takes_conditions_and_lookups(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    (tmp_path / "goods.csv").write_text("sku,name\n1,tea\n2,jam\n")
    lookup = f"lookup={tmp_path.name}/goods.csv"
    text = "order,sku,land\n1,1,FR\n1,2,FR\n2,1,DE\n3,2,NO\n4,1,NO\n"
    _, data = guess(tmp_path, text, "where.land=FR,NO", "where.order.to=3", lookup)
    assert set(contents(data)) == {("1", "tea"), ("1", "jam"), ("3", "jam")}


@pytest.mark.parametrize("given", [["layout"], ["item=a", "item=b"], ["where=FR"]])
def test_a_bad_set_is_refused(tmp_path, given):
    with pytest.raises(fz.FuzzyRulesError, match="--set"):
        init(tmp_path, SHOP, *given)


def test_init_prints_its_reading(tmp_path):
    said = init(tmp_path, "tea,jam\ntea,jam,rye\ntea,rye\njam\ntea,jam\n")
    assert "Layout: lists" in said
    assert "basket 2: 1 x jam, 1 x rye, 1 x tea." in said
    assert "Not sure" not in said


def test_in_doubt_init_gives_options_that_choose_each_reading(tmp_path):
    counts = pd.DataFrame({name: RNG.poisson(1.2, 60) for name in "abc"})
    said = init(tmp_path, counts)
    assert "Not sure" in said
    layouts = []
    for options in re.findall(r"^  (--set .*)", said, re.MULTILINE):
        (tmp_path / "config.yaml").unlink()
        assert "Not sure" not in init(tmp_path, counts, *shlex.split(options)[1::2])
        layouts.append(points_of(tmp_path)[0].source.layout)
    assert layouts == ["matrix", "table"]


@pytest.mark.parametrize("name", ["till_export.csv", "penguins.csv"])
def test_every_suggestion_can_be_switched_on_and_leaves_rules(tmp_path, name):
    init(tmp_path, (DATA / name).read_text("utf-8-sig"))
    config = tmp_path / "config.yaml"
    proposed = config.read_text()
    suggested = re.findall(r"^ +# (\w+: .*)", proposed, re.MULTILINE)
    assert len(suggested) >= 2
    for line in suggested:
        config.write_text(proposed.replace(f"# {line}", line))
        for point in points_of(tmp_path):
            data, settings = read(point.source), point.settings
            terms = fz.learn(data, settings.terms, min_support=settings.support)
            found = fz.mine(
                fz.fuzzify(data, terms), settings.support, max_length=settings.max_length
            )
            wanted = settings.rules.model_dump(exclude_unset=True)
            assert len(fz.find_rules(found, settings.confidence, **wanted)), line


def test_no_threshold_is_suggested_where_none_gives_a_rule(tmp_path):
    said = init(tmp_path, pd.DataFrame({"order": range(100), "item": range(100, 200)}))
    assert "give ga_apriori any rule" in said
    assert not re.search("min_|consequent", (tmp_path / "config.yaml").read_text())


def test_init_takes_the_sheet_that_holds_the_data(tmp_path):
    with pd.ExcelWriter(tmp_path / "shop.xlsx") as book:
        SHOP.head(3).to_excel(book, sheet_name="Returns", index=False)
        SHOP.to_excel(book, sheet_name="Orders", index=False)
    assert "Sheet: Orders." in write_config(tmp_path / "shop.xlsx", tmp_path / "config.yaml", [])


def test_names_that_never_recur_are_no_items(tmp_path):
    names = [f"Smith, Mr. {chr(65 + at % 26)}{chr(97 + at // 26)}" for at in range(200)]
    tickets = np.arange(200) * 3 // 4
    passengers = {"Name": names, "Ticket": tickets, "Age": MONEY, "Port": WORDS[tickets]}
    assert "Not sure" not in init(tmp_path, pd.DataFrame(passengers))
    assert points_of(tmp_path)[0].source.layout == "table"


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("dated", [False, True])
def test_ratings_are_baskets_by_user(tmp_path, shuffled, dated):
    rng = np.random.default_rng(0)
    users = np.repeat(np.arange(40), 8)
    seconds = 964_982_703 + 1000 * users + rng.integers(0, 3, len(users))
    ratings = pd.DataFrame(
        {
            "userId": users,
            "movieId": np.concatenate([rng.choice(60, 8, replace=False) for _ in range(40)]),
            "rating": rng.integers(1, 11, len(users)) / 2,
            "timestamp": pd.to_datetime(seconds, unit="s") if dated else seconds,
        }
    )
    keys, _ = guess(tmp_path, ratings.sample(frac=1, random_state=0) if shuffled else ratings)
    assert (keys["transaction"], keys["item"], keys["quantity"]) == (
        ["userId"],
        "movieId",
        "rating",
    )


def test_baskets_that_leave_out_measurements_come_with_the_offer_of_a_table(tmp_path):
    rng = np.random.default_rng(0)
    lines = SHOP.assign(Sales=rng.random(len(SHOP)), Profit=rng.normal(size=len(SHOP)))
    said = init(tmp_path, lines)
    assert "Layout: baskets" in said
    assert re.search(r"leave out Sales, Profit\..*\n  --set layout=table", said)
    (tmp_path / "config.yaml").unlink()
    assert "Profit" in guess(tmp_path, lines, "layout=table")[1].items


@pytest.mark.parametrize(
    ("name", "expected"),
    [("titanic", "Layout: table"), ("superstore", r"Layout: baskets.*Profit.*--set layout=table")],
)
def test_real_files_get_their_readings(real_data, tmp_path, name, expected):
    said = write_config(real_data / f"business/{name}.csv.gz", tmp_path / "config.yaml", [])
    assert re.search(expected, said, re.DOTALL)
    assert "Not sure" not in said


def visits(dates):
    rng = np.random.default_rng(0)
    columns = {"patient": np.arange(120) % 20, "date": dates}
    return pd.DataFrame(columns | {name: rng.normal(50, 9, 120).round(1) for name in "xyz"})


@pytest.mark.parametrize(
    ("dates", "time", "day_first"),
    [
        ([f"2024-03-{1 + at // 5:02}" for at in range(120)], ["date"], None),
        ([f"03/{1 + at // 10}/2024" for at in range(120)], ["date"], False),
        ([f"{at // 5}.03.2024" for at in range(120)], None, None),
    ],
)
def test_the_subject_and_time_are_written_so_that_they_read_as_guessed(
    tmp_path, dates, time, day_first
):
    source = propose(tmp_path, visits(dates), "layout=table")[0].source
    assert (source.subject, source.time, source.day_first) == ("patient", time, day_first)
    stated, guessed = read(source), fz.read(source.path, layout="table")
    assert stated.items == guessed.items == ["x", "y", "z"]
    np.testing.assert_array_equal(stated.dependence.time.moments, guessed.dependence.time.moments)


def test_none_is_kept(tmp_path):
    frame = visits(pd.date_range("2024-01-01", periods=120))
    source = propose(tmp_path, frame, "layout=table", "subject=none", "time=none")[0].source
    assert not read(source).dependence


def test_a_spike_is_offered_as_missing_and_not_taken(tmp_path):
    frame = visits("").drop(columns=["patient", "date"])
    frame.loc[::10, ["x", "z"]] = -200
    assert "-200 in x, z" in init(tmp_path, frame)
    assert points_of(tmp_path)[0].source.missing is None
    config = tmp_path / "config.yaml"
    config.write_text(config.read_text().replace("# missing:", "missing:"))
    assert read(points_of(tmp_path)[0].source).frequencies.tolist() == [108, 120, 108]


def test_an_item_called_none_is_excluded(tmp_path):
    assert propose(tmp_path, SHOP.replace("Postage", "NONE"))[0].source.exclude == ["NONE"]
