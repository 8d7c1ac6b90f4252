"""A researcher's own term method, fitness and measure."""

import json
import os
import py_compile
import re
from functools import partial

import numpy as np
import oracles
import pandas as pd
import pytest
from helpers import Project, checked, shop_csv
from numba.extending import overload

import fuzzylib as fz

MINE = """
import numpy as np
from helper import CENTRE


def spread(values, n_terms, rng, width):
    with open("seen.txt", "a") as seen:
        print(len(values), file=seen)
    return np.quantile(values, CENTRE + width * np.linspace(-0.5, 0.5, n_terms))


def netconf(s, width):
    return width * (s.both - s.chance) / (s.antecedent * (1 - s.antecedent))
"""
BALANCE = """
def balance(candidate, weight=1.0):
    return candidate.resolution + weight * candidate.supports.min()
"""


@pytest.fixture(scope="module")
def data():
    return fz.read(simulate={"kind": "planted", "transactions": 600, "items": 4, "rules": 2})


@pytest.fixture(scope="module")
def itemsets(data):
    return fz.mine(fz.fuzzify(data, fz.learn(data, "quantile")), 0.05)


def test_plugins_are_relearned_swept_shown_and_rerun_when_edited(tmp_path):
    own = {"terms": "mine:spread", "options": {"width": 0.8}, "rules": {"rank_by": "mine:netconf"}}
    project = Project.lean(
        tmp_path,
        methods={"own": own, "fit": {"fitness": "fit:balance"}},
        sweep={"options.width": [0.2, 0.6]},
        compare={"repeats": 1, "miners": False},
        findings={"count": 0},
    )
    for name, text in (("mine", MINE), ("fit", BALANCE), ("helper", "CENTRE = 0.50\n")):
        (tmp_path / f"{name}.py").write_text(text)
    project.run()

    data = fz.read(tmp_path / "shop.csv")
    seen = sorted(map(int, (tmp_path / "seen.txt").read_text().split()))
    assert seen == sorted([*data.split(0.3, 0)[0].frequencies, *[*data.frequencies] * 3])
    peaks = project.table("shop/own/terms.csv").peak
    assert list(peaks[:3]) == pytest.approx(np.quantile(data.values_of(0), [0.1, 0.5, 0.9]))

    comparison, sweep = project.table("shop/comparison.csv"), project.table("shop/sweep.csv")
    assert list(comparison.terms) == ["mine:spread", "ga"]
    assert list(comparison.fitness) == ["", "fit:balance"]
    assert list(comparison.splits) == [1, 1]
    assert list(sweep["options.width"]) == [0.2, 0.6] * 2
    assert list(sweep.groupby("method", sort=False).resolution.nunique()) == [2, 1]
    assert project.table("shop/own/rules.csv").netconf.is_monotonic_decreasing
    results = project.published()
    for name in ("report.html", "shop/tables/rules-own.csv", "shop/figures/rule-graph-own.csv"):
        assert b"netconf" in results[name]
    figures = ["terms-own", "convergence-fit", "sweep-options.width", "held-out"]
    assert {f"shop/figures/{name}.pdf" for name in figures} <= results.keys()
    inputs = json.loads(results["provenance.json"])["inputs"]
    assert set(inputs) == {"shop.csv", "mine.py", "helper.py", "fit.py"}

    helper = tmp_path / "helper.py"
    py_compile.compile(helper)
    date = helper.stat().st_mtime
    helper.write_text("CENTRE = 0.41\n")
    os.utime(helper, (date, date))  # So that the old bytecode looks current.
    output = project.run("--printshellcmds")
    assert set(re.findall(r"wildcards: dataset=shop, method=(\w+)", output)) == {"own"}
    assert list(project.table("shop/own/terms.csv").peak) != list(peaks)
    (tmp_path / "fit.py").write_text(BALANCE.replace("weight *", "1 / 0 *"))
    fault = r"fuzzyrules: error: \S+ fit:balance failed for '\w+' .*: division by zero\n"
    assert re.fullmatch(fault, project.run(status=1))


