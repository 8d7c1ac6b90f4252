"""Intermediates on disk.

An entry is one zip file, with a value and any result files. It appears whole or not at all, and
its checksums expose later damage.
"""

import errno
import pickle
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from fuzzylib.errors import FuzzyRulesError

Value = TypeVar("Value")

VALUE = "value.pickle"
UNFINISHED = ".unfinished"
_DAMAGE = (zipfile.BadZipFile, EOFError, KeyError, RuntimeError, UnicodeError)


class DamagedCache(FuzzyRulesError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"a damaged cache file was removed; run again to rebuild it ({path.name})")


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """A temporary name beside `path` or in `scratch`, which becomes `path` if all goes well."""
    folder = scratch or path.parent
    folder.mkdir(parents=True, exist_ok=True)
    temporary = folder / f".{uuid.uuid4().hex}{UNFINISHED}"
    try:
        yield temporary
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def save(path: Path, value: Any, files: Path | None = None) -> None:
    """Store a value, and whatever is under the folder `files`."""
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as entry:
        with entry.open(VALUE, "w", force_zip64=True) as stream:
            pickle.dump(value, _Bytes(stream), protocol=5)
        for file in sorted(files.rglob("*")) if files else ():
            if files and file.is_file():
                entry.write(file, file.relative_to(files))


class _Bytes:
    """Pickle hands over arrays' own buffers, of any shape, and a zip member wants flat bytes."""

    def __init__(self, stream: Any) -> None:
        self.write = lambda data: stream.write(pickle.PickleBuffer(data).raw())


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with path.open("rb") as file, zipfile.ZipFile(file) as entry:
            yield entry
    except (*_DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno != errno.EINVAL:  # A seek out of the file.
            raise
        path.unlink(missing_ok=True)
        raise DamagedCache(path) from None


def load(path: Path) -> Any:
    with opened(path) as entry:
        with entry.open(VALUE) as stream:  # The checksum is tested at the end of a member.
            while stream.read(1 << 22):
                pass
        with entry.open(VALUE) as stream:
            return _DataOnly(stream).load()


def remembered(path: Path, compute: Callable[[], Value]) -> Value:
    """The value at `path`, computed and stored first if it is missing or damaged."""
    try:
        return load(path)
    except (FileNotFoundError, DamagedCache):
        value = compute()
    save(path, value)
    return value


class _DataOnly(pickle.Unpickler):
    """Rebuilds arrays, paths and this library's records, so a shared cache cannot run code."""

    _NUMPY = frozenset(
        [
            "dtype",
            "ndarray",
            "scalar",
            "_frombuffer",
            "_reconstruct",
            "_convert_to_stringdtype_kwargs",
        ]
    )

    def find_class(self, module: str, name: str) -> Any:
        package = "" if "__" in module else module.partition(".")[0]  # A __main__ runs on import.
        if (package == "numpy" and name in self._NUMPY) or (package, name) == (
            "pathlib",
            "PosixPath",
        ):
            return super().find_class(module, name)
        if package == "fuzzylib" and "." not in name:
            found = super().find_class(module, name)
            if any(
                hasattr(found, mark) for mark in ("__dataclass_fields__", "_fields", "model_fields")
            ):
                return found
        raise zipfile.BadZipFile(f"{module}.{name} does not belong in the cache")
