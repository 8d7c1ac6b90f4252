"""One run at a time in an output folder, and clearing out its cache."""

import fcntl
import re
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.workflow.digests import KEY
from fuzzylib.workflow.ledger import CACHE, LEDGER, MEMOS, SCRATCH, Ledger

_KEYED = re.compile(rf"{KEY}(-\d+of\d+)?(\.log)?|\.\w+\.unfinished")
"""The names of entries and their logs, with the forms that only version 0.1 wrote."""


def claim(output: Path) -> IO[str]:
    """Lock the folder until the file is closed or the process dies, and clear up after a kill."""
    (output / CACHE).mkdir(parents=True, exist_ok=True)
    file = (output / CACHE / ".lock").open("a")
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        raise FuzzyRulesError(
            f"another run is using {output}; wait for it, or set a different `output`"
        ) from None
    shutil.rmtree(output / SCRATCH, ignore_errors=True)
    return file


def _cached(folder: Path, also: str = "") -> Iterator[Path]:
    """The entries and logs at any depth, and whatever is called `also`."""
    for path in folder.iterdir() if folder.is_dir() else ():
        if _KEYED.fullmatch(path.name) or path.name == also:
            yield path
        elif not path.is_symlink():
            yield from _cached(path, also)


def prune(output: Path, needed: Collection[str]) -> str:
    """Delete the entries whose keys are not needed. Returns what to tell the user."""
    doomed = [
        path
        for path in _cached(output / CACHE)
        if path.stem not in needed or path.parent == output / MEMOS
    ]
    size = sum(file.lstat().st_size for path in doomed for file in (path, *path.rglob("*")))
    for path in doomed:
        (shutil.rmtree if path.is_dir() and not path.is_symlink() else Path.unlink)(path)
    return f"Deleted {len(doomed):,} cache entries, {size / 1e6:,.1f} MB."


def everything_written(ledger: Ledger) -> list[Path]:
    """Every result and cache entry, for `--delete-all-output`.

    It refuses if a result has been edited, so that the edit is not lost.
    """
    for name in filter(ledger.is_edited, ledger.files):
        raise FuzzyRulesError(f"{ledger.output / name} has been edited; move or delete it first")
    results = [ledger.output / name for name in [*ledger.files, LEDGER]]
    return [*results, *_cached(ledger.output / CACHE, also="receipt")]