def test_a_method_may_return_peaks_or_triangles(data):
    def ends(values, n_terms):
        return np.linspace(values[-1], values[0], n_terms)

    own, built_in = (fz.to_frame(fz.learn(data, way, n_terms=4)) for way in (ends, "uniform"))
    pd.testing.assert_frame_equal(own, built_in)
    terms = fz.to_frame(fz.learn(data, lambda values: [(2, 5, np.inf), (0, 1, 3)]))
    assert terms[["term", "left", "right"]][:2].to_numpy().tolist() == [
        ["Low", 0, 3],
        ["High", 2, np.inf],
    ]


@pytest.mark.parametrize(
    ("terms", "setting", "cause"),
    [
        (np.unique, {"fitness": "reach"}, "`terms: numpy:unique`"),
        (np.unique, {"population": 100}, "`terms: numpy:unique`"),
        (lambda values: [1], {"n_terms": 4}, "`terms: test_plugins:<lambda>`"),
        ("hedge", {"n_terms": 5}, "`terms: hedge`"),
        ("ga", {"peaks": [1, 2]}, "`terms: ga`"),
        ("ga_published", {"k_reach": 2}, "`fitness: book`"),
        (pd.DataFrame(), {"generations": 5}, "a file of terms"),
    ],
)
def test_a_setting_that_the_method_would_ignore_is_an_error(data, terms, setting, cause):
    message = f"{next(iter(setting))} has no effect with {cause}"
    with pytest.raises(fz.FuzzyRulesError, match=message):
        fz.learn(data, terms, **setting)
    if not isinstance(terms, pd.DataFrame):
        with pytest.raises(fz.FuzzyRulesError, match=f"methods.mine: {message}"):
            fz.compare(data, {"ga": {}, "mine": {"terms": terms, **setting}})


def test_a_methods_random_numbers_follow_the_seed_and_the_item(data):
    def peaks(seed):
        return list(fz.to_frame(fz.learn(data, lambda values, rng: rng.random(1), seed=seed)).peak)

    assert peaks(0) == peaks(0)
    assert len({*peaks(0), *peaks(1)}) == 8


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda values: values[10**6], "failed for '.*': IndexError"),
        (lambda values: None, "returned None for '.*'; expected peaks"),
        (lambda values: "high", "returned 'high' for '.*'; expected peaks"),
        (lambda values: [], "expected peaks"),
        (lambda values: [[1, 2]], "expected peaks"),
        (lambda values: [1, np.nan], "finite"),
        (lambda values: [(3, 2, 4)], "left <= peak <= right"),
        (lambda values: range(8), "at most 7 terms"),
        (lambda values, width: [width], "takes 'width'; give it under `options`"),
    ],
)
def test_a_methods_fault_names_it_and_the_item(data, function, message):
    with pytest.raises(fz.FuzzyRulesError, match=f"test_plugins:<lambda> .*{message}"):
        fz.learn(data, function)


def test_a_fitness_runs_compiled_and_can_restate_the_built_in_one(data):
    def usual(candidate, power):
        if python_ran():
            raise RuntimeError
        large = candidate.supports[candidate.supports >= candidate.min_support]
        return large.sum() / candidate.suitability * candidate.resolution**power

    def python_ran():
        return True

    overload(python_ran)(lambda: lambda: False)
    for power, name in ((1, "resolution"), (0, "book")):
        own = fz.learn(data, fitness=usual, options={"power": power}, generations=0)
        built_in = fz.learn(data, fitness=name, generations=0)
        for item, history in own.history.items():
            assert history["fitness"] == pytest.approx(built_in.history[item]["fitness"])


def test_the_ga_climbs_a_fitness_below_zero_that_reads_the_values(data):
    def near_the_mean(candidate, shift):
        return -np.abs(candidate.triangles[:, 1] - candidate.values.mean() - shift).min() - 1

    terms = fz.learn(data, "ga_published", fitness=partial(near_the_mean, shift=0.25))
    for item, own in fz.to_frame(terms).groupby("item"):
        mean = data.values_of(data.items.index(item)).mean()
        assert (own.peak - mean - 0.25).abs().min() < 0.05


