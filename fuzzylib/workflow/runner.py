"""Runs one job of a plan: `python -m fuzzylib.workflow.runner SCRIPT PLAN KEY THREADS LOG`.

Snakemake's own `script:` fails where the environment's path has a space, and costs more to start.
"""

import gc
import logging
import os
import runpy
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.progress import log
from fuzzylib.workflow.cache import UNFINISHED, load, save
from fuzzylib.workflow.jobs import Job, Plan
from fuzzylib.workflow.keys import stamp

NOTE, FAULT = "fuzzyrules: ", "fuzzyrules: error: "
"""How the lines begin that are meant for the user, among Snakemake's."""


@dataclass(frozen=True)
class Run:
    """A job as its script sees it. What the script returns is stored, with what is in `files`."""

    job: Job
    threads: int
    files: Path

    def input(self, name: str) -> Any:
        return load(self.job.inputs[name][0])

    def inputs(self, name: str) -> list[Any]:
        return [load(entry) for entry in self.job.inputs[name]]


def run_job(script: str, plan: Plan, job: Job, threads: int) -> None:
    _check_unchanged(plan)
    main = runpy.run_path(script)["main"]
    gc.freeze()
    gc.enable()
    with tempfile.TemporaryDirectory(UNFINISHED, ".", job.output.parent) as files:
        try:
            value = main(Run(job, threads, Path(files)), **job.arguments)
        finally:
            _check_unchanged(plan, job.memos)
        save(job.output, value, Path(files))


def _check_unchanged(plan: Plan, memos: list[Path] | None = None) -> None:
    """A result must not be filed under the key of what a file used to hold."""
    for file, before in plan.stamps.items():
        if not file.exists() or stamp(file) != before:
            for memo in memos or ():
                memo.unlink(missing_ok=True)
            raise FuzzyRulesError(f"{file.name} changed during the run; run again")


def main(script: str, plan_file: str, key: str, threads: str, log_file: str) -> int:
    gc.disable()  # Imports make many objects and no garbage.
    title = ""
    try:
        plan, _ = load(Path(plan_file))
        job = plan.jobs[key]
        title = "" if job.stage == "publish" else f"{job.title}: "
        handlers: list[logging.Handler] = [logging.StreamHandler(), logging.FileHandler(log_file)]
        logging.basicConfig(format=f"{NOTE}{title}%(message)s", handlers=handlers)
        log.setLevel(logging.INFO)
        run_job(script, plan, job, int(threads))
    except FuzzyRulesError as error:
        print(f"{FAULT}{title}{error}", file=sys.stderr)
    except OSError as error:
        print(f"{FAULT}{title}{describe(error)}", file=sys.stderr)
    except MemoryError:
        print(f"{FAULT}{title}out of memory; raise min_support or set `sample`", file=sys.stderr)
    else:
        return 0
    return 1


def describe(error: OSError) -> str:
    cause = os.strerror(error.errno) if error.errno else str(error)
    return f"{cause}{f' ({error.filename})' if error.filename else ''}; mend that and run again"


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    sys.stderr.flush()
    os._exit(status)  # Everything is on disk, and unloading the libraries takes a while.
