"""What someone who knows Snakemake expects of the workflow."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from helpers import ROOT, Project, finished, shop_csv, snakemake

TWO = {"shop": {"path": "shop.csv"}, "other": {"path": "other.csv"}}


@pytest.fixture
def two_data_sets(tmp_path):
    (tmp_path / "other.csv").write_text(shop_csv(seed=1))
    return Project.quick(tmp_path, datasets=TWO, methods={"m": {}, "u": {"terms": "uniform"}})


def test_a_dry_run_reads_as_a_plan_and_writes_nothing(two_data_sets):
    project = two_data_sets.configure(compare={"repeats": 2})
    plan = project.run("--dry-run")
    assert "wildcards: dataset=other, method=m, shard=1, key=" in plan
    assert "wildcards: dataset=shop, shard=0, key=" in plan
    assert re.search(r"rule preprocess:\n +input: .+/preprocess.py, other.csv\n", plan)
    assert re.search(r"rule tables:\n +input: .+/tables.py, .*\n +output: results/shop/u/", plan)
    written = {file.name for file in project.folder.iterdir()} - {".snakemake"}
    assert written == {"config.yaml", "shop.csv", "other.csv"}


def test_a_dry_run_sees_outdated_results_and_leaves_them(project):
    before = {file: file.stat().st_mtime_ns for file in project.results.rglob("*")}
    assert "rule mine:" in project.configure(min_confidence=0.9).run("--dry-run")
    assert {file: file.stat().st_mtime_ns for file in project.results.rglob("*")} == before


def test_one_file_builds_only_what_it_needs_on_the_cores_given(two_data_sets):
    output = two_data_sets.run("results/shop/u/rules.csv", "-j", "1")
    assert finished(output) == ["preprocess", "learn", "fuzzify", "mine", "tables"]
    assert "Provided cores: 1" in output
    assert {name.rpartition("/")[0] for name in two_data_sets.published()} == {"shop/u"}


def test_a_new_result_takes_away_those_that_described_the_old(project):
    project.configure(rules={"top_k": 1}).run("results/shop/m/history.csv")
    assert {name.rpartition("/")[0] for name in project.published()} == {"shop/m"}
    assert len(project.table("shop/m/rules.csv")) == 1


def test_every_result_can_be_asked_for_by_name(tmp_path):
    """The worked example with every option writes every kind of file."""
    (tmp_path / "data").symlink_to(ROOT / "data")
    shutil.copy(ROOT / "data/hedge_example.csv", tmp_path / "example.csv")
    (tmp_path / "old.csv").write_text("antecedent,consequent\nB=Possibly High,E=Possibly High\n")
    hedge = {"terms": "hedge", "domain": [0, 13], "miner": "fpgrowth", "score": "old.csv"}
    project = Project(
        tmp_path,
        datasets={"a b": {"path": "example.csv", "layout": "matrix"}},
        methods={"h": hedge, "g": {"rules": {"evidence": 1}}},
        compare={"repeats": 5},
        sweep={"rules.top_k": [5, 9]},
        timing=True,
    )
    project.run()
    names = [f"results/{name}" for name in project.published()]
    shutil.rmtree(project.results)
    assert len(names) > 80
    project.run(*names, "--dry-run")


def test_a_bad_data_set_withholds_only_its_own_results_and_the_joint_ones(two_data_sets):
    project = two_data_sets
    (project.folder / "other.csv").write_text("transaction,item,quantity\n1,a,abc\n")
    project.run("--keep-going", status=1)
    assert {name.split("/")[0] for name in project.published()} == {"shop"}
    assert {"shop/comparison.csv", "shop/figures/terms-u.png"} <= project.published().keys()
    (log,) = project.results.glob(".cache/logs/other/preprocess/*.log")
    assert "'abc' is not a finite number" in log.read_text()


def test_forcerun_mine_mines(project):
    (entry,) = project.cached("mine")
    before = (entry / "overview.json").read_text()
    assert project.stages("--forcerun", "mine") == {
        "mine",
        "tables",
        "compare",
        "figures",
        "workbook",
        "report",
    }
    assert (entry / "overview.json").read_text() != before  # It holds the time that mining took.


def test_delete_all_output_deletes_all_of_it_but_nothing_of_the_users(project):
    (notes := project.results / "shop/figures/notes.txt").write_text("mine")
    (edited := project.results / "shop/m/rules.csv").write_text("mine")
    assert "rules.csv has been edited" in project.run("--delete-all-output", status=1)
    edited.unlink()
    project.run("--delete-all-output")
    left = {file for file in project.results.rglob("*") if file.is_file() and file.stat().st_size}
    assert {file for file in left if file.suffix != ".log"} == {notes}


def test_a_rule_added_to_the_snakefile_runs_and_opens_the_intermediates(project, tmp_path):
    copy = tmp_path / "checkout"
    shutil.rmtree(project.folder / ".snakemake")  # Or the scripts' new paths would rerun every job.
    for name in ("fuzzylib", "rules", "scripts", "profiles"):
        shutil.copytree(ROOT / name, copy / name)
    project.environment["PYTHONPATH"] = str(copy)
    page = (ROOT / "docs/workflow.md").read_text()
    (rule,) = re.findall(r"^```snakemake\n(rule .*?)^```", page, re.DOTALL | re.MULTILINE)
    wanted = '        result("shop/m/longest.txt"),\n    output:'
    snakefile = (ROOT / "Snakefile").read_text().replace("    output:", wanted)
    (copy / "Snakefile").write_text(f"{snakefile}\n\n{rule}")
    project.run()
    longest = project.table("shop/m/rules.csv").antecedent.str.count("&").max() + 2
    assert (project.results / "shop/m/longest.txt").read_text() == f"{longest}\n"


def test_plain_snakemake_takes_a_config_without_the_demos(tmp_path):
    project = Project.quick(tmp_path / "mine")
    options = ["--snakefile", ROOT / "Snakefile", "--configfile", project.folder / "config.yaml"]
    shutil.copy(ROOT / "config.yaml", tmp_path)
    snakemake(tmp_path, *options, "--config", "rules={top_k: 2}", "min_support=1e-1")
    folders = {name.split("/")[0] for name in project.published()}
    assert folders == {"shop", "report.html", "provenance.json"}
    comparison = project.table("shop/comparison.csv")
    assert (comparison.min_support[0], comparison.rules[0]) == (0.1, 2)
    shutil.rmtree(tmp_path / ".snakemake")
    snakemake(tmp_path, "mine/results/shop/m/rules.csv", *options)
    assert len(project.table("shop/m/rules.csv")) > 2


def test_as_a_module_it_leaves_its_parent_alone(tmp_path):
    project = Project(tmp_path, shop_csv(["007", "010", "7", "NO"]))
    (tmp_path / "parent.yaml").write_text("""
