"""Killed runs, full disks, damaged caches, rival runs and read-only homes."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from helpers import Project

from fuzzylib.workflow import store
from fuzzylib.workflow.codec import decode
from fuzzylib.workflow.housekeeping import claim


@pytest.fixture
def undisturbed(finished_project):
    return finished_project.reproducible()


def entries(project):
    return set(project.results.glob(".cache/logs/**/*.log"))


def test_a_run_killed_at_random_moments_resumes(tmp_path, undisturbed):
    project, rng, kills = Project.quick(tmp_path), random.Random(0), 0
    for _ in range(5):
        before, run = entries(project), project.start("run", start_new_session=True)
        while run.poll() is None and len(entries(project) - before) < 2:
            time.sleep(0.01)
        time.sleep(rng.random() * 0.3)
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
            kills += 1
        run.communicate()
        assert project.reproducible().items() <= undisturbed.items()
    assert kills
    project.run()
    assert project.reproducible() == undisturbed


def test_a_write_that_fails_part_way_is_explained_and_resumed(tmp_path, undisturbed):
    project = Project.quick(tmp_path)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    output = project.run(status=1, preexec_fn=little_room)
    assert output.splitlines()[-1].endswith("File too large; mend that and run again")
    assert "report.html" not in project.published()
    assert project.reproducible().items() <= undisturbed.items()
    project.run()
    assert project.reproducible() == undisturbed


def test_a_damaged_cache_file_is_never_used(project, undisturbed):
    (entry,) = project.cached("mine")
    file = entry / "rules.consequents.npy"
    file.write_bytes(file.read_bytes()[:-8] + b"\7" + bytes(7))
    (project.results / "shop/m/rules.csv").unlink()
    assert "damaged cache file was removed; run again" in project.run(status=1)
    project.run()
    assert project.reproducible() == undisturbed


def test_no_single_flipped_byte_goes_unnoticed(tmp_path):
    (whole := tmp_path / "whole").mkdir()
    store.write(whole, {"value": {"a": np.arange(3), "b": 7}})
    for file in whole.iterdir():
        content = file.read_bytes()
        for at in range(len(content)):
            copy = shutil.copytree(whole, tmp_path / "copy")
            flipped = content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]
            (copy / file.name).write_bytes(flipped)
            with pytest.raises(store.DamagedCache):
                store.Entry(copy)["value"]


@pytest.mark.parametrize("kind", ["os:getcwd", "fuzzylib.cli:prune", "fuzzylib.__main__:app"])
def test_a_cache_file_cannot_run_code(kind):
    with pytest.raises(ValueError, match="not one of the library's records"):
        json.loads(json.dumps({"$type": kind}), object_hook=decode)


def test_a_second_run_in_one_folder_is_turned_away(tmp_path):
    project = Project.quick(tmp_path)
    with claim(project.results):
        for command in ("run", "prune"):
            assert "another run is using results" in project.command(command, status=1)


def test_prune_deletes_only_the_pipelines_unneeded_files(project):
    old = project.cached("mine")
    project.configure(min_confidence=0.8).run()
    (theirs := project.results / ".cache/shop/mine/notes.txt").write_text("mine")
    results, needed = project.published(), project.cached("mine") - old
    assert "Deleted 2 cache entries" in project.command("prune")  # The old entry and its log.
    assert project.cached("mine") == needed
    project.command("prune", "--all")
    assert not project.cached("mine") | project.cached("preprocess")
    assert (theirs.read_text(), project.published()) == ("mine", results)
    assert project.stages() == set()


def test_an_input_that_changes_during_a_run_is_not_filed_under_its_old_key(tmp_path):
    project = Project.quick(tmp_path)
    run = project.start("run")
    while run.poll() is None and not (project.results / ".cache").exists():
        time.sleep(0.005)
    (tmp_path / "shop.csv").write_text("transaction,item\n1,a\n")
    assert "shop.csv changed during the run; run again" in run.communicate()[0]
    assert not project.published()


def test_without_a_home_to_write_in_it_still_runs(tmp_path):
    """Not even root can make a folder inside a file."""
    project = Project.quick(tmp_path)
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "NUMBA_CACHE_DIR", "MPLCONFIGDIR"):
        project.environment.pop(name, None)
    project.environment["HOME"] = str(tmp_path / "shop.csv" / "home")
    project.configure(terms="uniform").run("--until", "fuzzify")
    assert project.cached("fuzzify")
    program = "import fuzzylib as fz; print(len(fz.learn(fz.read('shop.csv'), 'uniform')))"
    command = [sys.executable, "-c", program]
    assert subprocess.check_output(command, cwd=tmp_path, env=project.environment) == b"12\n"
