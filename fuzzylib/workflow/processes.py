"""A process for each job, forked from a server that has already imported the libraries.

Importing numba, Arrow and matplotlib and loading the kernels takes longer than most jobs do.
Snakemake's `script:` would pay that every time, and fails where the environment's path has a space.
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn, Self

from fuzzylib.workflow.launcher import PIPELINE, STOPS, library_environment

_IMPORTED_ON_FIRST_USE = ["fuzzylib.learning.genetic", "matplotlib.backends.backend_pdf"]
_GRACE_SECONDS, _POLL_SECONDS = 1.0, 0.005
"""How long a job has to end after SIGTERM before it is killed, and how often that is checked."""
_WAKE_SECONDS = 0.2
RARE_COLLECTIONS = 100_000
"""A threshold for the garbage collector that makes it run far less often than by default."""
_MALLOC = {"hugetlb": 1, "mmap_threshold": 2**25, "trim_threshold": 2**26}
_FEWER_PAGE_FAULTS = ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items())
"""With these settings, a job on Linux asks for large pages, and keeps some freed memory."""


class ForkServer:
    """Snakemake's handle on the server process, which takes jobs from any thread.

    The server starts at once, and ends its jobs if this process dies.
    """

    @classmethod
    def started_in(cls, folder: Path) -> Self:
        """The one server whose jobs work in that folder."""
        return cls._started(folder.resolve())

    @classmethod
    @cache
    def _started(cls, folder: Path) -> Self:
        return cls(folder)

    def __init__(self, folder: Path) -> None:
        environment = {"GLIBC_TUNABLES": _FEWER_PAGE_FAULTS} | library_environment()
        environment["OPENBLAS_NUM_THREADS"] = "1"  # Threads do not survive a fork.
        self._connection, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(
                command, stdin=theirs.fileno(), env=environment, cwd=folder
            )
        self.stopped, self._sending = False, threading.Lock()
        atexit.register(self.stop)

    def run(self, request: bytes) -> str | int:
        """The job's answer or, if it gave none, its exit status."""
        ours, theirs = socket.socketpair()
        with ours, suppress(OSError):
            with theirs, self._sending:
                socket.send_fds(self._connection, [b"."], [theirs.fileno()])
                # On macOS, a socket that is closed before it has been received is lost (bpo-14669).
                self._connection.recv(1)
            with suppress(OSError):  # A job that has already died still has a status.
                ours.sendall(request)
                ours.shutdown(socket.SHUT_WR)
            if answer := ours.makefile("rb").readline():
                return json.loads(answer)
        return -signal.SIGKILL  # The server itself is gone.

    def stop(self) -> None:
        self.stopped = True
        self._process.terminate()
        self._process.wait()


def _warming_up() -> Iterator[None]:
    """Import the libraries and load the kernels, yielding often so that a job can start meanwhile.

    What a job needs to read a data file comes first.
    """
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


def _answer(connection: socket.socket, answer: str | int) -> None:
    with suppress(OSError):
        connection.sendall(f"{json.dumps(answer)}\n".encode())


def _work(connection: socket.socket, lifeline: int) -> NoReturn:
    """Run one job in its forked process, send its answer, and exit."""
    from fuzzylib.workflow.runner import answer

    def end_with_the_server() -> None:
        os.read(lifeline, 1)  # Nothing is ever written, so this returns when the server dies.
        os.killpg(0, signal.SIGKILL)

    try:
        threading.Thread(target=end_with_the_server, daemon=True).start()
        gc.freeze()
        gc.set_threshold(RARE_COLLECTIONS)  # Figures and fonts are made of very many small objects.
        gc.enable()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        _answer(connection, answer(connection.makefile("rb").read()))
    finally:
        os._exit(0)


class _Server:
    """The server process. Each job arrives as a socket, over the standard input.

    A job leads a process group of its own, so that the workers of a plug-in end with it. The
    terminal's signals then no longer reach the job, so the server passes them on.
    """

    def __init__(self) -> None:
        self._workflow = socket.socket(fileno=0)
        self._jobs: dict[int, socket.socket] = {}
        self._lifeline, self._lifeline_writer = os.pipe()
        self._handlers: dict[int, Callable[..., None]] = dict.fromkeys(STOPS, self._end)
        self._handlers |= {signal.SIGCHLD: self._reap, signal.SIGTSTP: self._pause}

    def serve(self) -> NoReturn:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        gc.disable()  # Imports make many objects and no garbage.
        for _ in _warming_up():  # Meanwhile, one job at a time may run, and loads what it lacks.
            if not self._jobs and select.select([self._workflow], [], [], 0)[0]:
                self._start_job()
        while True:
            # A signal that is given to a library's thread is handled only once this one wakes.
            if select.select([self._workflow], [], [], _WAKE_SECONDS)[0]:
                self._start_job()

    def _start_job(self) -> None:
        try:
            (handle,) = socket.recv_fds(self._workflow, 1, 1)[1]
            self._workflow.sendall(b".")
        except (ValueError, OSError):  # The workflow has ended.
            self._end()
        connection = socket.socket(fileno=handle)
        signal.pthread_sigmask(signal.SIG_BLOCK, self._handlers)  # No job may start unrecorded.
        job = os.fork()
        with suppress(OSError):  # Both sides do this, so that it holds whichever goes on first.
            os.setpgid(job, 0)
        if job:
            self._jobs[job] = connection
        else:
            for number in self._handlers:  # Unlike a handler, the default acts even in a kernel.
                signal.signal(number, signal.SIG_DFL)
            signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # It may still write to the terminal.
            for other in self._jobs.values():
                other.close()
            os.close(self._lifeline_writer)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, self._handlers)
        if not job:
            _work(connection, self._lifeline)
        self._reap()

    def _reap(self, *_: object) -> None:
        """For each job that has ended, kill any workers that it left and send its exit status."""
        for job in list(self._jobs):
            with suppress(ChildProcessError):  # The SIGCHLD handler may have reaped it already.
                ended, status = os.waitpid(job, os.WNOHANG)
                if ended:
                    _signal_groups([job], signal.SIGKILL)
                    with self._jobs.pop(job) as connection:
                        _answer(connection, os.waitstatus_to_exitcode(status))

    def _pause(self, *_: object) -> None:
        _signal_groups(self._jobs, signal.SIGSTOP)
        os.kill(os.getpid(), signal.SIGSTOP)
        _signal_groups(self._jobs, signal.SIGCONT)

    def _end(self, *_: object) -> NoReturn:
        """Stop every job and exit. A job that is publishing its results has a moment to finish."""
        _signal_groups(self._jobs, signal.SIGTERM)
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._jobs and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            self._reap()
        _signal_groups(self._jobs, signal.SIGKILL)
        os._exit(0)


def _signal_groups(leaders: Iterable[int], number: int) -> None:
    for leader in list(leaders):
        with suppress(OSError):
            os.killpg(leader, number)


if __name__ == "__main__":
    _Server().serve()
