"""The report can be passed on: it names no one, and holds nothing that rests on a few rows."""

import base64
import json
import re
import zlib

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, Project

import fuzzylib as fz

TOP_SALARY, LOWEST_SALARY = 287_654, 11_111
NOTES = ["on final warning", "pregnant", "leaving in May"]


def staff(count=40):
    rng = np.random.default_rng(0)
    names = [f"{first} {last}" for first in ["Ada", "Bo", "Cy", "Di", "Eve"] for last in "ABCDEFGH"]
    years = rng.integers(1, 30, count)
    return pd.DataFrame(
        {
            "Name": [f"{name}son" for name in names[:count]],
            "staff_id": rng.permutation(count) + 1001,
            "salary": [TOP_SALARY, LOWEST_SALARY, *(30_000 + 1_537 * years[2:])],
            "years": years,
            "diagnosis": ["HIV", *rng.choice(["healthy", "asthma"], count - 1)],
            "notes": [*NOTES, *[""] * (count - len(NOTES))],
            "bonus": [98_765, *[np.nan] * (count - 1)],
        }
    )


def held_by(page):
    """All the text and all the numbers in a report, with its packed parts opened."""
    html = page.read_text()
    texts, numbers = [re.sub(r"[A-Za-z0-9+/=]{200,}", "", html)], [np.empty(0)]
    for packed in re.findall(r'<script type="text/plain">(.*?)</script>', html):
        head, _, planes = zlib.decompress(base64.b64decode(packed)).partition(b"\n")

        def opened(place, planes=planes):
            if "packed" in place:
                width = np.dtype(place["packed"]).itemsize
                octets = np.frombuffer(planes, np.uint8, place["length"] * width, place["at"])
                numbers.append(octets.reshape(width, -1).T.copy().view(place["packed"]).ravel())
            return place

        texts.append(json.dumps(json.loads(head, object_hook=opened), ensure_ascii=False))
    return "\n".join(texts), np.concatenate(numbers)


@pytest.fixture(scope="module")
def payroll(tmp_path_factory):
    """With the defaults, with thresholds of one row, and with that for public data."""
    folder = tmp_path_factory.mktemp("payroll")
    (home := folder / "home" / "jane.doe").mkdir(parents=True)
    staff().to_csv(home / "staff.csv", index=False)
    fz.to_frame(fz.learn(fz.read(home / "staff.csv", layout="table"))).to_csv(home / "terms.csv")
    methods = {
        "ga": {},
        "hedge": {"terms": "hedge", "keep": "all"},
        "low": {"terms": "uniform", "min_support": 0.01},
        "file": {"terms": str(home / "terms.csv")},
    }
    datasets = {"staff": {"path": str(home / "staff.csv"), "layout": "table"}}
    project = Project.quick(folder / "work", methods=methods, datasets=datasets, min_support=None)
    project.output = project.configure(output=str(home / "out")).run()
    project.results = home / "out"
    return project


def test_a_run_leaves_identifiers_out_and_says_so(payroll):
    assert "Left out as ids, contact details or free text: Name, staff_id." in payroll.output
    assert not {"Name", "staff_id"} & set(payroll.table("staff/ga/terms.csv").item)


def test_default_thresholds_never_go_below_five_rows(payroll):
    assert "So that a rule rests on five rows or more, min_support is 0.125." in payroll.output
    assert payroll.table("staff/ga/rules.csv")["count"].min() >= 5
    assert payroll.table("staff/low/rules.csv")["count"].min() < 2


def test_the_page_holds_no_name_rare_category_extreme_or_folder(payroll):
    text, numbers = held_by(payroll.results / "report.html")
    assert "asthma" in text and "staff.csv" in text and "terms.csv" in text
    for secret in [*staff().Name, *NOTES, "HIV", "jane.doe", "287,654", "287654", "98,765"]:
        assert secret not in text
    salaries = np.sort(staff().salary)
    assert not numbers[(numbers > salaries[-5] + 2_000) & (numbers < 1e6)].size
    assert not numbers[(numbers > 10_000) & (numbers < salaries[4] - 1)].size
    thin = (payroll.table("staff/low/rules.csv")["count"] < 5).sum()
    assert f"this page leaves out {thin:,}, as each rests on fewer than five rows" in text


def test_figures_on_the_page_stop_short_of_the_extremes(payroll):
    drawn = payroll.table("staff/figures/terms-low.csv").query("item == 'salary'").x
    salaries = np.sort(staff().salary)
    assert salaries[4] - 1 <= drawn.min() < drawn.max() <= salaries[-5] + 2_000
    page = (payroll.results / "report.html").read_text()
    graph = base64.b64encode(payroll.published()["staff/figures/rule-graph-low.png"]).decode()
    assert graph not in page and "rule-graph-low.png shows what rests on fewer" in page