fuzzy:
  min_support: 0.05
  methods: {m: {}}
  rules: {consequent: [007, 010, NO]}
  datasets: {shop: {path: shop.csv}}
""")
    (tmp_path / "Snakefile").write_text(f"""
import threading

configfile: "parent.yaml"

rule count:
    input: "results/shop/m/rules.csv"
    output: "count.txt"
    shell: "wc -l < {{input}} > {{output}}"

module fuzzy:
    snakefile: "{project.command("snakefile").strip()}"
    config: config["fuzzy"] | {{"min_confidence": 0.2}}

use rule * from fuzzy as fuzzy_*

onstart:
    global timer
    timer = threading.Timer(600, print)
    timer.daemon = True
    timer.start()

onsuccess:
    print("the timer runs:", not timer.finished.is_set())
""")
    assert "the timer runs: True" in snakemake(tmp_path, "--force-use-threads")
    rules = project.table("shop/m/rules.csv")
    assert {text.split("=")[0] for text in rules.consequent} == {"007", "010", "NO"}
    assert int((tmp_path / "count.txt").read_text()) == len(rules) + 1
    assert "report.html" not in project.published()
    assert finished(snakemake(tmp_path)) == []

    # Without threads each job is a Snakemake of its own, and an edit must survive that too.
    (project.results / "shop/m/rules.csv").write_text("mine")
    # Snakemake does not quote Python's path for that, so the test takes one without a space.
    (environment := tmp_path / "environment").symlink_to(sys.prefix)
    python = environment / Path(sys.executable).relative_to(sys.prefix)
    assert finished(snakemake(tmp_path, python=python))[-1] == "count"
    assert project.published()["shop/m/rules.edited.csv"] == b"mine"
    assert int((tmp_path / "count.txt").read_text()) == len(rules) + 1
