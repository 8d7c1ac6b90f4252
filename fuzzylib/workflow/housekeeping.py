"""One run at a time in an output folder, and clearing out its cache."""

import fcntl
import re
import shutil
from pathlib import Path
from typing import IO

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.workflow.cache import UNFINISHED
from fuzzylib.workflow.jobs import Plan

_OURS = re.compile(rf"[0-9a-f]{{20}}(-\d+of\d+)?(\.log)?|\.\w+{re.escape(UNFINISHED)}")
_FOLDERS = ["logs", "terms", "lattice", "trial", "preprocess", "learn", "fuzzify"]
_FOLDERS += ["mine", "evaluate", "compare", "figures", "report", "publish"]


def lock(plan: Plan) -> IO[str]:
    """Held until the file is closed or the process dies, so a killed run leaves no stale lock."""
    plan.cache.mkdir(parents=True, exist_ok=True)
    file = (plan.cache / "lock").open("a")
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        raise FuzzyRulesError(
            f"another run is using {plan.output}; wait for it, or set a different `output`"
        ) from None
    return file


def prune(plan: Plan, everything: bool) -> tuple[int, int]:
    """Delete the cache entries that the plan has no use for. Returns their number and bytes."""
    needed = {plan.key}
    if not everything:
        needed |= {*plan.jobs, *(memo.name for job in plan.jobs.values() for memo in job.memos)}
    with lock(plan):
        entries = [entry for folder in _FOLDERS for entry in (plan.cache / folder).glob("*")]
        doomed = [e for e in entries if _OURS.fullmatch(e.name) and e.stem not in needed]
        return len(doomed), sum(map(_delete, doomed))


def _delete(entry: Path) -> int:
    """Only the scratch folder of a killed job is a folder."""
    if entry.is_dir() and not entry.is_symlink():
        size = sum(file.lstat().st_size for file in entry.rglob("*"))
        shutil.rmtree(entry)
        return size
    size = entry.lstat().st_size
    entry.unlink()
    return size