def test_no_edge_of_a_default_term_lies_halfway_to_an_extreme(payroll):
    peaks = payroll.table("staff/ga/terms.csv").query("item == 'salary'").peak.astype(float)
    assert len(peaks) > 1 and peaks.between(*np.sort(staff().salary)[[4, -5]]).all()


@pytest.mark.parametrize("rows", [40, 1000])
def test_nor_does_the_domain_of_hedge_terms_end_on_one(rows):
    payouts = np.append(np.zeros(rows - 20), [*range(45_000, 45_019), TOP_SALARY])
    terms = fz.learn(fz.read(pd.DataFrame({"payout": payouts}), layout="table"), "hedge")
    assert set(fz.to_frame(terms).high) == {45_015}


def test_a_survey_of_yes_and_no_is_about_people_too(tmp_path):
    rows = ["yes,yes,no,no", *["no,no,yes,yes"] * 20, *["no,no,no,yes"] * 20]
    project = Project.quick(tmp_path, "\n".join(["director,HIV,smokes,drinks", *rows]))
    project.configure(min_support=None).run()
    assert "HIV=Any" in set(project.table("shop/m/rules.csv").consequent)
    assert "this page leaves out 2, as each" in held_by(project.results / "report.html")[0]


def test_public_data_is_shown_whole(tmp_path):
    datasets = {"staff": {"path": "shop.csv", "layout": "table", "public": True}}
    project = Project.quick(tmp_path, staff().to_csv(index=False), datasets=datasets)
    project.configure(terms="uniform", min_support=0.01).run()
    text, _ = held_by(project.results / "report.html")
    assert "HIV" in text and "this page leaves out" not in text


@pytest.mark.parametrize("public", [False, True])
def test_the_rows_of_a_worked_example_are_shown_only_if_the_config_asks(tmp_path, public):
    example = {"path": str(DATA / "hedge_example.csv"), "layout": "matrix", "public": public}
    hedge = {"terms": "hedge", "domain": [0, 13], "miner": "fpgrowth"}
    project = Project.quick(tmp_path, datasets={"x": example}, methods={"h": hedge})
    project.configure(min_support=0.26).run()
    page, files = (project.results / "report.html").read_text(), project.published()
    assert "x/tables/fuzzy-transactions-h.tex" in files
    assert ("fuzzy transactions" in page) == public
    assert (base64.b64encode(files["x/figures/fp-tree-h.png"]).decode() in page) == public


@pytest.mark.parametrize("rows", [12, 40, 120])
def test_init_proposes_no_threshold_below_five_rows(tmp_path, rows):
    frame = pd.DataFrame(np.random.default_rng(0).random((rows, 4)), columns=[*"abcd"])
    project = Project(tmp_path, frame.to_csv(index=False))
    project.command("init", "shop.csv", "--config", "new.yaml")
    supports = re.findall(r"min_support: ([\d.]+)", (tmp_path / "new.yaml").read_text())
    assert all(float(support) * rows >= 5 for support in supports)
    assert supports or rows == 12


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("id", range(100)),
        ("CustomerID", [n % 30 for n in range(100)]),
        ("Employee No", range(500, 600)),
        ("zip", [10_000 + n % 20 for n in range(100)]),
        ("Owner", [f"Ann {letter}son" for letter in "ABCDEFGHIJ"] * 10),
        ("remark", [f"remark {n}" for n in range(100)]),
        ("ticket", [f"A{n}" if n % 5 == 0 else str(n) for n in range(100)]),
    ],
)
def test_an_identifier_is_left_out_unless_it_is_asked_for(name, cells):
    frame = pd.DataFrame({name: cells, "x": np.arange(100) / 7})
    assert fz.read(frame, layout="table").items == ["x"]
    assert name in fz.read(frame, layout="table", nominal=[name]).items


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("body mass index", np.linspace(18, 40, 100)),
        ("air quality index", [n % 40 for n in range(100)]),
        ("paid", np.linspace(1, 2, 100)),
        ("NO", [n % 50 for n in range(100)]),
        ("store_id", [n % 4 for n in range(100)]),
        ("age", range(100)),
        ("casino", range(100, 200)),
        ("bill", [1000 + 83 * n for n in range(100)]),
        ("Reynolds number", [n**3 for n in range(100)]),
        ("Customer", ["Small Business", "Home Office"] * 50),
        ("Name", ["Iris-setosa", "Iris-virginica"] * 50),
        ("country", [f"country {n % 20}" for n in range(100)]),
    ],
)
def test_a_measurement_or_a_category_is_no_identifier(name, cells):
    assert fz.read(pd.DataFrame({name: cells}), layout="table").items == [name]


def test_run_and_init_leave_out_the_same_of_the_titanics_columns(real_data):
    data = fz.read(real_data / "business/titanic.csv.gz", layout="table")
    assert data.identifiers == ["Cabin", "Name", "PassengerId", "Ticket"]
