"""A process for each job, forked from a server that has already imported the libraries.

Importing numba, Arrow and matplotlib and loading the kernels takes longer than most jobs do.
Snakemake's `script:` would pay that every time, and fails where the environment's path has a space.
"""

import atexit
import gc
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn, Self

from fuzzylib.workflow.launcher import PIPELINE, STOPS, on_stop, own_environment

_IMPORTED_ON_FIRST_USE = ["fuzzylib.learning.genetic", "matplotlib.backends.backend_pdf"]
_MALLOC = {"hugetlb": 1, "mmap_threshold": 2**25, "trim_threshold": 2**26}
_FEWER_PAGE_FAULTS = ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items())
"""On Linux, a job then asks for large pages, and keeps some freed memory to use again."""


class ForkServer:
    """Starts at once, and takes jobs from any thread. It ends its jobs if this process dies."""

    @classmethod
    def started_in(cls, folder: Path) -> Self:
        """The one server whose jobs work in that folder."""
        return cls._started(folder.resolve())

    @classmethod
    @cache
    def _started(cls, folder: Path) -> Self:
        return cls(folder)

    def __init__(self, folder: Path) -> None:
        environment = {"GLIBC_TUNABLES": _FEWER_PAGE_FAULTS} | own_environment()
        environment["OPENBLAS_NUM_THREADS"] = "1"  # Threads do not survive a fork.
        self._line, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(
                command, stdin=theirs.fileno(), env=environment, cwd=folder
            )
        self.stopped = False
        atexit.register(self.stop)

    def run(self, request: bytes) -> bytes:
        """The job's answer, which is empty if it was killed."""
        ours, theirs = socket.socketpair()
        with ours, suppress(OSError):
            with theirs:
                socket.send_fds(self._line, [b"."], [theirs.fileno()])
            ours.sendall(request)
            ours.shutdown(socket.SHUT_WR)
            return ours.recv(16)
        return b""

    def stop(self) -> None:
        self.stopped = True
        self._process.terminate()
        self._process.wait()


def _warming_up() -> Iterator[None]:
    """In small steps, of which the first is enough to read a file."""
    import_module("fuzzylib.workflow.runner")
    import_module("pandas")  # Arrow imports it to see whether a list is one of its Series.
    runpy.run_path(str(PIPELINE / "scripts" / "preprocess.py"))
    yield
    import_module("numba.core.registry").cpu_target.target_context.refresh()
    for script in sorted((PIPELINE / "scripts").glob("*.py")):
        runpy.run_path(str(script))
        yield
    for module in _IMPORTED_ON_FIRST_USE:
        import_module(module)
    yield from import_module("fuzzylib.common.compiled").loading_compiled()


def _work(line: socket.socket) -> NoReturn:
    from fuzzylib.workflow.runner import answer

    try:
        gc.freeze()
        gc.set_threshold(100_000)  # Figures and fonts are made of very many small objects.
        gc.enable()
        on_stop(signal.SIG_DFL)  # The default action ends a process even inside a kernel.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        line.sendall(answer(line.makefile("rb").read()))
    finally:
        os._exit(0)


def _serve() -> None:
    """Each job arrives as a socket, over the standard input."""
    jobs: set[int] = set()

    def end(*_: object) -> NoReturn:
        for job in jobs:
            with suppress(ProcessLookupError):
                os.kill(job, signal.SIGTERM)
        with suppress(ChildProcessError):
            while True:
                os.wait()
        os._exit(0)

    def reap() -> None:
        jobs.difference_update([job for job in jobs if os.waitpid(job, os.WNOHANG)[0]])

    def start_job() -> None:
        if not (handles := socket.recv_fds(workflow, 1, 1)[1]):
            end()
        with socket.socket(fileno=handles[0]) as line:
            signal.pthread_sigmask(signal.SIG_BLOCK, STOPS)  # No job may start unrecorded.
            if job := os.fork():
                jobs.add(job)
            else:
                jobs.clear()
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS)
            if not job:
                _work(line)

    on_stop(end)
    gc.disable()  # Imports make many objects and no garbage.
    workflow = socket.socket(fileno=0)
    for _ in _warming_up():  # Meanwhile, one job at a time may run, and loads what it lacks itself.
        reap()
        if not jobs and select.select([workflow], [], [], 0)[0]:
            start_job()
    while True:
        start_job()
        reap()


if __name__ == "__main__":
    _serve()
