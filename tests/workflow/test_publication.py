"""A run loses nothing: no file of the user's, no edit, and no other config's results."""

import fcntl
import json
import os
import re
import shutil
import time
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, Project, shop_csv, snakemake

import fuzzylib as fz
from fuzzylib.workflow.publication import Part, publish

RELEASED = ROOT / "tests" / "released"
"""Written by version 0.1.0, from the config and the data beside them."""


@pytest.mark.parametrize("name", ["report.html", "p/tables/agreement.csv", "p/m/history.csv"])
def test_a_file_of_the_users_is_refused_before_anything_is_written(tmp_path, name):
    (theirs := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    theirs.write_text(shop_csv())
    path = name if "agreement" in name else "shop.csv"
    project = Project.quick(tmp_path, output=".", datasets={"p": {"path": path}})
    assert f"{name} is not a result of ours" in project.run(status=1)
    assert theirs.read_text() == shop_csv()
    assert not (tmp_path / ".cache").exists()


def test_an_edit_is_kept_beside_the_result_that_replaces_it(project):
    first, rules = project.published(), project.results / "shop/m/rules.csv"
    edit, status = first["shop/m/rules.csv"].swapcase(), rules.stat()
    rules.write_bytes(edit)
    os.utime(rules, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "rules.csv had been edited, and is kept as rules.edited.csv" in project.run()
    assert project.published() == first | {"shop/m/rules.edited.csv": edit}

    rules.write_text("again")
    (project.results / "shop/tables/own-figures.tex").write_text("caption")
    project.configure(methods={"other": {}})
    snakemake(project.folder, "--snakefile", ROOT / "Snakefile")
    assert {name: text for name, text in project.published().items() if "edited" in name} == {
        "shop/m/rules.edited.csv": edit,
        "shop/m/rules.edited-2.csv": b"again",
        "shop/tables/own-figures.edited.tex": b"caption",
    }


def test_an_edit_survives_the_failure_of_the_job_that_would_replace_it(project):
    (project.folder / "old.csv").write_text("antecedent,consequent\nno=Such,term=Either\n")
    (project.results / "shop/m/rules.csv").write_text("mine")
    # Snakemake's backup from an interrupted run must not come back as a result.
    (backups := project.folder / ".snakemake/backups/results/shop/m").mkdir(
        parents=True, exist_ok=True
    )
    (project.results / "shop/m/terms.csv").rename(backups / "terms.csv")
    before = project.published()
    assert "not among the kept terms" in project.configure(score="old.csv").run(status=1)
    assert project.published() == before


def test_two_inits_in_one_folder_both_keep_their_results(tmp_path):
    project = Project(tmp_path)
    (tmp_path / "config.yaml").unlink()
    for name, config in (("a", "config.yaml"), ("b", "b.yaml")):
        (tmp_path / f"{name}.csv").write_text(shop_csv())
        project.command("init", f"{name}.csv", "--config", config)
    for config in ("config.yaml", "b.yaml"):
        project.command("run", config)
    for name in ("results/a/ga_apriori/rules.csv", "results-b/b/ga_apriori/rules.csv"):
        assert len(pd.read_csv(tmp_path / name))


def test_another_config_is_turned_away_but_a_renamed_one_is_not(project):
    shutil.copy(project.folder / "config.yaml", project.folder / "b.yaml")
    assert "holds the results of config.yaml" in project.command("run", "b.yaml", status=1)
    (project.folder / "config.yaml").unlink()
    assert "Nothing has changed" in project.command("run", "b.yaml")


def test_old_and_new_files_never_mix_wherever_publishing_stops(tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)  # Ctrl-C must still stop the tests.

    def attempt(output, text):
        (files := output / ".cache" / text).mkdir(parents=True)
        for name in "abc":
            (files / name).write_text(text)
        publish(output, Part("part", text, Path("x"), [], "config.yaml"), files)

    def failing_after(count, change):
        def step(*arguments, **options):
            if next(count, None) is None:
                raise KeyboardInterrupt
            return change(*arguments, **options)

        return step

    for steps in range(7):
        attempt(output := tmp_path / str(steps), "old")
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            count = iter(range(steps))
            for change in ("unlink", "replace"):
                patch.setattr(Path, change, failing_after(count, getattr(Path, change)))
            attempt(output, "new")
        assert len({file.read_text() for file in output.glob("x/*")}) <= 1
        attempt(output, "last")
        assert [file.read_text() for file in output.glob("x/*")] == ["last"] * 3


def test_an_input_touched_while_results_are_written_leaves_the_old_ones(project):
    first = project.published()
    run = project.configure(min_confidence=0.9).start("run")
    while run.poll() is None and len(project.cached("mine")) < 2:
        pass
    (project.folder / "shop.csv").touch()
    assert "shop.csv changed during the run" in run.communicate()[0]
    tables = {name: text for name, text in project.published().items() if "shop/m/" in name}
    assert len(tables) == 10
    rules = pd.read_parquet(project.results / "shop/m/rules.parquet")
    assert len(rules) == len(project.table("shop/m/rules.csv"))
    assert project.published() == first or "report.html" not in project.published()


@pytest.mark.parametrize("kind", ["csv", "parquet"])
@pytest.mark.parametrize("method", ["m", "h"])
def test_terms_and_rules_of_the_first_release_open_whole(method, kind):
    folder, data = RELEASED / "shop" / method, fz.read(RELEASED / "shop.csv")
    terms = fz.learn(data, folder / f"terms.{kind}")
    saved = pd.read_parquet(folder / "terms.parquet")
    pd.testing.assert_frame_equal(fz.to_frame(terms)[saved.columns], saved)
    saved = pd.read_parquet(folder / "rules.parquet")
    scored = fz.score(folder / f"rules.{kind}", fz.fuzzify(data, terms))
    same = ["antecedent", "consequent", "plain_support", "plain_confidence"]
    assert len(saved)
    pd.testing.assert_frame_equal(scored[same], saved[same])


def test_an_output_folder_of_the_first_release_is_still_ours(tmp_path):
    project = Project.quick(tmp_path)
    sizes = json.loads((RELEASED / "published.json").read_text())["files"]
    for name, size in sizes.items():
        (project.results / name).parent.mkdir(parents=True, exist_ok=True)
        (project.results / name).write_bytes(bytes(size))
    shutil.copy(RELEASED / "published.json", project.results / ".published.json")
    (project.results / "shop/h/terms.csv").write_text("mine")

    project.configure(datasets={"another": {"path": "shop.csv"}})
    assert "holds the results of another config" in project.run(status=1)
    project.configure(datasets={"shop": {"path": "shop.csv"}}).run()
    results = project.published()
    assert [name for name in results if "/h/" in name] == ["shop/h/terms.edited.csv"]
    assert all(any(content) for content in results.values())


def test_another_programs_cache_is_never_taken_over(tmp_path):
    project = Project.lean(tmp_path, output=".")
    (theirs := tmp_path / ".cache" / "browser" / ("ab" * 10)).mkdir(parents=True)
    assert "another program's" in project.command("prune", "--all", status=1)
    assert theirs.exists()


@pytest.mark.parametrize("existed", [True, False])
def test_an_edit_made_while_its_job_runs_survives_the_jobs_failure(project, existed):
    """The job cannot publish while the test holds the lock, and then finds a file not its own."""
    rules, other = (project.results / f"shop/m/{name}.csv" for name in ("rules", "evidence"))
    if not existed:
        rules.unlink()
    log = project.results / ".cache/logs/shop/tables/m.log"
    log.unlink()
    with (project.results / ".cache/.publishing").open("a") as turn:
        fcntl.lockf(turn, fcntl.LOCK_EX)
        run = project.configure(rules={"evidence": 1}).start("run")
        while run.poll() is None and not log.exists():
            time.sleep(0.01)
        rules.write_text("mine")
        other.write_text("theirs")
    assert "evidence.csv is not a result of ours" in run.communicate()[0]
    assert (rules.read_text(), other.read_text()) == ("mine", "theirs")


@pytest.mark.parametrize("locked", ["all", "the folder", "one file"])
def test_read_only_results_get_one_line(project, locked):
    """Root may write anywhere unless it gives up that right."""
    under = []
    if os.geteuid() == 0:
        program = shutil.which("setpriv") or pytest.skip("setpriv is not installed")
        under = [program, "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    paths = {
        "all": [project.results, *project.results.rglob("*")],
        "the folder": [project.results],
        "one file": [project.results / "shop/m/rules.csv"],
    }[locked]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    try:
        assert "Nothing has changed" in project.run(under=under)
        output = project.configure(min_confidence=0.9).run(status=1, under=under)
    finally:
        for path in paths:
            path.chmod(path.stat().st_mode | 0o200)
    assert re.fullmatch(r"fuzzyrules: error: results\S* is read-only; allow writing .*\n", output)
