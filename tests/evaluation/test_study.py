"""A study over several data sets, from the library and from the workflow."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, Project, shop_csv

import fuzzylib as fz
from fuzzylib.evaluation.study import study_of
from fuzzylib.output.study_tables import study_tables
from fuzzylib.settings.config import Config
from fuzzylib.settings.recipe import Sampling

METHODS = {
    "q": {"terms": "quantile"},
    "q_low": {"terms": "uniform"},
    "no rules": {"terms": "crisp", "min_support": 0.9},
}


def table(seed):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(size=(150, 1)) + rng.normal(0, 0.3, (150, 3))
    return fz.read(pd.DataFrame(values, columns=["a", "b", "c"]), layout="table")


@pytest.fixture(scope="module")
def compared():
    return fz.compare({f"d{seed}": table(seed) for seed in range(3)}, METHODS, repeats=1, folds=5)


def test_folds_part_the_rows():
    data = table(0)
    parts = [Sampling(None, 1 / 7, 3, fold).parts(data) for fold in range(7)]
    assert sorted(np.concatenate([held_out.ids for _, held_out in parts])) == sorted(data.ids)
    assert {len(held_out) for _, held_out in parts} == {21, 22}
    assert all(sorted([*a.ids, *b.ids]) == sorted(data.ids) for a, b in parts)


def test_a_data_sets_own_way_to_split_wins():
    datasets = {"a": {"simulate": {"items": 30}, "compare": {"holdout": 0.2}}}
    config = Config.parse({"datasets": datasets, "compare": {"folds": 5}})
    assert config.compare_settings("a").folds is None
    with pytest.raises(fz.FuzzyRulesError, match="either `holdout` or `folds`"):
        fz.compare(table(0), holdout=0.2, folds=5)


def test_the_summary_is_the_splits_mean_and_sd(compared):
    expected = compared.splits.groupby(["dataset", "method"], sort=False)
    for name in ("explained", "rules_explained", "rules", "mean_netconf"):
        for column, how in ((name, "mean"), (f"{name}_sd", "std")):
            found = compared.summary[column].to_numpy(float)
            assert found == pytest.approx(expected[name].agg(how).to_numpy(), nan_ok=True)


def test_a_split_is_what_the_librarys_steps_give():
    training, held_out = table(1).split(0.3, 1)
    expected = fz.explained(fz.discover(training, "cmeans"), training, held_out)
    assert fz.compare(table(1), ["cmeans"], repeats=2).splits.explained[1] == pytest.approx(
        expected
    )


def test_another_method_changes_no_ones_figures(compared):
    alone = fz.compare({"d1": table(1)}, {"q": METHODS["q"]}, repeats=1, folds=5)
    assert alone.study.summary[0] in compared.study.summary


def test_a_method_with_no_rules_comes_last_and_drops_no_data_set(compared):
    ranks = compared.ranks.set_index(["measure", "method"])
    assert set(ranks.datasets) == {3}
    for measure in ("rules_explained", "heldout_confidence", "coverage"):
        assert ranks.mean_rank[measure, "no rules"] == 3


def test_data_sets_that_cannot_be_ranked_are_named_and_change_no_rank(compared):
    odd = {
        "unsplit": fz.compare(table(4), METHODS, repeats=0).only,
        "partial": fz.compare(table(5), {"q": METHODS["q"], "extra": {"terms": "cmeans"}}).only,
    }
    study = study_of(odd | compared.comparisons)
    assert (study.ranks, study.verdict) == (compared.study.ranks, compared.verdict)
    scores = study_tables(study)["explained"]
    assert "leave out unsplit, partial and extra" in scores.caption
    assert scores.headings == ["Data set", "q", "extra", "q_low", "no rules"]
    assert "none is ranked" in study_of(odd).verdict


def test_tests_within_a_data_set_are_corrected(compared):
    tests = pd.DataFrame(compared.comparisons["d0"].tests).query("measure == 'explained'")
    assert len(tests) == 3
    assert tests.p_holm.min() == pytest.approx(3 * tests.p_value.min())


def test_results_display_as_text_in_a_notebook():
    frame = pd.DataFrame({"<b>x</b>": range(40), "y": range(40), "kind": ["a", "b"] * 20})
    data = fz.read(frame, layout="table")
    terms = fz.learn(data, "quantile")
    compared = fz.compare(data, {"<b>x</b>": {"terms": "quantile"}}, repeats=1)
    for result in (data, terms, fz.mine(fz.fuzzify(data, terms), 0.1), compared):
        html = result._repr_html_()
        assert "<td>&lt;b&gt;x&lt;/b&gt;" in html
        assert "<b>x" not in html
    assert repr(compared).startswith(compared.verdict)


def test_the_workflow_writes_the_study(tmp_path):
    (tmp_path / "other.csv").write_text(shop_csv(seed=1))
    (tmp_path / "own.mplstyle").write_text("figure.facecolor: 123456\n")
    project = Project(
        tmp_path,
        datasets={"shop": {"path": "shop.csv"}, "study": {"path": "other.csv"}},
        methods={name: METHODS[name] for name in ("q", "q_low")},
        compare={"repeats": 1, "folds": 2, "miners": False},
        figures={"width": "89mm", "formats": "svg", "style": "own.mplstyle", "items": ["Milk"]},
    )
    said = project.run()
    files = project.published()
    data = {"shop": fz.read(tmp_path / "shop.csv"), "study": fz.read(tmp_path / "other.csv")}
    same = fz.compare(data, project.config["methods"], repeats=1, folds=2, min_support=0.05)
    for name in ("summary", "ranks"):
        found = project.table(f"_study/{name}.csv")
        pd.testing.assert_frame_equal(found, getattr(same, name), check_dtype=False)
    assert list(project.table("shop/splits.csv").fold) == [0, 1, 0, 1]
    assert files["_study/verdict.txt"].decode().strip() == same.verdict
    assert same.verdict in said
    assert files["_study/tables/explained.tex"].decode() == same.to_latex("explained")

    drawings = [name for name in files if name.endswith(".svg")]
    assert "_study/figures/critical-difference-explained.svg" in drawings
    for name in drawings:
        assert b'width="252.28' in files[name]
        assert b"#123456" in files[name]
        assert name.replace(".svg", ".png") in files
    assert not [name for name in files if name.endswith(".pdf")]
    assert set(project.table("shop/figures/terms-q.csv").item) == {"milk"}

    (tmp_path / "own.mplstyle").write_text("figure.facecolor: white\n")
    plan = project.run(*(f"results/{name}" for name in files if "_study" in name), "--dry-run")
    assert "rule study:" in plan
    project.configure(datasets={"shop": {"path": "shop.csv"}})
    assert project.stages() == {"figures", "compare", "workbook", "report"}
    assert not (project.results / "_study").exists()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_every_table_compiles(compared, tmp_path):
    body = "\n\n".join(map(compared.to_latex, study_tables(compared.study)))
    assert body.count(r"\begin{tabular}") == 11
    opening = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{opening}\n{body}\\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, check=True)


def test_the_verdict_names_the_methods_that_are_fitted_towards_its_measure():
    birds = fz.read(DATA / "penguins.csv", layout="table")
    methods = {"ga": {}, "no_reach": {"k_reach": 0}, "quantile": {"terms": "quantile"}}
    for data in (birds, {"one": birds, "other": birds}):
        verdict = fz.compare(data, methods, repeats=1, min_support=0.2, max_length=2).verdict
        assert "; the terms of ga are fitted towards this measure" in verdict
