"""Sweeps and the fair comparison."""

import runpy
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, Project, checked, crisp
from scipy import stats

import fuzzylib as fz
from fuzzylib.evaluation.comparison import HeldOutScores
from fuzzylib.evaluation.heldout import judge
from fuzzylib.evaluation.recovery import recovered
from fuzzylib.evaluation.results import HeldOut
from fuzzylib.evaluation.statistics import margin, paired_p_value
from fuzzylib.evaluation.trials import run_trials
from fuzzylib.reading.simulate import planted_truth
from fuzzylib.rules.generate import find_rules
from fuzzylib.settings.source import Simulation


def test_a_sweep_shares_work_and_equals_separate_runs(tmp_path):
    (tmp_path / "ratings.csv").write_text("item,rater\nbread,VI\nmilk,I\neggs,UI\n")
    methods = {"q": {"terms": "quantile", "weighted": True}, "ga": {"learn_support": 0.05}}
    project = Project.lean(
        tmp_path,
        methods=methods,
        datasets={"shop": {"path": "shop.csv", "importance": "ratings.csv"}},
        sweep={"min_support": [0.02, 0.08, "Very High"], "seed": [0, 1]},
    )
    project.run()

    sweep, data = project.table("shop/sweep.csv"), fz.read(tmp_path / "shop.csv")
    assert list(sweep.columns[:3]) == ["method", "min_support", "seed"]
    assert (len(sweep), sweep.rules.min(), sweep.min_support.max()) == (12, 0, 0.9125)
    for row in sweep.itertuples():
        terms = fz.learn(
            data, "ga" if row.method == "ga" else "quantile", min_support=0.05, seed=row.seed
        )
        importance = tmp_path / "ratings.csv" if row.method == "q" else None
        itemsets = fz.mine(fz.fuzzify(data, terms), row.min_support, importance=importance)
        assert (row.itemsets, row.rules) == (len(itemsets), len(fz.find_rules(itemsets)))
    for kind in ("pdf", "png", "csv"):
        assert f"shop/figures/sweep-min_support.{kind}" in project.published()

    def memos():
        return {f: f.stat().st_mtime_ns for f in project.results.glob(".cache/.memos/*/value.json")}

    # One set of terms besides the main runs', three searches, and nine different points.
    before = memos()
    assert len(before) == 1 + 3 + 9
    project.config["sweep"]["min_support"].append(0.04)
    assert project.configure().stages() == {"evaluate", "compare", "workbook", "report"}
    assert len(memos().items() - before.items()) == 3
    before = memos()
    project.run("--forcerun", "evaluate")
    assert not memos().items() & before.items()


def test_a_timing_sweep_over_sizes_with_held_out_figures(tmp_path):
    sweep = {"sample": [50, 100], "t_norm": ["minimum", "product"]}
    compare = {"repeats": 2, "in_sweep": True, "miners": False}
    project = Project.lean(tmp_path, timing=True, sweep=sweep, compare=compare)
    project.run()
    table = project.table("shop/sweep.csv")
    assert list(table.transactions) == [50, 50, 100, 100]
    assert (table[["mine_seconds", "peak_mb", "heldout_confidence"]] > 0).all().all()
    assert "shop/figures/time-sample.pdf" in project.published()


@pytest.mark.parametrize("terms", ["ga", "hedge", "quantile"])
def test_held_out_rows_cannot_affect_learning(tmp_path, terms):
    Project.lean(
        tmp_path,
        terms=terms,
        min_support=0.01,
        min_confidence=0.1,
        compare={"repeats": 1, "miners": False},
    )
    ((trial,),) = checked(tmp_path / "config.yaml").batches["shop"]
    data = fz.read(tmp_path / "shop.csv")
    held_out = np.isin(data.ids, data.split(0.3, 0)[1].ids)[data.rows]
    items = np.repeat(np.arange(4), data.frequencies)
    fields = {name: getattr(data, name) for name in ("ids", "items", "labels", "quantities")}
    spoiled = data.from_entries(data.rows, items, np.where(held_out, 500.0, data.values), **fields)

    def run(version):
        made = {}

        def note(origin, compute):
            return made.setdefault(origin[0], compute())

        ((_, summary),) = run_trials([trial], lambda _: version, remember=note)
        return fz.to_frame(made["terms"][0]), summary

    (true_terms, true), (spoiled_terms, other) = run(data), run(spoiled)
    pd.testing.assert_frame_equal(true_terms, spoiled_terms, check_exact=True)
    assert (true.fingerprint, true.held_out.rule_items) == (
        other.fingerprint,
        other.held_out.rule_items,
    )
    supports = [run.held_out.measures["heldout_support"].tolist() for run in (true, other)]
    assert supports[0] != supports[1]


