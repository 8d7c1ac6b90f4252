"""Jobs that run a user's code: no result goes stale, and no process is left behind."""

import os
import re
import shutil
import signal
import time

import pandas as pd
import psutil
import pytest
from helpers import Project

PROMPTLY = 2.0
READER = """
import importlib, json
from concurrent.futures import ProcessPoolExecutor
import lab.knobs
import beside

try:
    from later import VALUE as LATER
except ImportError:
    LATER = 5


def in_a_worker():
    import of_worker
    return of_worker.VALUE


def f(values):
    with ProcessPoolExecutor(1) as pool:
        fourth = pool.submit(in_a_worker).result()
    with open("numbers.json") as file:
        sixth = json.load(file)
    third = importlib.import_module("by_" + "name").VALUE
    return [lab.knobs.VALUE, beside.VALUE, third, fourth, LATER, sixth]
"""
UNSEEN = """
import functools, glob, multiprocessing, pathlib
from concurrent.futures import ProcessPoolExecutor


def in_a_new_python():
    import spawned
    return spawned.VALUE


@functools.cache
def total():
    import numpy, pyarrow.parquet
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        parts = [pool.submit(in_a_new_python).result()]
    parts += pyarrow.parquet.read_table("w.parquet")["x"].to_pylist()
    parts += [pathlib.Path("override.txt").exists(), len(glob.glob("parts/*.csv"))]
    return sum(parts) + int(numpy.memmap("w" + ".bin".strip())[0])


def f(values):
    return [total()]
"""
POOL = """
import os, signal, time
from concurrent.futures import ProcessPoolExecutor


def wait(crash):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with open(f"{os.getpid()}.worker", "w"):
        pass
    if crash:
        os.kill(os.getppid(), signal.SIGSEGV)
    time.sleep(600)


def f(values, crash=False):
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(wait, [crash] * 2))
"""


def project_with(folder, files, terms, **config):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return Project.quick(folder, terms=terms, shards=1, findings={"count": 0}, **config)


def test_an_edit_to_anything_that_a_plugin_read_reruns_it(tmp_path):
    modules = ["lab/knobs.py", "beside.py", "by_name.py", "of_worker.py"]
    files = {name: f"VALUE = {at}" for at, name in enumerate(modules, 1)}
    project = project_with(tmp_path, files | {"lab/m.py": READER, "numbers.json": "6"}, "lab.m:f")

    def peaks():
        project.run("results/shop/m/terms.csv")
        return list(project.table("shop/m/terms.csv").peak[:6])

    expected = [1, 2, 3, 4, 5, 6]
    assert peaks() == expected
    assert project.stages("results/shop/m/terms.csv") == set()
    for at, name in enumerate([*modules, "later.py", "numbers.json"]):
        expected[at] += 0.5
        prefix = "VALUE = " if name.endswith(".py") else ""
        (tmp_path / name).write_text(f"{prefix}{expected[at]}")
        assert peaks() == expected, name

    (tmp_path / "numbers.json").write_text("6")
    assert project.stages("results/shop/m/terms.csv") == {"tables"}  # The rest is in the cache.


def test_what_python_does_not_open_itself_counts_too(tmp_path):
    project = project_with(tmp_path, {"own.py": UNSEEN, "spawned.py": "VALUE = 1"}, "own:f")
    (tmp_path / "parts").mkdir()
    pd.DataFrame({"x": [2]}).to_parquet(tmp_path / "w.parquet")
    (tmp_path / "w.bin").write_bytes(bytes([5]))
    edits = [
        lambda: None,
        lambda: (tmp_path / "spawned.py").write_text("VALUE = 1.5"),
        lambda: pd.DataFrame({"x": [2.5]}).to_parquet(tmp_path / "w.parquet"),
        lambda: (tmp_path / "override.txt").touch(),
        lambda: (tmp_path / "parts/a.csv").touch(),
        lambda: (tmp_path / "w.bin").write_bytes(bytes([6])),
    ]
    totals = []
    for edit in edits:
        edit()
        project.run("results/shop/m/terms.csv")
        totals.append(project.table("shop/m/terms.csv").peak[0])
    assert totals == [8, 8.5, 9, 10, 11, 12]


def test_trials_and_results_without_a_cache_do_not_go_stale(tmp_path):
    plugin = "def f(values):\n    import knobs\n    return knobs.PEAKS\n"
    files = {"own.py": plugin, "knobs.py": "PEAKS = [1]"}
    project = project_with(tmp_path, files, "own:f", sweep={"seed": [1]})

    def large_terms(peaks):
        (tmp_path / "knobs.py").write_text(f"PEAKS = {peaks}")
        project.run()
        return [
            project.table(f"shop/{name}.csv").large_terms[0] for name in ("comparison", "sweep")
        ]

    assert large_terms([1]) == [4, 4]
    assert "Nothing has changed" in project.run()
    shutil.rmtree(project.results / ".cache")
    assert large_terms([1, 9]) == [8, 8]
    assert large_terms([1, 5, 9]) == [12, 12]


def workers(folder):
    """Those that still run."""
    numbers = {int(file.stem) for file in folder.glob("*.worker")}
    processes = (p for p in psutil.process_iter(["status"]) if p.pid in numbers)
    return [process for process in processes if process.info["status"] != psutil.STATUS_ZOMBIE]


def soon(is_true, seconds=PROMPTLY):
    deadline = time.monotonic() + seconds
    while not is_true() and time.monotonic() < deadline:
        time.sleep(0.02)
    return is_true()


@pytest.mark.parametrize(
    ("stop", "send"),
    [
        (signal.SIGTERM, os.kill),
        (signal.SIGINT, os.killpg),
        (signal.SIGKILL, os.killpg),
        (signal.SIGKILL, os.kill),
    ],
)
def test_a_signal_stops_a_plugins_workers_too(tmp_path, stop, send):
    run = project_with(tmp_path, {"pool.py": POOL}, "pool:f").start("run", process_group=0)
    try:
        assert soon(lambda: len(workers(tmp_path)) == 2, seconds=300)
        os.killpg(run.pid, signal.SIGTSTP)  # Ctrl-Z, and then `fg`.
        assert soon(lambda: {p.status() for p in workers(tmp_path)} == {psutil.STATUS_STOPPED})
        os.killpg(run.pid, signal.SIGCONT)
        assert soon(lambda: {p.status() for p in workers(tmp_path)} == {psutil.STATUS_SLEEPING})
        send(run.pid, stop)
        run.communicate(timeout=PROMPTLY)
        assert soon(lambda: not workers(tmp_path))
    finally:
        for process in [run, *workers(tmp_path)]:
            process.kill()


def test_a_crash_gets_one_true_line_and_takes_the_workers_with_it(tmp_path):
    project = project_with(tmp_path, {"pool.py": POOL}, "pool:f", options={"crash": True})
    fault = r"error: shop/m: a job crashed \(Segmentation fault\), probably in the plug-in pool:f; "
    log = re.search(fault + r"see (\S+)\n$", project.run(status=1))[1]
    assert 'pool.py", line' in (tmp_path / log).read_text()
    assert soon(lambda: not workers(tmp_path))
