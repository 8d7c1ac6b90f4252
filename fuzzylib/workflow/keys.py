"""Stage keys: digests of everything that a stage's result depends on.

Snakemake misses an edit to an imported module, an input replaced by an older file, and more.
So every intermediate is named after its settings, its code, its raw inputs' content and its
upstream keys. A change makes a new name, and a name that exists is never stale.
"""

import hashlib
import json
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from fuzzylib.errors import FuzzyRulesError

LIBRARY = Path(__file__).parents[1]
PIPELINE = LIBRARY / "pipeline" if (LIBRARY / "pipeline").is_dir() else LIBRARY.parent
"""Where the Snakefile, scripts and profiles are: inside an installed wheel, or in a checkout."""

PACKAGES = ("numpy", "numba", "pyarrow", "scipy", "matplotlib", "python-calamine")
_IMPORT = re.compile(r"^ *from (fuzzylib[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def key(*parts: Any) -> str:
    """A digest of plain values and settings, in which a file stands for its name and content."""
    text = json.dumps([versions(), *parts], default=_plain, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.__dict__
    if isinstance(value, Path):
        return [value.name, file_digest(value)]
    raise TypeError(f"{type(value)} cannot be part of a key")


@cache
def versions() -> dict[str, str]:
    return {package: version(package) for package in PACKAGES}


def stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


STAMPS: dict[Path, tuple[int, ...]] = {}
"""The size and date that each file had just before its digest was taken."""


@cache
def file_digest(path: Path) -> str:
    try:
        STAMPS[path] = stamp(path)
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise FuzzyRulesError(f"{path}: cannot be read: {error.strerror}") from None


def script(stage: str) -> Path:
    return PIPELINE / "scripts" / f"{stage}.py"


@cache
def sources(entry: Path) -> list[Path]:
    """A file, every library module that it imports at any remove, and their templates."""
    found, pending = set(), [entry]
    while pending:
        if (file := pending.pop()) not in found:
            found.add(file)
            pending += _needs(file)
    return sorted(found)


@cache
def code(entry: Path) -> str:
    return key(sources(entry))


@cache
def _needs(file: Path) -> list[Path]:
    if file.suffix != ".py":
        return []
    text, modules = file.read_text(encoding="utf-8"), []
    for package, names in _IMPORT.findall(text):
        place = LIBRARY.joinpath(*package.split(".")[1:])
        inside = re.findall(r"\w+", names) if place.is_dir() else []
        modules += [place.with_suffix(".py"), *(place / f"{name}.py" for name in inside)]
    templates = (file.parent / "templates").glob("*.*") if '"templates"' in text else ()
    return [*(module for module in modules if module.is_file()), *templates]