def test_held_out_measures_worked_out_on_paper():
    rules = find_rules(fz.mine(crisp([["a", "b"], ["a", "b"], ["b"], ["c"]]), 0.5))
    rows = [(1, "a"), (1, "b"), (2, "a"), (3, "b"), (4, "c")]
    found = judge(
        rules, fz.read(pd.DataFrame(rows, columns=["transaction", "item"])), product=False
    )
    assert found.rule_items == [((0,), 1), ((1,), 0)]
    assert found.measures["heldout_confidence"].tolist() == [0.5, 0.5]
    assert found.coverage.tolist() == [0.5, 0.75]


def held_out(*values):
    names = ["heldout_support", "heldout_confidence", "heldout_lift", "rule_length"]
    rule_items = [((value,), 0) for value in values]
    return HeldOut(dict.fromkeys(names, np.array(values)), np.array(values), rule_items)


def test_two_methods_meet_at_equal_rule_counts_and_change_no_others_figures():
    splits = {"many": [held_out(4, 2, 9)] * 5, "few": [held_out(4, 6)] * 5}
    scores = HeldOutScores(splits | {"one": [held_out(3)] * 5, "none": [held_out()] * 5}, 0.3)
    many = scores.summary("many")
    assert (many["rules_compared"], many["heldout_lift"], many["stability"]) == (3, 5, 1)
    assert many == HeldOutScores({"many": splits["many"]}, 0.3).summary("many")
    assert scores.summary("none") == {"splits": 0}
    assert scores.agreement()[0] == HeldOutScores(splits, 0.3).agreement()[0]
    assert scores.agreement()[0]["agreement"] == pytest.approx(1 / 3)
    assert [t for t in scores.tests() if t["other"] == "few"] == HeldOutScores(splits, 0.3).tests()
    assert scores.tests()[0]["difference"] == -2


def test_an_interval_stays_in_its_measures_range():
    row = HeldOutScores({"m": [held_out(0.1), held_out(0.9), held_out(0.3)]}, 0.3).summary("m")
    assert [row[f"heldout_confidence{end}"] for end in ("_low", "_high", "_ci")] == [0, 1, None]
    assert row["heldout_lift_low"] == 0 < 1 < row["heldout_lift_high"]


def test_statistics_are_students_when_splits_do_not_overlap():
    gaps = np.array([0.3, -0.1, 0.4, 0.2, 0.25])
    test = stats.ttest_1samp(gaps, 0)
    assert paired_p_value(gaps, 0) == pytest.approx(test.pvalue)
    assert margin(gaps, 0) == pytest.approx(test.confidence_interval().high - gaps.mean())
    assert margin(gaps, 0.5) == pytest.approx(margin(gaps, 0) * np.sqrt(6))


def test_ga_recovers_more_planted_rules_than_the_baselines():
    shares = {}
    for seed in range(3):
        simulation = Simulation(kind="planted", transactions=5000, seed=seed)
        data = fz.read(simulate=simulation.model_dump())
        for method in ("ga", "uniform", "quantile", "crisp"):
            database = fz.fuzzify(data, fz.learn(data, method))
            rules = find_rules(fz.mine(database, max_length=2))
            shares[method] = (
                shares.get(method, 0) + recovered(rules, database, data, simulation) / 3
            )
    assert shares.pop("ga") > max(0.9, *shares.values())


def test_planted_rules_hold_as_often_as_promised():
    simulation = Simulation(kind="planted")
    data, truth = fz.read(simulate=simulation.model_dump()), planted_truth(simulation)

    def rows(item, level):
        values, (least, most) = data.values_of(item), truth.levels[item, level]
        return set(
            data.rows[data.starts[item] :][: len(values)][(least <= values) & (values <= most)]
        )

    for item, level, other, other_level in truth.rules:
        before = rows(item, level)
        assert 0.75 < len(before & rows(other, other_level)) / len(before) < 0.9


@pytest.mark.parametrize(
    "config", sorted((ROOT / "experiments").glob("*.yaml")), ids=lambda p: p.stem
)
def test_each_experiment_is_a_valid_config(config, tmp_path):
    """The public tables come from a package that the tests do without, so empty files stand in."""
    (tmp_path / "data").symlink_to(ROOT / "data")
    (tables := tmp_path / "results/public_tables").mkdir(parents=True)
    for name in runpy.run_path(str(ROOT / "experiments/public_tables.py"))["TABLES"]:
        (tables / f"{name}.csv").touch()
    (tmp_path / "experiments").mkdir()
    assert checked(Path(shutil.copy(config, tmp_path / "experiments"))).all_setups()
