"""Weka's ARFF, and KEEL's dialect of it.

SciPy's reader refuses KEEL's @inputs, string attributes, sparse rows and text that is not ASCII.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.sheet import Sheet, mask, matches
from fuzzylib.reading.splitting import QUOTED, lengths_of, parents_of, split_cells, unquoted
from fuzzylib.reading.text import text_lines

_ATTRIBUTE = re.compile(rf"@attribute\s*({QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_WEIGHT = r"[,\s]\s*\{\s*([\d.]+)\s*\}$"
_SPACE_BEFORE_QUOTE = r"""[^,\s]\s+['"]"""
_MOST_CELLS = 200_000_000

Fault = Callable[[int, str], FuzzyRulesError]


class Attribute(NamedTuple):
    name: str
    kind: str
    """numeric, nominal, string, date or relational."""
    values: list[str]


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s|%[^\r\n]*+)*+@(relation|attribute)\s", text, re.IGNORECASE))


def read_arff(text: str, origin: str) -> Sheet:
    lines, numbers = text_lines(text, comments="%")
    if pc.any(pc.match_substring(lines, "%")).as_py():
        lines = pc.replace_substring_regex(lines, rf"({QUOTED})|[\s,]%.*|%\s+[^\s,].*", r"\1")
    lines = pc.utf8_trim_whitespace(lines)
    top = pc.index(pc.match_substring_regex(lines, r"(?i)^@data\b"), True).as_py()
    if top < 0:
        raise FuzzyRulesError(f"{origin}: there is no @data line")
    attributes = _attributes(lines[:top].to_pylist(), origin)
    body, numbers = lines[top + 1 :], numbers[top + 1 :]

    def fault(row: int, problem: str) -> FuzzyRulesError:
        return FuzzyRulesError(f"{origin}, line {numbers[row]}: {problem}")

    cells, width = _cells(_unweighted(body, fault), attributes, fault), len(attributes)
    return Sheet(
        origin,
        [attribute.name for attribute in attributes],
        [
            _told_apart(cells.take(np.arange(at, len(cells), width)), attribute.values)
            for at, attribute in enumerate(attributes)
        ],
        lambda row: f"line {numbers[row]}",
        layout="table",
        declared=True,
        nominal=[
            attribute.name for attribute in attributes if attribute.kind in ("nominal", "string")
        ],
        dates=[attribute.name for attribute in attributes if attribute.kind == "date"],
        decimal=".",
    )


def _attributes(header: list[str], origin: str) -> list[Attribute]:
    attributes = []
    # A long list of values may run on over several lines.
    for match in filter(
        None, map(_ATTRIBUTE.match, re.split(r" (?=@[a-zA-Z]{4})", " ".join(header)))
    ):
        name, kind = unquoted(pa.array([match[1]]), escapes=True)[0].as_py(), match[2].lower()
        if kind.startswith("{"):
            listed = pa.array([match[2][1 : match[2].rfind("}")]], pa.large_string())
            values = split_cells(listed, ",", escapes=True)
            values = split_cells(listed, " ", escapes=True) if len(values[0]) == 1 else values
            attributes.append(Attribute(name, "nominal", values[0].as_py()))
        elif kind.startswith("relational"):
            raise FuzzyRulesError(
                f"{origin}: relational attributes such as '{name}' cannot be read"
            )
        elif kind.startswith(("numeric", "real", "integer")):
            attributes.append(Attribute(name, "numeric", []))
        else:
            attributes.append(Attribute(name, "date" if kind.startswith("date") else "string", []))
    if not attributes:
        raise FuzzyRulesError(f"{origin}: there is no @attribute line")
    return attributes


def _unweighted(rows: pa.Array, fault: Fault) -> pa.Array:
    if not pc.any(pc.ends_with(rows, "}")).as_py():
        return rows
    weighted = matches(rows, _WEIGHT) & ~matches(rows, r"\{\s*1(\.0*)?\s*\}$")
    if weighted.any():
        raise fault(
            int(weighted.argmax()), "instance weights cannot be read; every row counts once"
        )
    return pc.replace_substring_regex(rows, rf"[,\s]*{_WEIGHT}", "")


def _cells(rows: pa.Array, attributes: list[Attribute], fault: Fault) -> pa.Array:
    """Every row's values, one row after another."""
    width, sparse = len(attributes), mask(pc.starts_with(rows, "{"))
    dense = np.flatnonzero(~sparse)
    lists = split_cells(rows.take(dense), ",", escapes=True)
    # Weka takes white space as a separator too.
    doubtful = (lengths_of(lists) != width) | matches(rows.take(dense), _SPACE_BEFORE_QUOTE)
    if doubtful.any():
        spaced = _split_anywhere(rows.take(dense))
        lists = pc.if_else(doubtful & (lengths_of(spaced) == width), spaced, lists)
    if (wrong := lengths_of(lists) != width).any():
        problem = f"{lengths_of(lists)[wrong.argmax()]} values for {width} attributes"
        raise fault(dense[wrong.argmax()], problem)
    if not sparse.any():
        return lists.flatten()
    if len(rows) * width > _MOST_CELLS:
        raise fault(0, f"written out, the sparse rows would have over {_MOST_CELLS:,} cells")

    # What a sparse row omits is 0, which for a nominal attribute means its first value.
    zeros = pa.array(
        [(attribute.values or ["0"])[0] for attribute in attributes], pa.large_string()
    )
    row, column, values = _sparse_entries(rows, np.flatnonzero(sparse), width, fault)
    chosen = np.tile(np.arange(width, dtype=np.int32), (len(rows), 1))
    chosen[row, column] = width + np.arange(len(values))
    chosen[dense] = width + len(values) + np.arange(len(dense) * width).reshape(-1, width)
    return pa.concat_arrays([zeros, values, lists.flatten()]).take(chosen.ravel())


def _split_anywhere(rows: pa.Array) -> pa.Array:
    """At commas and at white space."""
    spaced = pc.replace_substring_regex(rows, rf"({QUOTED})|,", r"\1 ")
    return split_cells(spaced, " ", escapes=True)


def _sparse_entries(
    rows: pa.Array, sparse: np.ndarray, width: int, fault: Fault
) -> tuple[np.ndarray, np.ndarray, pa.Array]:
    inner = pc.utf8_trim(rows.take(sparse), "{} \t")
    sparse, inner = sparse[mask(pc.not_equal(inner, ""))], inner.filter(pc.not_equal(inner, ""))
    lists = _split_anywhere(inner)
    cells, row = lists.flatten(), sparse[parents_of(lists)[::2]]
    indexes, values = (cells.take(np.arange(first, len(cells), 2)) for first in (0, 1))
    column = pc.if_else(matches(indexes, r"^\d{1,9}$"), indexes, str(width)).cast(pa.int64())
    wrong = np.append(sparse[lengths_of(lists) % 2 == 1], row[column.to_numpy() >= width])
    if len(wrong):
        raise fault(wrong.min(), f"expected pairs of a value and its index, from 0 to {width - 1}")
    return row, column.to_numpy(), values


def _told_apart(cells: pa.Array, values: list[str]) -> pa.Array:
    """Declared values that differ only in case get their places as well: AA (1), Aa (2)."""
    uses = Counter(map(fold, set(values)))
    if max(uses.values(), default=1) == 1:
        return cells
    names = [f"{v} ({at + 1})" if uses[fold(v)] > 1 else v for at, v in enumerate(values)]
    return pc.coalesce(
        pa.array(names, cells.type).take(pc.index_in(cells, pa.array(values))), cells
    )
