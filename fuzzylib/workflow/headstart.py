"""Snakemake as `fuzzyrules run` starts it: `python -m fuzzylib.workflow.headstart CONFIG options`.

The jobs' server takes longer to get ready than Snakemake does, so where there will be jobs to run,
the two start side by side.
"""

import gc
import os
import runpy
import signal
import sys
import threading
from pathlib import Path

from fuzzylib.workflow.launcher import OUTDATED
from fuzzylib.workflow.processes import RARE_COLLECTIONS, ForkServer


def _is_new(config: Path) -> bool:
    """Whether the config has been written since the last run in its folder."""
    mark = config.parent / OUTDATED
    return not mark.exists() or mark.stat().st_mtime < config.stat().st_mtime


def _stop_with_the_launcher() -> None:
    os.read(0, 1)  # The launcher writes nothing, so this returns only if it has been killed.
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_the_launcher, daemon=True).start()
    config = Path(sys.argv.pop(1))
    if _is_new(config):
        ForkServer.started_in(config.parent)
    gc.set_threshold(RARE_COLLECTIONS)  # Imports make many objects and no garbage.
    try:
        runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
    finally:
        gc.freeze()  # This spares the collector a last visit to every object at exit.
