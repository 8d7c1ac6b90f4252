"""The library's source files that a module depends on, found without importing anything."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).parents[1]

# This also matches inside comments and strings, which can only add a file, never lose one.
_IMPORT = re.compile(r"(?:\bfrom +([\w.]+) +)?\bimport\b *(\([^)]*\)|[^\n;#]*)")


@cache
def sources(file: Path) -> list[Path]:
    """A file, the library's modules that it imports directly or not, and their templates."""
    found, pending = set(), [file]
    while pending:
        if (source := pending.pop()) not in found:
            found.add(source)
            pending += _direct_needs(source)
    return sorted(found)


@cache
def _module_files(name: str) -> list[Path]:
    """The files that Python runs to import a dotted name of the library, outermost first."""
    package, place = name.rpartition(".")[0], name.replace(".", "/")
    # fuzzylib/__init__.py imports every module, so it counts only where it is imported by name.
    outer = _module_files(package) if package not in ("", "fuzzylib") else []
    candidates = LIBRARY.parent / f"{place}/__init__.py", LIBRARY.parent / f"{place}.py"
    return [*outer, *(file for file in candidates if file.is_file())]


@cache
def _direct_needs(file: Path) -> list[Path]:
    if file.suffix != ".py":
        return []
    text = file.read_text(encoding="utf-8", errors="replace").replace("\\\n", " ")
    ours = {name for name in _imported(text) if name.partition(".")[0] == "fuzzylib"}
    needs = [needed for name in ours for needed in _module_files(name)]
    return [*needs, *((file.parent / "templates").glob("*.*") if '"templates"' in text else ())]


def _imported(text: str) -> Iterator[str]:
    for origin, names in _IMPORT.findall(text):
        yield origin
        for name in re.findall(r"[\w.]+", names):
            yield f"{origin}.{name}" if origin else name
