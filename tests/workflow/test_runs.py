"""Results are never stale, and work is not redone."""

import json
import os
import re
import shutil
import time

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, Project, shop_csv

from fuzzylib.settings.method import Settings

DRAWING = {"compare", "figures", "workbook", "report"}
AFTER_MINING = {"tables", *DRAWING}
RULES = "results/shop/m/rules.csv"


def test_the_demo_gives_the_hedge_papers_two_rules(tmp_path):
    project = Project(tmp_path)
    shutil.copy(ROOT / "config.yaml", tmp_path)
    (tmp_path / "data").symlink_to(ROOT / "data")
    assert f"The report is {tmp_path}/results/report.html" in project.run()
    rules = project.table("hedge_paper/hedge_fpgrowth/rules.csv")
    assert list(rules.antecedent) == ["B=Possibly High", "E=Possibly High"]
    assert list(rules.confidence) == pytest.approx([1, 0.79375])
    for name in ("groceries", "penguins"):
        comparison = project.table(f"{name}/comparison.csv")
        assert list(comparison.method) == ["ga_apriori", "hedge_fpgrowth", "ga_published"]
        assert (comparison.rules > 0).all()
        assert project.table(f"{name}/tables/miners.csv").identical.all()
    timings = project.table("penguins/timings.csv")
    assert list(timings.stage) == ["learn", "fuzzify", "mine"] * 3


def test_settings_rerun_only_what_depends_on_them(project):
    first = project.reproducible()
    assert project.run().startswith("Nothing has changed.")
    (project.folder / "shop.csv").touch()
    assert project.stages() == set()
    assert project.configure(min_confidence=0.7).stages() == {"mine", *AFTER_MINING}
    assert project.reproducible() != first
    assert project.configure(min_confidence=0.5).stages() == AFTER_MINING
    assert project.reproducible() == first


def test_the_findings_block_reruns_neither_mining_nor_its_figures(project):
    stages = project.configure(findings={"count": 1}).stages()
    assert stages == {"discover", "illustrate", "compare", "workbook", "report"}
    assert len(project.table("shop/m/findings.csv")) == 1
    provenance = json.loads(project.published()["provenance.json"])
    assert provenance["settings"]["shop"]["m"]["findings"]["count"] == 1


def test_an_input_replaced_by_an_older_file_is_noticed_without_snakemakes_records(project):
    first, data = project.table("shop/m/rules.csv"), project.folder / "shop.csv"
    data.write_text(data.read_text().replace("milk", "beer"))
    os.utime(data, (0, 0))
    shutil.rmtree(project.folder / ".snakemake")
    assert {"preprocess", "learn", "mine"} <= project.stages(RULES)
    assert first.sentence.str.contains("milk").any()
    assert not project.table("shop/m/rules.csv").sentence.str.contains("milk").any()


def test_swapped_and_nested_settings_and_paths_are_noticed(tmp_path):
    for name, rating in (("a.csv", "Important"), ("b.csv", "Unimportant")):
        (tmp_path / name).write_text(f"item,rater\nbread,{rating}\nmilk,{rating}\n")
    project, seen = Project.quick(tmp_path, terms="quantile", weighted=True), set()
    for change in (
        {"min_support": 0.05, "min_confidence": 0.02},
        {"min_support": 0.02, "min_confidence": 0.05},
        {"datasets": {"shop": {"path": "shop.csv", "importance": "a.csv"}}},
        {"datasets": {"shop": {"path": "shop.csv", "importance": "b.csv"}}},
        {"algebras": {"importance": {"low": 0.8}}},
    ):
        project.configure(**change).run(RULES)
        seen.add(project.published()["shop/m/rules.csv"])
    assert len(seen) == 5


def test_an_edit_to_the_code_reruns_the_stages_that_use_it(tmp_path):
    copy, project = tmp_path / "checkout", Project.quick(tmp_path / "work")
    for name in ("fuzzylib", "rules", "scripts", "profiles"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "Snakefile", copy)
    project.environment |= {"PYTHONPATH": str(copy), "NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    # Every kernel in use is compiled anew for the copy, so few are used.
    project.configure(terms="quantile", rules={"significance": False}, findings={"count": 0}).run()

    def after_edit(name, old="", new="", *targets):
        file = copy / "fuzzylib" / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new) + "\n")
        return project.stages(*targets)

    assert after_edit("output/figures/style.py") == DRAWING
    assert after_edit("output/templates/report.css") == {"report"}
    # The callee of a kernel in another file: numba's own cache would miss this.
    before = len(project.table("shop/m/itemsets.csv"))
    rerun = after_edit("core/lanes.py", "llvm.umin", "llvm.umax")
    assert rerun >= {"mine", "discover", "illustrate", *AFTER_MINING}
    assert "preprocess" not in rerun
    assert len(project.table("shop/m/itemsets.csv")) > before
    # So would it a constant in another file. With this one, triangles become bins.
    before = list(project.table("shop/m/terms.csv").support)
    edit = "core/membership.py", "BLANK = range(5)", "BLANK = 0, 0, 2, 3, 4"
    assert "fuzzify" in after_edit(*edit, RULES)
    assert list(project.table("shop/m/terms.csv").support) != before


