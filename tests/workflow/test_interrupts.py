"""Ctrl-C and SIGTERM stop work that would go on for minutes."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import Project, slow

from fuzzylib.workflow.housekeeping import claim
from fuzzylib.workflow.processes import ForkServer

PROMPTLY = 2.0
LIBRARY = """
import signal, numpy as np, pandas as pd, fuzzylib as fz

signal.signal(signal.SIGINT, signal.default_int_handler)

NO_LIMIT = {"max_itemsets": 10**8}

def prepared(rows, columns):
    frame = pd.DataFrame(np.random.default_rng(0).random((rows, columns))).add_prefix("x")
    data = fz.read(frame, layout="table")
    return data, fz.fuzzify(data, fz.learn(data, "uniform"))

def steps(data, database, support, effort):
    for miner in ("fpgrowth", "apriori"):
        for threads in (1, 2):
            yield lambda: fz.mine(database, support, miner=miner, threads=threads, **NO_LIMIT)
    for threads in (1, 2):
        yield lambda: fz.learn(data, population=effort, generations=10 * effort, threads=threads)

for step in steps(*prepared(300, 5), 0.02, 4):  # Compiles the kernels.
    step()
for step in steps(*prepared(300_000, 30), 0.001, 10_000):
    try:
        print("started", flush=True)
        step()
    except KeyboardInterrupt:
        print("stopped", flush=True)
"""


def test_the_library_stops_inside_every_long_kernel():
    slow()
    with subprocess.Popen([sys.executable, "-c", LIBRARY], stdout=subprocess.PIPE) as python:
        try:
            for _ in range(6):
                assert python.stdout.readline() == b"started\n"
                time.sleep(1.5)
                python.send_signal(signal.SIGINT)
                sent = time.monotonic()
                assert python.stdout.readline() == b"stopped\n"
                assert time.monotonic() - sent < PROMPTLY
        finally:
            python.kill()


@pytest.mark.parametrize(
    ("stop", "send", "options"),
    [
        (signal.SIGINT, os.killpg, []),  # As a terminal sends Ctrl-C.
        (signal.SIGTERM, os.kill, []),
        (signal.SIGTERM, os.kill, ["--keep-going"]),  # This reaches Snakemake itself.
    ],
)
def test_a_signal_stops_every_process_and_frees_the_lock(tmp_path, stop, send, options):
    project = Project.lean(tmp_path, population=10_000, generations=100_000)
    run = project.start("run", *options, start_new_session=True)
    try:
        while run.poll() is None and not [*project.results.glob(".cache/logs/shop/learn/*/*/*")]:
            time.sleep(0.02)
        time.sleep(0.7)
        send(run.pid, stop)
        output, _ = run.communicate(timeout=PROMPTLY)
        assert (run.returncode != 0, "Traceback" in output) == (True, False), output
    finally:
        with pytest.raises(ProcessLookupError):  # Nothing of the run's group is left to kill.
            os.killpg(run.pid, signal.SIGKILL)
    claim(project.results).close()


def test_a_jobs_socket_stays_open_until_the_server_has_it(monkeypatch):
    """macOS loses a socket that is closed while it is on its way (bpo-14669)."""
    server = ForkServer.__new__(ForkServer)
    (server._connection, far_end), server._sending = socket.socketpair(), threading.Lock()
    sent, send_fds = [], socket.send_fds
    monkeypatch.setattr("socket.send_fds", lambda *given: sent.append(given) or send_fds(*given))
    with ThreadPoolExecutor(1) as pool, far_end, server._connection:
        answer = pool.submit(server.run, b"request")
        (handle,) = socket.recv_fds(far_end, 1, 1)[1]
        time.sleep(0.1)
        assert os.fstat(sent[0][2][0]).st_ino == os.fstat(handle).st_ino
        far_end.sendall(b".")
        with socket.socket(fileno=handle) as job:
            assert job.makefile("rb").read() == b"request"
            job.sendall(b'"done"\n')
        assert answer.result() == "done"
