"""A process for each job, forked from one that has already imported the libraries.

Importing numba, Arrow and matplotlib takes longer than most jobs do, and Snakemake's `script:`
would pay that every time. It also fails where the environment's path has a space.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from multiprocessing import connection, forkserver
from typing import Any

_SERVER_ENVIRONMENT = {"PYTHONSAFEPATH": "1", "OPENBLAS_NUM_THREADS": "1"}
"""A user's csv.py must not shadow Python's, and a process that forks should have no threads."""
_BOOKKEEPING = threading.Lock()
"""Starting a process collects the others' exit statuses. A thread that is reading one at that
moment would find it gone, and take a success for a failure."""


@cache
def start_server() -> None:
    """Returns at once, while the server imports."""
    # Given a main file, every child would run it again, and so import Snakemake.
    vars(sys.modules["__main__"]).pop("__file__", None)
    forkserver.set_forkserver_preload(["fuzzylib.workflow.preload"])
    usual = os.environ.copy()
    os.environ.update(_SERVER_ENVIRONMENT)
    try:
        forkserver.ensure_running()
    finally:
        for name in _SERVER_ENVIRONMENT.keys() - usual.keys():
            del os.environ[name]
        os.environ.update(usual)


def in_own_process(work: Callable[..., None], *arguments: Any) -> int:
    """Returns the exit status: 0, or the negative of a signal that killed the process."""
    start_server()
    process = multiprocessing.get_context("forkserver").Process(target=work, args=arguments)
    with _BOOKKEEPING:
        process.start()
    connection.wait([process.sentinel])
    with _BOOKKEEPING:
        process.join()
        return process.exitcode or 0
