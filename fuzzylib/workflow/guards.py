"""Checks that come before any job, so that a run replaces no file that it did not write."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.workflow.ledger import CACHE, Ledger
from fuzzylib.workflow.loading import Project


def check_output(
    project: Project, ledger: Ledger, results: Iterable[Path], occasional: str
) -> None:
    """Refuse an output folder in which a run would replace an input or someone else's file.

    The pattern `occasional` matches the files in a data set's folder that only some runs write.
    """
    output = project.output
    ledger.check_config(project.file, list(project.setups))
    cached = {path.name for path in (output / CACHE).glob("*")}
    # A home folder, for one, has a .cache that holds none of the files which a run leaves.
    if cached and not cached & {".lock", "lock", "logs"}:
        raise FuzzyRulesError(f"output: {output / CACHE} is another program's; choose another")
    names = [path.relative_to(output).as_posix() for path in results]
    for dataset in project.setups:
        folder = output / dataset
        there = (
            path.relative_to(folder).as_posix() for g in ("*", "*/*") for path in folder.glob(g)
        )
        names += [f"{dataset}/{name}" for name in there if re.fullmatch(occasional, name)]
    top = output.resolve()
    for file in map(Path.resolve, project.files):
        if top.is_relative_to(file):
            raise FuzzyRulesError(f"output: {output} lies inside the input {file}; choose another")
        if file.is_relative_to(top) and file.relative_to(top).as_posix() in ledger.files:
            raise FuzzyRulesError(f"{file} is a result, which this run would replace; use a copy")
    for name in names:
        ledger.check_ours(name)


def check_writable(outputs: Iterable[Path]) -> None:
    """Refuse outputs that cannot be written.

    To replace an output, both it and its folder must be writable. To make a new one, the nearest
    folder that exists must be.
    """
    for output in outputs:
        there = [place for place in (output, *output.parents) if os.path.exists(place)]  # noqa: PTH110
        needed = there[:2] if there[0] == output else there[:1]
        for place in reversed(needed):
            if not os.access(place, os.W_OK):
                raise FuzzyRulesError(
                    f"{place} is read-only; allow writing to it, or set a different `output`"
                )
