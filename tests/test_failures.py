"""Killed runs, full disks, damaged caches and rival runs."""

import os
import pickle
import random
import resource
import signal
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import Project

from fuzzylib.workflow import cache
from fuzzylib.workflow.housekeeping import lock
from fuzzylib.workflow.launcher import plan_of
from fuzzylib.workflow.processes import in_own_process
from fuzzylib.workflow.publication import publish


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = Project.lean(tmp_path_factory.mktemp("undisturbed"))
    project.run()
    return project.reproducible()


def entries(project):
    return set((project.results / ".cache").glob("*/*"))


def test_a_run_killed_at_random_moments_resumes(tmp_path, undisturbed):
    project, rng, kills = Project.lean(tmp_path), random.Random(0), 0
    for _ in range(5):
        before, run = entries(project), project.start("run", start_new_session=True)
        while run.poll() is None and len(entries(project) - before) < 3:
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
    project = Project.lean(tmp_path)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    output = project.run(status=1, preexec_fn=little_room)
    assert output.splitlines()[-1].endswith("File too large; mend that and run again")
    assert not project.published()
    project.run()
    assert project.reproducible() == undisturbed


@pytest.mark.parametrize("stage", ["fuzzify", "figures"])
def test_a_damaged_cache_file_is_never_used(tmp_path, undisturbed, stage):
    project = Project.lean(tmp_path)
    project.run()
    entry = max((project.results / ".cache" / stage).iterdir(), key=lambda f: f.stat().st_size)
    content, status = bytearray(entry.read_bytes()), entry.stat()
    content[len(content) * 3 // 4] ^= 1
    entry.write_bytes(content)
    os.utime(entry, ns=(status.st_atime_ns, status.st_mtime_ns))
    for used in (project.results / ".cache").glob("mine/*" if stage == "fuzzify" else "publish/*"):
        used.unlink()
    (project.results / "report.html").unlink()
    assert "damaged cache file was removed; run again" in project.run(status=1)
    project.run()
    assert project.reproducible() == undisturbed


def test_no_single_flipped_byte_goes_unnoticed(tmp_path):
    cache.save(path := tmp_path / "entry", {"a": np.arange(6).reshape(2, 3)})
    content = path.read_bytes()
    for at in range(len(content)):
        path.write_bytes(content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :])
        assert cache.remembered(path, lambda: {"a": np.arange(6)})["a"].ravel().tolist() == [
            *range(6)
        ]


def test_a_cache_file_cannot_run_code(tmp_path):
    with zipfile.ZipFile(tmp_path / "entry", "w") as entry:
        entry.writestr(cache.VALUE, pickle.dumps(os.getcwd))
    with pytest.raises(cache.DamagedCache):
        cache.load(tmp_path / "entry")


def test_publishing_replaces_nothing_unless_it_can_replace_everything(tmp_path):
    (files := tmp_path / "files").mkdir()
    for text in ("old", "new"):
        (files / "a.csv").write_text(text)
        cache.save(tmp_path / text, None, files)
    publish(tmp_path / "out", "1", [("x", tmp_path / "old")], [])
    with pytest.raises(FileNotFoundError):
        publish(tmp_path / "out", "2", [("y", tmp_path / "gone"), ("x", tmp_path / "new")], [])
    assert (tmp_path / "out/x/a.csv").read_text() == "old"


def test_a_second_run_in_one_folder_is_turned_away(tmp_path):
    project = Project.lean(tmp_path)
    with lock(plan_of(tmp_path / "config.yaml")):
        for command in ("run", "prune"):
            assert "another run is using results" in project.command(command, status=1)


def test_prune_deletes_only_the_pipelines_unneeded_files(tmp_path):
    project = Project.lean(tmp_path)
    project.run()
    old = set((project.results / ".cache/mine").iterdir())
    project.configure(min_confidence=0.8).run()
    (theirs := project.results / ".cache/mine/notes.txt").write_text("mine")
    results = project.published()
    project.command("prune")
    assert not old & entries(project)
    (project.results / "report.html").unlink()
    assert project.stages() == {"publish"}
    project.command("prune", "--all")
    assert {
        entry for entry in entries(project) if entry.parent.name not in ("publish", "logs")
    } == {theirs}
    assert project.published() == results


def test_jobs_that_start_and_end_together_keep_their_exit_statuses():
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda job: in_own_process(os._exit, job % 2), range(200)))
    assert statuses == [0, 1] * 100


def test_an_input_that_changes_during_a_run_is_not_filed_under_its_old_key(tmp_path):
    project = Project.lean(tmp_path)
    run = project.start("run")
    while run.poll() is None and not (project.results / ".cache/request").exists():
        time.sleep(0.005)
    (tmp_path / "shop.csv").write_text("transaction,item\n1,a\n")
    assert "shop.csv changed during the run; run again" in run.communicate()[0]
    assert not project.published()
