"""What the Snakefile's rules call: to name one another's outputs, and to run their scripts."""

import json
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from snakemake.exceptions import WorkflowError
from snakemake.io import ancient, directory

from fuzzylib.errors import FuzzyRulesError, explain
from fuzzylib.workflow import backups, digests, guards, housekeeping
from fuzzylib.workflow.codec import encode
from fuzzylib.workflow.launcher import BRIEF, FAULT, NOTE, OUTDATED, on_stop, say
from fuzzylib.workflow.ledger import Ledger
from fuzzylib.workflow.loading import Project
from fuzzylib.workflow.processes import ForkServer
from fuzzylib.workflow.steps import Step, Steps

_DEFAULT_RATE_LIMIT = (100, 1)
"""By default, Snakemake starts at most 100 jobs in 1 second."""


@contextmanager
def _one_line(then: BaseException) -> Iterator[None]:
    """Print an expected error as one line, and raise `then` in its place."""
    try:
        yield
    except (FuzzyRulesError, OSError) as error:
        say(FAULT, explain(error))
        raise then from None


class Pipeline:
    """The Snakefile's view of a project.

    Making one checks the config, and exits with one line if it is wrong. The output folder is left
    alone until a job starts.
    """

    def __init__(self, config: dict[str, Any], workflow: Any, rules: Any, *, module: bool) -> None:
        with _one_line(SystemExit(1)):
            self.project = Project.of_workflow(config, workflow, module=module)
        self.output, self._is_main_process = self.project.output, workflow.is_main_process
        self._workflow = workflow
        self._steps = Steps(rules, self.output, self.project.file)
        self._ledger, self._current = Ledger.read(self.output), set[str]()
        self._claiming = threading.Lock()
        self._lock: IO[str] | None = None

    def made_by(self, rule: str, **choices: Callable[[Any], Iterable[Any]]) -> Callable[[Any], Any]:
        """An input function for the entry of `rule` at the same wildcards.

        Where `rule` has a wildcard that the caller lacks, it gives a list: over every data set,
        every method, or the values that a function in `choices` returns.
        """
        setups = self.project.setups
        usual = {
            "dataset": lambda _: setups,
            "method": lambda w: [s.method for s in setups[w.dataset]],
        }

        def entries(wildcards: Any) -> str | list[str]:
            known = dict(wildcards.items()) if hasattr(wildcards, "items") else vars(wildcards)
            places, several = [dict[str, str]()], False
            for name in self._steps.wildcards(rule):
                if name in known and name not in choices:
                    places = [place | {name: known[name]} for place in places]
                    continue
                values, several = (usual | choices)[name], True
                places = [
                    place | {name: str(value)}
                    for place in places
                    for value in values(SimpleNamespace(**known | place))
                ]
            paths = [str(self._steps.of(rule, place).entry) for place in places]
            return paths if several else paths[0]

        return entries

    def outdated(self, rule: str) -> Callable[[Any], Any]:
        """An input that is newer than a rule's results unless they are current and unedited.

        Results keep their names when their key changes, so Snakemake could not tell by itself.
        """

        def mark(wildcards: Any) -> Any:
            entry = self.made_by(rule)(wildcards)
            return ancient(str(OUTDATED)) if entry in self._current else str(OUTDATED)

        return mark

    def check(self, last: str, *, occasional: str) -> None:
        """Work out the key of every step up to the rule `last`, and which results are current.

        It exits with one line if the run could not write its results, or would replace a user's
        file.
        """
        with _one_line(SystemExit(1)):
            self._last = self._steps.of(last, {})
            steps = {s.part.name: s for s in self._steps.by_entry.values() if s.part}
            receipts = {
                name: (step.key, step.entry)
                for name, step in steps.items()
                # If the cache was deleted, so was the record of what plug-ins read. Results that
                # depend on plug-ins can then not be shown to be current.
                if step.entry.exists() or not step.records
            }
            self._current = {
                str(steps[name].entry) for name in self._ledger.current_parts(receipts)
            }
            results = [path for step in steps.values() for path in step.results]
            backups.exempt([*results, *(self.output / name for name in self._ledger.files)])
            if self._is_main_process:
                guards.check_output(self.project, self._ledger, results, occasional)
                outdated = [s for s in steps.values() if str(s.entry) not in self._current]
                guards.check_writable([path for s in outdated for path in (*s.results, s.entry)])
                self._mark_outdated(results)
        if os.environ.pop(BRIEF, None) and len(self._current) == len(steps):
            self._say_unchanged()

    def _mark_outdated(self, results: list[Path]) -> None:
        """Make the file `OUTDATED` newer than every result.

        Its content changes too, since Snakemake ignores a newer input that has the old content.
        """
        OUTDATED.parent.mkdir(exist_ok=True)
        OUTDATED.write_text(str(time.time()))
        newest = max((path.stat().st_mtime for path in results if path.exists()), default=0)
        if newest >= OUTDATED.stat().st_mtime:
            os.utime(OUTDATED, (newest + 1, newest + 1))

    def _say_unchanged(self) -> None:
        lines = [f"The report is {self._last.results[0].resolve()}"]
        with suppress(OSError, ValueError):
            lines[:0] = json.loads((self._last.entry / "headlines.json").read_bytes())
        say(NOTE, "Nothing has changed.", *lines)

    def everything_written(self) -> list[Any]:
        with _one_line(SystemExit(1)):
            paths = housekeeping.everything_written(self._ledger)
        return [directory(str(path)) if path.is_dir() else str(path) for path in paths]

    def prune(self, *, everything: bool) -> None:
        needed = set() if everything else {step.key for step in self._steps.by_entry.values()}
        with _one_line(WorkflowError("nothing was deleted")):
            self._claim()
            say(NOTE, housekeeping.prune(self.output, needed))

    def start(self, scheduler: Any) -> None:
        """Lock the output folder, and make Ctrl-C and SIGTERM stop the running jobs at once.

        Left to itself, Snakemake would let them finish.
        """
        # Jobs never start fast enough to reach the default limit. But while there is a limit,
        # Snakemake sets a repeating timer for every job that ends, so the default one is removed.
        limiter = scheduler.job_rate_limiter
        if limiter and (limiter.max_jobs, limiter.timespan) == _DEFAULT_RATE_LIMIT:
            scheduler.job_rate_limiter = None
        with _one_line(SystemExit(1)):
            server = self._claim()

        def interrupt(*_: object) -> None:
            on_stop(signal.SIG_IGN)
            server.stop()
            raise KeyboardInterrupt

        on_stop(interrupt)

    def _claim(self) -> ForkServer:
        """Lock the output folder if that is still to do, and return the jobs' server.

        In a module or on a cluster node, `start` is not called, so every job calls this too.
        """
        with self._claiming:
            if self._is_main_process and self._lock is None:
                self._lock = housekeeping.claim(self.output)
                if OUTDATED.stat().st_mtime > time.time():  # No output may be older than an input.
                    os.utime(OUTDATED)
            return ForkServer.started_in(Path.cwd())

    def run(self, output: Any, threads: int, log: Any) -> None:
        """Run the script of the job with these outputs, in a process of its own."""
        failure = WorkflowError(f"the cause is above, and in {log[0]}")
        with _one_line(failure):
            step, server = self._steps.by_entry.get(output[-1]), self._claim()
            if step is None:
                raise FuzzyRulesError("the config, an input or the code has changed; run again")
            request = {"step": step, "output": self.output, "threads": threads, "log": Path(log[0])}
            answer = server.run(
                json.dumps(encode(request | {"digested": digests.DIGESTED})).encode()
            )
            if isinstance(answer, int) and not server.stopped:
                raise FuzzyRulesError(_sudden_end(step, answer, Path(log[0])))
        if answer != "done":
            raise failure


def _sudden_end(step: Step, status: int, log_file: Path) -> str:
    """One line for a job whose process ended without an answer.

    If a signal ended it, `status` is the negative of that signal's number.
    """
    if status == -signal.SIGKILL:
        fault = "a job was killed, perhaps for want of memory; run again to resume"
    else:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        plugins = " or ".join(digests.user_plugins(step.params))
        suspect = f", probably in the plug-in {plugins}" if plugins else ""
        fault = f"a job crashed ({cause}){suspect}; see {log_file}"
    with log_file.open("a") as file:
        print(fault, file=file)
    return f"{step.title or 'the report'}: {fault}"
