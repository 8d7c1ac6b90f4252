"""Keys: digests of everything that a result depends on.

Snakemake misses an edit to an imported module, an input replaced by an older file, and more. So an
intermediate is named after its code, its parameters, its files' content and the keys before it. A
change makes a new name, and a name that exists is never stale.
"""

import hashlib
import json
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fuzzylib.common.sources import LIBRARY, sources
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.settings.plugins import Plugin
from fuzzylib.workflow.codec import encode

_KEY_DIGITS = 20
KEY = f"[0-9a-f]{{{_KEY_DIGITS}}}"
"""The regular expression that a key matches."""
PACKAGES = ("numpy", "numba", "pandas", "pyarrow", "scipy", "matplotlib", "python-calamine")

DIGESTED: dict[str, tuple[list[int], str]] = {}
"""For each file in a key, its size and date just before it was read, and its digest."""


def key(*parts: Any) -> str:
    """The key of some values and the versions of the `PACKAGES`.

    A path counts as its name and content, and a plug-in as its name and source.
    """

    def by_content(value: Any, _: str) -> Any:
        if isinstance(value, Path | Plugin):
            name = value.name if isinstance(value, Path) else str(value)
            return [name, *map(digest, _files_of(value))]
        return None

    text = json.dumps([versions(), encode(parts, by_content)])
    return hashlib.sha256(text.encode()).hexdigest()[:_KEY_DIGITS]


@cache
def script_key(script: Path) -> str:
    """The key of a script and of every module that it imports."""
    return key(sources(script))


def user_files(settings: Any) -> list[Path]:
    """Every path at any depth of some settings, with the source files of a user's plug-ins."""
    found: set[Path] = set()
    encode(settings, lambda value, _: found.update(_files_of(value)))
    return sorted(file for file in found if not file.is_relative_to(LIBRARY))


def user_plugins(settings: Any) -> list[Plugin]:
    """The user's own functions at any depth of some settings."""
    found: list[Plugin] = []
    encode(settings, lambda value, _: found.append(value) if isinstance(value, Plugin) else None)
    return sorted({plugin for plugin in found if not plugin.is_built_in})


def _files_of(value: Any) -> list[Path]:
    if isinstance(value, Path):
        return [value]
    return value.files if isinstance(value, Plugin) else []


@cache
def versions() -> dict[str, str]:
    return {package: version(package) for package in PACKAGES}


@cache
def digest(path: Path) -> str:
    """The SHA-256 of a file's content, or of the names and contents of all in a folder."""
    if (name := os.path.realpath(path)) not in DIGESTED:
        try:
            DIGESTED[name] = stamp(path), _read_digest(path)
        except OSError as error:
            raise FuzzyRulesError(f"{path}: cannot be read: {error.strerror}") from None
    return DIGESTED[name][1]


def _read_digest(path: Path) -> str:
    if path.is_dir():
        listing = [(inner.name, digest(inner)) for inner in sorted(path.iterdir())]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def check_unchanged() -> None:
    """Refuse to go on if a file has changed since it was digested.

    The result would otherwise be stored under the key of what the file used to hold.
    """
    for name, (before, _) in DIGESTED.items():
        if not (path := Path(name)).exists() or stamp(path) != before:
            raise FuzzyRulesError(f"{path.name} changed during the run; run again")