def test_the_books_fitness_can_be_chosen_for_any_ga(data):
    terms = fz.learn(data, "ga", fitness="book")
    own = terms.table[terms.table["item"] == 0]
    corners = np.column_stack([own["left"], own["peak"], own["right"]])
    scanned = oracles.fitness(data.values_of(0), corners, len(data), 0.01, True, False)
    assert terms.history[0]["fitness"][-1] == pytest.approx(scanned)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda c: c.supports[7], "failed for '.*' with peaks at .*: IndexError"),
        (lambda c: np.log(-c.suitability), "returned nan for '.*' with peaks at"),
        (lambda c: c.suport, "what numba can compile.*suport"),
        (lambda c: c.supports, "must return a number"),
    ],
)
def test_a_fitnesss_fault_names_it_and_the_item(data, function, message):
    with pytest.raises(fz.FuzzyRulesError, match=f"test_plugins:<lambda> .*{message}"):
        fz.learn(data, fitness=function)


def test_a_measure_ranks_the_rules_and_gets_a_column(itemsets):
    def lift(s, scale):
        return scale * s.both / s.chance

    own = fz.find_rules(itemsets, 0, rank_by=lift, options={"scale": 2}, top_k=9)
    built_in = fz.find_rules(itemsets, 0, rank_by="lift", top_k=9)
    pd.testing.assert_frame_equal(own[built_in.columns], built_in)
    assert list(own["test_plugins:lift"]) == pytest.approx(2 * built_in.lift)
    assert fz.find_rules(itemsets, 1, rank_by=lambda s: s.both)["lambda"].empty


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda s: s.lift, "failed: AttributeError"),
        (lambda s: 1.0, "one number for each of the"),
        (lambda s: s.both * np.nan, "NaN for the rule .*=.* -> "),
    ],
)
def test_a_measures_fault_names_it(itemsets, function, message):
    with pytest.raises(fz.FuzzyRulesError, match=f"test_plugins:<lambda> .*{message}"):
        fz.find_rules(itemsets, 0, rank_by=function)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("terms: nowhere:spread", "terms: there is no module 'nowhere'"),
        ("terms: mine.py:spread", "as in 'mine:spread'"),
        ("fitness: boook", "fitness: .*Did you mean 'book'"),
        ("rules: {rank_by: netconf}", "rules.rank_by: .*module:function"),
        (
            "methods: {m: {terms: mine:spread}}\nsweep: {options.widht: [1]}",
            "no plug-in takes 'widht'",
        ),
        ("options: {width: 1}", "no plug-in takes 'width'"),
        (
            "methods: {m: {terms: mine:spread, population: 9}}",
            "methods.m: population has no effect",
        ),
    ],
)
def test_a_slip_in_a_config_is_caught_without_running_its_code(tmp_path, text, message):
    (tmp_path / "shop.csv").write_text(shop_csv())
    (tmp_path / "mine.py").write_text(f"raise SystemExit\n{MINE}")
    (config := tmp_path / "config.yaml").write_text(f"datasets: {{a: {{path: shop.csv}}}}\n{text}")
    with pytest.raises(fz.FuzzyRulesError, match=message):
        checked(config)


@pytest.mark.parametrize(
    ("module", "text", "message"),
    [
        ("misspelt", "def spreed(values): pass", "has no such function. Did you mean 'spreed'"),
        ("broken", "import nothing_so_named", "could not be imported: ModuleNotFoundError"),
        ("json", "def spread(values): pass", "already has a module 'json'; rename yours"),
    ],
)
def test_a_module_that_cannot_serve_says_why(data, tmp_path, monkeypatch, module, text, message):
    (tmp_path / f"{module}.py").write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")  # So that the path is put back afterwards.
    with pytest.raises(fz.FuzzyRulesError, match=f"{module}:spread.* {message}"):
        fz.learn(data, f"{module}:spread")


def test_options_are_typed_as_they_look_and_an_installed_module_is_found(tmp_path):
    Project(tmp_path)
    (config := tmp_path / "config.yaml").write_text("""
        datasets: {a: {path: shop.csv}}
        methods: {m: {terms: 'numpy.lib:anything'}}
        options: {a: 1, b: 1e-3, c: 007, d: [.5, true], e: text}
    """)
    settings = checked(config).setups["a"][0].settings
    assert repr(list(settings.options.values())) == repr([1, 0.001, "007", [0.5, True], "text"])
    assert settings.terms.folder.name == "site-packages"
