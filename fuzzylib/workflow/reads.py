"""The files that a job's plug-ins really read: the modules that they import, and any others.

Those are known only once the job has run, and its key is needed before. So the job leaves a record
of each file's digest, as a compiler leaves a list of headers for make. A later run adds to the
key the files that differ from the record. The key is therefore the same on the second run as on the
first, changes with any edit, and comes back when the edit is undone.
"""

import glob
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import cache_from_source, source_from_cache
from pathlib import Path
from types import CodeType
from typing import Any

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.settings.plugins import RUNNING
from fuzzylib.workflow import digests

FileDigests = dict[str, str | None]
"""Each file's digest, or None if it is absent. Paths inside the working folder are relative."""

_NO_FILES = ("/proc/", "/sys/", "/dev/")
_READ, _WRITTEN, _NAMED = "read", "written", "named"
_WRITING = os.O_WRONLY | os.O_CREAT
"""A file that is opened for both reading and writing, but must exist already, counts as read."""
_FILE_NAME = re.compile(r"[\w ./*-]{1,200}\.[A-Za-z]\w{0,7}")
_SPAWNING = re.compile(r"\.popen_(spawn|forkserver|loky)")
"""The modules with which multiprocessing and joblib start a new Python."""


def current(names: Iterable[str]) -> FileDigests:
    return {name: _digest(name) for name in names}


def _digest(name: str) -> str | None:
    """A pattern such as `weights/*.csv` stands for the names and contents of what it matches."""
    if _stamp(Path(name)):
        return digests.digest(Path(name))
    matches = sorted(glob.glob(name, recursive=True)) if "*" in name else []  # noqa: PTH207
    return (
        digests.key([Path(match) for match in matches if _stamp(Path(match))]) if matches else None
    )


def recorded(record: Path) -> FileDigests:
    try:
        return json.loads(record.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        raise FuzzyRulesError(f"the cache is damaged; delete {record.parents[1]}") from None


def changed(before: FileDigests) -> FileDigests:
    """The present digests of the files that no longer have those given."""
    return {name: now for name, now in current(before).items() if now != before[name]}


def add_to(record: Path, read: FileDigests, scratch: Path) -> None:
    """Add files to a record.

    A digest that is already there is never replaced, or an old key would come to mean something
    else.
    """
    (scratch / record.name).write_text(json.dumps(read | recorded(record), sort_keys=True))
    record.parent.mkdir(exist_ok=True)
    (scratch / record.name).replace(record)


def is_installed(name: str) -> bool:
    return any(Path(name).is_relative_to(top) for top in (sys.prefix, sys.base_prefix))


def distrust_bytecode(files: Iterable[Path]) -> None:
    """Delete the cached bytecode of the user's modules, and write no more.

    Python trusts bytecode by its source's size and date, which a quick edit can leave the same.
    """
    sys.dont_write_bytecode = True
    for file in files:
        if file.suffix == ".py" and not is_installed(str(file.absolute())):
            with suppress(OSError):
                Path(cache_from_source(str(file))).unlink()


class Watch:
    """From now on, notes each file that Python opens while a plug-in runs.

    The notes go to a file in `scratch`, so that those of a plug-in's forked workers arrive too.
    Python does not see what a compiled library or another program opens. So a file that the user's
    code names counts as well, and if that code starts a program, so does every module beside it.

    Code may name a file in order to write it, as a log. A job that sees this leaves a mark among
    the `records`, for the jobs that import the same code but do not run that part.
    """

    def __init__(self, scratch: Path, records: Path) -> None:
        self._records = records
        self._notes, self._folder = scratch / "reads", Path.cwd()
        self._handle = os.open(self._notes, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self._inherited: FileDigests = {}
        sys.addaudithook(self._notice)

    def _notice(self, event: str, given: tuple[Any, ...]) -> None:
        if not RUNNING or not (folder := RUNNING[-1].folder):
            return
        if event == "open" and not isinstance(given[0], int):
            self._note(os.fsdecode(given[0]), _WRITTEN if given[2] & _WRITING else _READ)
        elif event == "exec" and not is_installed(str(file := Path(given[0].co_filename))):
            for name in _file_names(given[0]) if file.is_absolute() else ():
                self._note(name, _NAMED, by=str(file))
                self._note(str(file.parent / name), _NAMED, by=str(file))
        elif event == "subprocess.Popen" or (event == "import" and _SPAWNING.search(given[0])):
            if not is_installed(str(folder)):
                self._note(str(folder / "*.py"), _NAMED)
                self._note(str(folder / "*" / "*.py"), _NAMED)
        elif event == "import" and given[1]:  # A compiled module, which Python does not open.
            self._note(given[1], _READ)
        elif event == "import" and "." not in given[0]:
            # The import may fail today, and find a module beside the plug-in tomorrow.
            self._note(str(folder / f"{given[0]}.py"), _READ)

    def _note(self, name: str, use: str, by: str = "") -> None:
        if "__pycache__" in name:
            try:
                name = source_from_cache(name)
            except ValueError:  # Such as numba's cache.
                return
        path = Path(os.path.normpath(Path(name).absolute()))
        if not str(path).startswith(_NO_FILES):
            os.write(self._handle, f"{json.dumps([str(path), use, by, _stamp(path)])}\n".encode())

    def inherit(self, read: FileDigests) -> None:
        """Count these files as read, because the job uses a value that another made from them."""
        self._inherited |= read

    def digests(self) -> FileDigests:
        """The digests of the files read so far, except any that were also written, as a log is."""
        notes = [json.loads(line) for line in self._notes.read_text().splitlines()]
        written = {name for name, use, *_ in notes if use == _WRITTEN}
        names = []
        for name, use, by, stamp in notes:
            path = Path(name)
            if by and self._is_output(name, by, was_written=name in written):
                continue
            if name in written or (use == _NAMED and _stamp(path) != stamp):
                continue
            if _stamp(path) != stamp:
                raise FuzzyRulesError(f"{path.name} changed during the run; run again")
            is_near = path.is_relative_to(self._folder) and not is_installed(name)
            names.append(str(path.relative_to(self._folder)) if is_near else name)
        return self._inherited | current(names)

    def _is_output(self, name: str, by: str, *, was_written: bool) -> bool:
        """Whether this job or another has seen the module `by`, as it is now, write the file."""
        mark = self._records / f"{digests.key(name, _digest(by))}.written"
        if was_written:
            self._records.mkdir(exist_ok=True)
            mark.touch()
        return mark.exists()


def _file_names(code: CodeType) -> Iterator[str]:
    """The texts in some code that look like the name of a file, or a pattern of such names."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _file_names(constant)
        elif isinstance(constant, str) and _FILE_NAME.fullmatch(constant):
            yield constant


def _stamp(path: Path) -> list[int] | None:
    with suppress(OSError, ValueError):
        return digests.stamp(path) if path.is_file() else None
    return None
