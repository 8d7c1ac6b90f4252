"""The structure of other people's files, which the project does not ship."""

import pytest
from helpers import DATA

import fuzzylib as fz

INTERNET = "DeviceProtection OnlineBackup OnlineSecurity StreamingMovies StreamingTV TechSupport"
SERVICES = f"{INTERNET} InternetService MultipleLines PhoneService"
EXPECTED = {
    "business/telco.csv.gz": [
        ("same rows", "PhoneService", "MultipleLines"),
        ("same rows", "InternetService", *INTERNET.split()),
        ("formula", "TotalCharges", "MonthlyCharges", "tenure"),
        ("formula", "MonthlyCharges", *sorted(SERVICES.split())),
    ],
    "business/superstore.csv.gz": [
        ("determines", "Sub-Category", "Category"),
        ("determines", "State", "Region"),
        ("determines", "City", "State"),
        ("determines", "Product Name", "Sub-Category"),
    ],
    "business/diamonds.csv.gz": [
        ("spike", "x", "y"),
        ("formula", "depth", "x", "y", "z"),
        ("move as one", "carat", "x", "y", "z"),
    ],
    "business/titanic.csv.gz": [],
    "classes/column3C.csv.gz": [("formula", "pelvic_incidence", "pelvic_tilt", "sacral_slope")],
    "classes/iris.csv.gz": [],
    "tables/bodyfat.arff.gz": [("move as one", "class", "Density")],
    "tables/wine.arff.gz": [],
}


def structure(path):
    return fz.structure(fz.read(path, layout="table"))


@pytest.mark.parametrize("name", EXPECTED)
def test_all_that_is_said_of_a_table(real_data, name):
    facts = structure(real_data / name).to_numpy()
    assert [(kind, *columns.split(" & ")) for kind, columns, _ in facts] == EXPECTED[name]


def test_abalones_lengths_and_weights_are_one_group(real_data):
    (columns,) = structure(real_data / "tables/abalone.arff.gz")["columns"]
    weights = {f"{part} weight" for part in ("Whole", "Shell", "Shucked", "Viscera")}
    assert set(columns.split(" & ")) == {"Length", "Diameter", *weights}


def test_those_who_never_fly_skip_twenty_questions(real_data):
    first = structure(real_data / "business/flying.csv.gz").iloc[0]
    assert first.sentence.startswith("“How often do you travel by plane?” is “Never” in 166 rows.")
    assert first["columns"].count(" & ") == 20


def test_the_sensors_code_for_a_gap_is_said_once(real_data):
    facts = structure(real_data / "business/air.csv.gz")
    assert list(facts.kind) == ["spike", "same rows", "same rows", "move as one"]
    assert facts.sentence[0].startswith("-200 lies far")


def test_what_decides_a_mushrooms_class_is_left_to_the_findings(real_data):
    columns = " & ".join(structure(real_data / "mushroom.arff.gz")["columns"]).split(" & ")
    assert "ring-type" in columns and "class" not in columns


def test_where_gentoo_penguins_live_is_left_to_the_findings():
    assert structure(DATA / "penguins.csv").empty


def test_two_goods_in_five_baskets_are_no_bundle(real_data):
    keys = {"transaction": "InvoiceNo", "item": "StockCode", "quantity": "Quantity"}
    assert fz.structure(fz.read(real_data / "online_retail.csv.gz", **keys)).empty
