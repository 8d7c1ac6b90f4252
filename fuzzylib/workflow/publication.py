"""Putting one job's results where users look for them, and taking away what they outdate."""

import fcntl
import signal
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from fuzzylib.common.progress import log
from fuzzylib.workflow.launcher import on_stop
from fuzzylib.workflow.ledger import CACHE, LEDGER, Ledger, Written, checksum


@dataclass(frozen=True)
class Part:
    """The results of one job.

    Attributes
    ----------
    folder : where they go, inside the output folder.
    made_from : the other parts that they describe. The report, whose folder is the output folder
        itself, describes every part that the config has.
    config : the config's file, relative to the output folder.
    """

    name: str
    key: str
    folder: Path
    made_from: list[str]
    config: str


def publish(output: Path, part: Part, finished: Path) -> None:
    """Move the files under `finished` into place. The old go first, so the two never mix."""
    new = {
        (part.folder / file.relative_to(finished)).as_posix(): file
        for file in sorted(finished.rglob("*"))
        if file.is_file()
    }
    written = {name: Written(part.name, f.stat().st_size, checksum(f)) for name, f in new.items()}
    with (output / CACHE / ".publishing").open("a") as turn:
        fcntl.lockf(turn, fcntl.LOCK_EX)
        ledger = Ledger.read(output)
        for name in new:
            ledger.check_ours(name)
        withdrawn = _withdrawn(ledger, part)
        old = [name for name, f in ledger.files.items() if f.part in withdrawn or name in new]
        edited = set(filter(ledger.is_edited, old))

        ledger.config = part.config
        ledger.keys = {name: key for name, key in ledger.keys.items() if name not in withdrawn}
        ledger.made_from = {name: ledger.made_from[name] for name in ledger.keys}
        ledger.keys[part.name], ledger.made_from[part.name] = part.key, part.made_from
        for name in old:
            del ledger.files[name]
        ledger.files |= written
        # This is the last write that can fail on a full disk, and nothing has been moved yet.
        (finished / LEDGER).write_text(ledger.text())

        on_stop(signal.SIG_IGN)  # The job is all but done, and a stop now would lose the rest.
        for name in old:
            _remove(output, name, keep=name in edited)
        (finished / LEDGER).replace(output / LEDGER)
        for name, file in new.items():
            (output / name).parent.mkdir(parents=True, exist_ok=True)
            file.replace(output / name)


def _withdrawn(ledger: Ledger, part: Part) -> set[str]:
    """The parts whose files must go when `part` is published.

    They are its earlier version and, if its key has changed, the parts that describe it. The report
    also takes away the parts that have left the config.
    """
    withdrawn = {part.name}
    if part.folder == Path():
        withdrawn |= {file.part for file in ledger.files.values()} - set(part.made_from)
    if ledger.keys.get(part.name) != part.key:
        withdrawn |= {name for name, sources in ledger.made_from.items() if part.name in sources}
    return withdrawn


def _remove(output: Path, name: str, *, keep: bool) -> None:
    """Remove a file and the folders that this leaves empty, or keep it under another name."""
    path = output / name
    if keep:
        marks = chain(["edited"], (f"edited-{number}" for number in count(2)))
        names = (f"{path.stem}.{mark}{path.suffix}" for mark in marks)
        aside = next(other for other in map(path.with_name, names) if not other.exists())
        path.rename(aside)
        log.info("%s had been edited, and is kept as %s", path, aside.name)
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in Path(name).parents[:-1]:
            (output / folder).rmdir()
