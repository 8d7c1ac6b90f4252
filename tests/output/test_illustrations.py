"""The counts behind the report's small pictures, and how its room is shared."""

import numpy as np
import pandas as pd
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st
from showcase import NAMES, mined

import fuzzylib as fz
from fuzzylib.findings.discover import discover
from fuzzylib.output.excerpts import fair_share
from fuzzylib.output.page.contents import contents
from fuzzylib.output.page.illustrations import histograms, where_findings_apply
from fuzzylib.settings.method import Discovery
from fuzzylib.workflow.store import Entry


def naive(made, item, values):
    bins = np.floor((np.asarray(values) - made.start[item]) / made.step[item])
    return np.bincount(bins.clip(0, made.bins[item] - 1).astype(int), minlength=24).tolist()


def test_histograms_count_every_value_once():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "normal": rng.normal(size=500),
            "tailed": np.append(rng.integers(1, 9, 499), 10**6),
            "constant": 2.5,
            "flag": np.arange(500) < 3,
            "huge": rng.normal(size=500) * 1e12,
        }
    ).astype(float)
    made = histograms(data := fz.read(frame, layout="table"))
    for item, name in enumerate(data.labels):
        assert made.counts[item].tolist() == naive(made, item, frame[name]), name
    assert made.bins[data.labels.index("tailed")] == 8


def test_a_findings_histogram_is_of_the_rows_that_it_speaks_of():
    frame = pd.read_csv(DATA / "penguins.csv")
    made = histograms(data := fz.read(DATA / "penguins.csv", layout="table"))
    wanted = Discovery(antecedent=["species=Gentoo"], consequent=["body_mass_g"])
    findings = discover(data, fz.learn(data, "quantile"), wanted)
    masses = frame.query("species == 'Gentoo'").body_mass_g.dropna()
    counts = where_findings_apply(data, findings, made)[0]
    assert counts.tolist() == naive(made, data.labels.index("body_mass_g"), masses)


def test_items_past_the_limit_are_left_out_unless_a_rule_names_them(shown):
    def entry(stage):
        return Entry(min(shown.cached(stage)))

    rules, findings = entry("mine/q")["rules"], entry("discover/q")["findings"][:0].compact()
    usual = entry("illustrate")["histograms"]
    none = np.zeros(len(rules.terms), bool)
    held = contents(rules, findings, usual, [], withheld=none, most_rules=1, most_items=1)
    (first,) = mined(shown, "shop").head(1).itertuples()
    commonest = rules.terms.labels[usual.frequencies.argmax()]
    assert set(held["items"]["name"]) == {commonest, *first.antecedent_items, first.consequent_item}
    assert held["items"]["name"][held["terms"]["item"][held["thens"][0]]] == first.consequent_item
    assert held["items"]["total"] == len(NAMES)


@given(st.lists(st.integers(0, 50), min_size=1), st.integers(0, 200))
def test_a_fair_share_is_the_greatest_that_fits(counts, room):
    fitting = [s for s in range(max(counts) + 1) if sum(min(c, s) for c in counts) <= room]
    assert fair_share(counts, room) == max(fitting)
