"""`fuzzyrules run`: the workflow from any folder, with Snakemake's chatter left in its log."""

import os
import re
import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any

from fuzzylib.common.folders import user_cache
from fuzzylib.common.sources import LIBRARY
from fuzzylib.errors import FuzzyRulesError

PIPELINE = LIBRARY / "pipeline" if (LIBRARY / "pipeline").is_dir() else LIBRARY.parent
"""Where the Snakefile, scripts and profiles are: inside an installed wheel, or in a checkout."""
NOTE, FAULT = "fuzzyrules: ", "fuzzyrules: error: "
"""These prefixes mark the lines that are meant for the user, among Snakemake's output."""
BRIEF = "FUZZYRULES_BRIEF"
"""This environment variable is set when only those lines are shown."""

OUTDATED = Path(".snakemake", "outdated")
"""Every run touches this file, which is an input of the results that it must write."""

STOPS = (signal.SIGINT, signal.SIGTERM)

_CORES = r"(--cores|--jobs|-c|-j)[ =]?(\d+|all|unlimited)"
_STEPS = re.compile(r"(\d+) of (\d+) steps")
_SIGNAL_STATUS = 128
"""A shell reports a program that a signal stopped as this plus the signal's number."""
_LAST_LINES, _MOST_LINES = 25, 60
"""Of Snakemake's output, a failure shows the traceback or else the last lines, up to a limit."""


def say(prefix: str, *lines: str) -> None:
    """Print the lines in one write, so that they do not mix with another job's."""
    sys.stderr.write("".join(f"{prefix}{line}\n" for line in lines))


def on_stop(handler: Any) -> None:
    for stop in STOPS:
        signal.signal(stop, handler)


def library_environment() -> dict[str, str]:
    """The environment in which a new process can import this library, even if not installed."""
    if LIBRARY.parent != PIPELINE:
        return dict(os.environ)
    places = [str(PIPELINE), *filter(None, [os.environ.get("PYTHONPATH")])]
    return os.environ | {"PYTHONPATH": os.pathsep.join(places)}


def run(config: Path, options: list[str]) -> int:
    """Run the workflow, and return its exit status.

    If any option other than the number of cores is given, Snakemake takes this process over and
    prints its full log.
    """
    if not re.fullmatch(f"({_CORES} ?)*", " ".join(options)):
        os.execve(sys.executable, *_command(config, options, "snakemake"))
    return run_briefly(config, options)


def run_briefly(config: Path, options: list[str]) -> int:
    """Run the workflow, showing only the jobs' notes and a progress bar.

    A failure is raised as an error. Otherwise the exit status is returned.
    """
    starter = "fuzzylib.workflow.headstart", str(config.absolute())
    command, environment = _command(config, options, *starter)
    stopped_by: list[int] = []
    environment[BRIEF] = "1"
    pipes: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": STDOUT}
    with Popen(command, env=environment, errors="replace", **pipes) as snakemake:

        def stop(number: int, _: object) -> None:
            stopped_by.append(number)
            snakemake.terminate()

        on_stop(stop)
        faults, others = _follow(snakemake.stdout or ())
        snakemake.wait()  # Leaving this block closes its input, which would stop it.
    if stopped_by:
        print("Stopped. Run again to resume.", file=sys.stderr)
        return _SIGNAL_STATUS + stopped_by[0]
    if snakemake.returncode:
        raise FuzzyRulesError(faults[0] if faults else _unexplained_failure(others))
    return 0


def _command(config: Path, options: list[str], *starter: str) -> tuple[list[str], dict[str, str]]:
    config = config.absolute()
    if not config.is_file():
        raise FuzzyRulesError(f"{config}: there is no such file; `fuzzyrules init` writes one")
    command = [sys.executable, "-P", "-m", *starter, "--snakefile", str(PIPELINE / "Snakefile")]
    command += ["--configfile", str(config), "--directory", str(config.parent)]
    if not any(re.match(r"--cores|--jobs|--(workflow-)?profile|-[a-z]*[cj]", o) for o in options):
        command += ["--cores=all"]
    # Executors look programs up on the PATH, which lacks them if the environment is not activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    environment = library_environment() | {"PATH": path}
    if user_cache() is None:  # Snakemake, matplotlib and the kernels all need one.
        spare = str(config.parent / ".snakemake" / "cache")
        environment |= {"XDG_CACHE_HOME": spare, "MPLCONFIGDIR": spare}
    return [*command, *options], environment


def _follow(lines: Iterable[str]) -> tuple[list[str], list[str]]:
    """Show the jobs' notes and a progress bar. Returns their errors, and all the other lines."""
    from tqdm import tqdm

    faults, others, said = [], [], set()
    with tqdm(unit="job", leave=False, disable=None) as bar:
        for line in map(str.rstrip, lines):
            if line.startswith(FAULT):
                faults.append(line.removeprefix(FAULT))
            elif line.startswith(NOTE):
                note = line.removeprefix(NOTE)
                note = note.rpartition(": ")[2] if "compiling kernels" in note else note
                if note not in said:
                    said.add(note)
                    bar.write(note)
            elif steps := _STEPS.match(line):
                bar.total = int(steps[2])
                bar.update(int(steps[1]) - bar.n)
            else:
                others.append(line)
    return faults, others


def _unexplained_failure(lines: list[str]) -> str:
    """The message for a failure that no job explained, from Snakemake's output."""
    text = "\n".join(lines)
    if "No space left on device" in text or "disk is full" in text:
        return "No space left on device; free some, or use `fuzzyrules prune`, and run again"
    if refusal := re.search(r"^\w+Error: \[Errno \d+\] (.*)", text, re.MULTILINE):
        return f"{refusal[1]}; mend that and run again"
    tracebacks = (at for at, line in enumerate(lines) if "Traceback" in line)
    first = next(tracebacks, len(lines) - _LAST_LINES)
    return "the workflow failed:\n" + "\n".join(lines[max(first, 0) :][:_MOST_LINES])
