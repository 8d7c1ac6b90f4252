"""Results are never stale, and work is not redone."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, Project, shop_csv

LATE = {"report", "publish"}
AFTER_MINING = {"compare", "figures", *LATE}


@pytest.fixture
def project(tmp_path):
    project = Project.lean(tmp_path / "My Projects")
    project.run()
    return project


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
    assert project.configure(min_confidence=0.5).stages() <= LATE
    assert project.reproducible() == first


def test_an_input_replaced_by_an_older_file_is_noticed_without_snakemakes_records(project):
    first, data = project.table("shop/m/rules.csv"), project.folder / "shop.csv"
    data.write_text(data.read_text().replace("milk", "beer"))
    os.utime(data, (0, 0))
    shutil.rmtree(project.folder / ".snakemake")
    assert {"preprocess", "learn", "mine"} <= project.stages()
    assert first.sentence.str.contains("milk").any()
    assert not project.table("shop/m/rules.csv").sentence.str.contains("milk").any()


def test_swapped_and_nested_settings_and_paths_are_noticed(tmp_path):
    for name, rating in (("a.csv", "Important"), ("b.csv", "Unimportant")):
        (tmp_path / name).write_text(f"item,rater\nbread,{rating}\nmilk,{rating}\n")
    project, seen = Project.lean(tmp_path, terms="quantile", weighted=True), set()
    for change in (
        {"min_support": 0.05, "min_confidence": 0.02},
        {"min_support": 0.02, "min_confidence": 0.05},
        {"datasets": {"shop": {"path": "shop.csv", "importance": "a.csv"}}},
        {"datasets": {"shop": {"path": "shop.csv", "importance": "b.csv"}}},
        {"algebras": {"importance": {"low": 0.8}}},
    ):
        project.configure(**change).run()
        seen.add(project.published()["shop/m/rules.csv"])
    assert len(seen) == 5


def test_an_edit_to_the_code_reruns_the_stages_that_use_it(tmp_path):
    copy, project = tmp_path / "checkout", Project.lean(tmp_path / "work")
    for name in ("fuzzylib", "scripts", "profiles"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "Snakefile", copy)
    project.environment |= {"PYTHONPATH": str(copy), "NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    project.configure(terms="quantile", rules={"significance": False}).run()

    def after_edit(name, old="", new=""):
        file = copy / "fuzzylib" / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new) + "\n")
        return project.stages()

    assert after_edit("output/figures/style.py") == {"figures", *LATE}
    assert after_edit("output/templates/report.css") == LATE
    # The callee of a kernel in another file: numba's own cache would miss this.
    before = len(project.table("shop/m/itemsets.csv"))
    assert after_edit("mining/lanes.py", "llvm.umin", "llvm.umax") == {"mine", *AFTER_MINING}
    assert len(project.table("shop/m/itemsets.csv")) > before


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


def test_a_deleted_or_altered_result_is_put_back(project):
    first = project.published()
    (project.results / "shop/figures/thresholds.pdf").unlink()
    assert project.stages() == {"publish"}
    (project.results / "shop/m/rules.csv").write_bytes(first["shop/m/rules.csv"].swapcase())
    project.run()
    assert project.published() == first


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
    with (project.folder / "terms.csv").open("a") as file:
        file.write("mlik,Low,0,1,2,0,true,triangle,,,\n")
    project.configure(methods={"m": {"terms": "terms.csv", "score": "rules.csv"}}, rules=rules)
    assert "not in the data: 1, such as 'mlik'" in project.run()
    scores = project.table("shop/m/scores.csv")
    assert list(scores.sentence) == list(old.sentence)
    assert list(scores.lift) != list(old.lift)
    assert [text[:4] for text in project.table("shop/m/rules.csv").consequent] == ["milk"] * 3
    assert set(project.table("shop/m/evidence.csv").verdict) == {"supports", "contradicts"}


def snakemake(folder, *options):
    command = [sys.executable, "-m", "snakemake", *map(str, options)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_plain_snakemake_takes_a_config_without_the_demos(tmp_path):
    project = Project.lean(tmp_path / "mine")
    options = ["--snakefile", ROOT / "Snakefile", "--configfile", project.folder / "config.yaml"]
    shutil.copy(ROOT / "config.yaml", tmp_path)
    snakemake(tmp_path, *options, "--config", "rules={top_k: 2}", "min_support=1e-1")
    assert {name.split("/")[0] for name in project.published()} == {
        "shop",
        "report.html",
        "provenance.json",
    }
    assert project.table("shop/comparison.csv")[["min_support", "rules"]].to_numpy().tolist() == [
        [0.1, 2]
    ]
    snakemake(tmp_path, "mine/results/shop/m/rules.csv", *options)
    assert len(project.table("shop/m/rules.csv")) > 2


def test_the_workflow_is_a_snakemake_module(tmp_path):
    project = Project.lean(tmp_path)
    (tmp_path / "Snakefile").write_text(f"""
module fuzzy:
    snakefile: "{project.command("snakefile").strip()}"
    config: {project.config}

use rule * from fuzzy as fuzzy_*

rule count:
    input: "results/shop/m/rules.csv"
    output: "count.txt"
    shell: "wc -l < {{input}} > {{output}}"
""")
    snakemake(tmp_path, "count.txt", "--cores", 2, "--force-use-threads")
    assert int((tmp_path / "count.txt").read_text()) == len(project.table("shop/m/rules.csv")) + 1
