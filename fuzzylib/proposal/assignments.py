"""The `--set KEY=VALUE` options of `init`."""

import csv
import io
import shlex
from typing import Any

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.settings.source import TESTS

_GUESSED_LISTS = ("ignore", "nominal", "exclude", "missing")
"""What is given for these adds to the guesses."""
_LISTS = (*_GUESSED_LISTS, "transaction", "time", "columns", "context", "lookup", "column_names")


def parse_assignments(assignments: list[str]) -> dict[str, Any]:
    """A list is given with commas, or by repeating its key. A dot leads into `where` or `join`."""
    given: dict[str, Any] = {}
    for assignment in assignments:
        name, sign, value = assignment.partition("=")
        key, _, column = name.strip().partition(".")
        if not sign or (key in ("where", "join")) != bool(column):
            example = {"where": "where.Country=France", "join": "join.product=id"}
            expected = example.get(key, "layout=table")
            raise FuzzyRulesError(f"--set {assignment}: expected something like {expected}")
        path = [key, column] if column else [key]
        if key == "where" and column.rpartition(".")[2] in TESTS and "." in column:
            path = [key, *column.rsplit(".", 1)]
        block = given
        for step in path[:-1]:
            block = block.setdefault(step, {})
            if not isinstance(block, dict):
                raise FuzzyRulesError(f"--set {assignment}: `{step}` is already set to values")
        takes_list = key in _LISTS or (key == "where" and path[2:] in ([], ["not"]))
        if takes_list and isinstance(block.get(path[-1], []), list):
            block[path[-1]] = [*block.get(path[-1], []), *_listed(value)]
        elif block.setdefault(path[-1], value) != value:
            raise FuzzyRulesError(f"--set {assignment}: `{name}` takes one value, and has two")
    return given


def with_given(guessed: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """What is given wins, but adds to a guessed list. An empty list clears the guess."""
    keys = guessed | given
    for key in _GUESSED_LISTS:
        if given.get(key):
            keys[key] = list(dict.fromkeys([*guessed.get(key, ()), *given[key]]))
    return keys


def as_options(keys: dict[str, Any]) -> str:
    """The options that choose a reading. The rest is guessed again from those."""
    options = []
    for key in ("layout", "transaction", "item") if "item" in keys else ("layout",):
        if value := keys.get(key):
            if key in _LISTS:
                names = [value] if isinstance(value, str) else value
                csv.writer(line := io.StringIO(), lineterminator="").writerow(names)
                value = line.getvalue()
            options.append(f"--set {shlex.quote(f'{key}={value}')}")
    return " ".join(options)


def _listed(value: str) -> list[str]:
    """A name that holds a comma goes in double quotes."""
    value = value.strip()
    value = value[1:-1] if value.startswith("[") and value.endswith("]") else value
    return [name.strip() for row in csv.reader([value], skipinitialspace=True) for name in row]
