"""The life of one job's process: run its script, then store or publish what it made."""

import faulthandler
import inspect
import json
import logging
import runpy
import sys
import time
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

import pyarrow

from fuzzylib.common.progress import log
from fuzzylib.errors import FuzzyRulesError, explain
from fuzzylib.workflow import digests, reads, store
from fuzzylib.workflow.codec import decode
from fuzzylib.workflow.job import Job
from fuzzylib.workflow.launcher import FAULT, NOTE, say
from fuzzylib.workflow.publication import publish
from fuzzylib.workflow.steps import Step


def answer(request: bytes) -> str:
    """Run the job that a request describes, and return "done" or "failed".

    A fault goes to the job's log in full, and to the user as one line.
    """
    given = json.loads(request, object_hook=decode)
    step, log_file = given["step"], given["log"]
    title = f"{step.title}: " if step.title else ""
    digests.DIGESTED.update(given["digested"])
    pyarrow.set_cpu_count(given["threads"])
    try:
        handlers: list[logging.Handler] = [logging.StreamHandler(), logging.FileHandler(log_file)]
        layout = f"{NOTE}{title.replace('%', '%%')}%(message)s"
        logging.basicConfig(format=layout, handlers=handlers)
        logging.raiseExceptions = False  # A full disk must not bury its own message.
        log.setLevel(logging.INFO)
        faulthandler.enable(log_file.open("a"))  # The log then shows where a job crashed.
        started = time.perf_counter()
        _run(step, given["output"], given["threads"])
        _append(log_file, f"Finished in {time.perf_counter() - started:.2f} s.")
        return "done"
    except BaseException as error:
        expected = isinstance(error, FuzzyRulesError | OSError | MemoryError)
        cause = explain(error) if expected else f"{error!r}; {log_file} has the details"
        _append(log_file, f"{traceback.format_exc()}\n{FAULT}{title}{cause}")
        say(FAULT, title + cause)
        return "failed"
    finally:
        sys.stdout.flush()


def _run(step: Step, output: Path, threads: int) -> None:
    digests.check_unchanged()
    main = runpy.run_path(str(step.script))["main"]
    inputs = {
        name: list(map(store.Entry, paths)) if isinstance(paths, list) else store.Entry(paths)
        for name, paths in step.inputs.items()
    }
    # Some inputs and params only order the jobs or change the key, so a script need not take them.
    taken = inspect.signature(main).parameters
    given = {name: value for name, value in (inputs | step.params).items() if name in taken}
    scratch = partial(store.scratch, output)
    with scratch() as files, scratch() as entry, scratch() as notes:
        watch = _watch_plugins(step, notes)
        job = Job(step, output, files, threads, watch)
        try:
            store.write(entry, main(job, **given) or {})
        finally:
            digests.check_unchanged()
        if step.record and watch:
            reads.add_to(step.record, watch.digests(), notes)
        if step.part:
            publish(output, step.part, files)
        store.put(entry, step.entry)
        job.finish()


def _watch_plugins(step: Step, notes: Path) -> reads.Watch | None:
    if step.record is None:
        return None
    known = map(Path, reads.recorded(step.record))
    reads.distrust_bytecode([*digests.user_files(step.params), *known])
    return reads.Watch(notes, step.record.parent)


def _append(log_file: Path, text: str) -> None:
    with suppress(OSError), log_file.open("a") as file:
        print(text, file=file)