def test_cores_shards_and_hash_seeds_give_the_same_bytes(tmp_path):
    found = []
    for count in (1, 2):
        project = Project(tmp_path / str(count), shards=count, compare={"repeats": 2})
        project.environment["PYTHONHASHSEED"] = str(count)
        project.run("--cores", str(count))
        found.append(project.reproducible())
    assert "shop/figures/held-out.pdf" in found[0]
    assert found[0] == found[1]


def test_what_leaves_the_config_leaves_the_results_and_nothing_else_does(project):
    (notes := project.results / "shop" / "m" / "notes.txt").write_text("mine")
    project.configure(methods={"other": {}}, datasets={"renamed": {"path": "shop.csv"}}).run()
    assert [name for name in project.published() if name.startswith("shop/")] == [
        "shop/m/notes.txt"
    ]
    assert notes.read_text() == "mine"
    assert list(json.loads(project.published()["provenance.json"])["settings"]) == ["renamed"]


def test_a_deleted_result_is_put_back_without_mining(project):
    first = project.published()
    (project.results / "shop/figures/thresholds.png").unlink()
    assert project.stages() == {"compare", "workbook", "report"}
    assert project.published() == first


def test_results_from_the_future_are_still_replaced(project):
    for records in (project.results / ".cache", project.folder / ".snakemake"):
        shutil.rmtree(records)
    for file in project.results.rglob("*"):
        os.utime(file, (time.time() + 1000,) * 2)
    project.configure(rules={"top_k": 2}).run(RULES)
    assert len(project.table("shop/m/rules.csv")) == 2


def test_errors_are_one_line_and_leave_earlier_results_intact(project):
    first = project.published()
    output = project.configure(min_support=2.5).run(status=1)
    assert (output.count("\n"), "min_support" in output) == (1, True)
    project.configure(min_support=0.05, methods={"m": {"terms": "results/shop/m/terms.csv"}})
    assert "use a copy" in project.run(status=1)
    project.configure(methods={"m": {}})
    (project.folder / "shop.csv").write_text(shop_csv().replace("\n", "\n7,milk,abc\n", 1))
    assert project.run(status=1) == (
        "fuzzyrules: error: shop: shop.csv, line 2, column 'quantity': "
        "'abc' is not a finite number\n"
    )
    assert project.published() == first


def test_terms_and_rules_are_reused_on_new_data(project):
    for name in ("terms.csv", "rules.csv"):
        shutil.copy(project.results / "shop/m" / name, project.folder)
    old = project.table("shop/m/rules.csv")
    (project.folder / "shop.csv").write_text(shop_csv(seed=1))
    rules = {"consequent": ["milk"], "top_k": 3, "evidence": 2, "rank_by": "support"}
    terms = pd.read_csv(project.folder / "terms.csv")
    misspelled = terms[:1].assign(item="mlik", code="mlik")
    pd.concat([terms, misspelled]).to_csv(project.folder / "terms.csv", index=False)
    project.configure(methods={"m": {"terms": "terms.csv", "score": "rules.csv"}}, rules=rules)
    project.configure(compare={"repeats": 1, "miners": False})
    assert "not in the data: 1, such as 'mlik'" in project.run()
    assert "come from a file and were not relearned" in project.published()["report.html"].decode()
    scores = project.table("shop/m/scores.csv")
    assert list(scores.sentence) == list(old.sentence)
    assert list(scores.lift) != list(old.lift)
    assert [text[:4] for text in project.table("shop/m/rules.csv").consequent] == ["milk"] * 3
    assert set(project.table("shop/m/evidence.csv").verdict) == {"supports", "contradicts"}


def test_without_thresholds_a_wide_table_gets_a_report_that_says_which_it_chose(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(2000, 30)) + rng.normal(size=(2000, 1))).add_prefix("x")
    datasets = {"shop": {"path": "shop.csv", "layout": "table"}}
    project = Project.quick(
        tmp_path, table.to_csv(index=False), min_support=None, datasets=datasets
    )
    project.configure(findings={"count": 0})
    said = re.findall(r"so this run uses .*?max_length (\d)", project.run())
    assert 0 < len(project.table("shop/m/rules.csv")) <= 100_000
    assert "so this run uses" in (project.results / "report.html").read_text()
    in_force = json.loads(project.published()["provenance.json"])["settings"]["shop"]["m"]
    assert said == [str(in_force["max_length"])]
    assert in_force["min_support"] == project.table("shop/comparison.csv").min_support[0]


def test_provenance_holds_every_setting_in_force(finished_project):
    provenance = json.loads(finished_project.published()["provenance.json"])
    compare = provenance["datasets"]["shop"]["compare"]
    assert (compare["holdout"], compare["repeats"], compare["rules"]) == (0.3, 0, 100)
    assert provenance["settings"]["shop"]["m"].keys() == Settings.model_fields.keys()
    assert list(provenance["inputs"]) == ["shop.csv"]


def test_a_folder_of_parquet_files_stands_for_all_of_them(tmp_path):
    project = Project.quick(tmp_path, datasets={"shop": {"path": "lines"}})
    lines = pd.read_csv(tmp_path / "shop.csv")
    (tmp_path / "lines").mkdir()
    for name, part in (("a", lines[:100]), ("b", lines[100:])):
        part.to_parquet(tmp_path / "lines" / f"{name}.parquet")
        project.run("results/shop/summary.json")
    assert json.loads(project.published()["shop/summary.json"])["values"] == len(lines)
