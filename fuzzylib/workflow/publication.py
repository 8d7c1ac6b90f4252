"""Putting results where users look for them, and taking away what is no longer current.

A ledger beside the results lists every file that the pipeline wrote there. Nothing else in the
output folder is ever removed.
"""

import json
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.workflow.cache import VALUE, opened, replacing
from fuzzylib.workflow.jobs import Plan

LEDGER = ".published.json"
SCRATCH = Path(".cache", "publish")


def read_ledger(output: Path) -> dict[str, Any]:
    """The plan that was published, the size of each of its files, and its closing messages."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        ledger = json.loads((output / LEDGER).read_bytes())
        files = {name: size for name, size in ledger["files"].items() if _stays_inside(name)}
        return {"plan": ledger["plan"], "files": files, "messages": ledger["messages"]}
    return {"plan": None, "files": {}, "messages": []}


def _stays_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


def _write_ledger(output: Path, **ledger: Any) -> None:
    with replacing(output / LEDGER, output / SCRATCH) as temporary:
        temporary.write_text(json.dumps(ledger, indent=1))


def is_current(plan: Plan) -> bool:
    """Whether the output folder holds this plan's results, untouched since they were published."""
    ledger = read_ledger(plan.output)
    try:
        published = plan.receipt.stat().st_mtime_ns
        found = {name: (plan.output / name).stat() for name in ledger["files"]}
    except OSError:
        return False
    return ledger["plan"] == plan.key and all(
        status.st_size == ledger["files"][name] and status.st_mtime_ns <= published
        for name, status in found.items()
    )


def check_inputs_are_safe(plan: Plan) -> None:
    written = {
        (plan.output / n).resolve() for n in [*plan.results, *read_ledger(plan.output)["files"]]
    }
    for file in {file.resolve() for job in plan.jobs.values() for file in job.raw} & written:
        raise FuzzyRulesError(f"{file} is a result, which this run would replace; use a copy of it")


def publish(
    output: Path, plan: str, folders: Sequence[tuple[str, Path]], messages: list[str]
) -> None:
    """Unpack each cache entry into its folder. No result is replaced until all are unpacked."""
    before, sizes = read_ledger(output)["files"], {}
    with ExitStack() as replacements:
        for folder, path in reversed(folders):  # They are put in place last first: the report last.
            with opened(path) as entry:
                for member in entry.infolist():
                    name = Path(folder, member.filename).as_posix()
                    if member.filename != VALUE and _stays_inside(name):
                        temporary = replacements.enter_context(
                            replacing(output / name, output / SCRATCH)
                        )
                        with entry.open(member) as source, temporary.open("wb") as target:
                            shutil.copyfileobj(source, target, 1 << 22)
                        sizes[name] = member.file_size
        _write_ledger(output, plan=None, files=before | sizes, messages=[])
        (output / "report.html").unlink(missing_ok=True)
        for name in before.keys() - sizes.keys():
            _remove(output, name)
    _write_ledger(output, plan=plan, files=sizes, messages=messages)


def _remove(output: Path, name: str) -> None:
    """Remove a file, and the folders that this leaves empty."""
    (output / name).unlink(missing_ok=True)
    with suppress(OSError):
        for folder in Path(name).parents[:-1]:
            (output / folder).rmdir()
