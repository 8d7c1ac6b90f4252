"""The field's own formats: ARFF, KEEL's dialect of it, and SPMF's quantitative transactions."""

import csv
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.sheet import Sheet, columns_of

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'(.+?)'|"(.+?)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)
_SPMF_LINE = re.compile(r"(\d+(?:\s+\d+)*)\s*:[^:]*:([-\d.\s]+)")


def _content(text: str, comments: str) -> list[tuple[int, str]]:
    numbered = enumerate(map(str.strip, text.splitlines()), 1)
    return [(number, line) for number, line in numbered if line and line[0] not in comments]


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s|%[^\r\n]*+)*+@(relation|attribute)\s", text, re.IGNORECASE))


def is_spmf(text: str) -> bool:
    lines = _content(text[:100_000], "#%@")
    return bool(lines and _SPMF_LINE.fullmatch(lines[0][1]))


def read_arff(text: str, origin: str) -> Sheet:
    """SciPy's reader refuses KEEL's @inputs, string attributes and text that is not ASCII."""
    lines = _content(text, "%")
    top = next((at for at, (_, line) in enumerate(lines) if line.lower() == "@data"), None)
    if top is None:
        raise FuzzyRulesError(f"{origin}: there is no @data line")
    matches = filter(None, (_ATTRIBUTE.match(line) for _, line in lines[:top]))
    attributes = [(match[1] or match[2] or match[3], match[4].lower()) for match in matches]
    body, rows = lines[top + 1 :], []
    for number, line in body:
        if line.startswith("{"):
            raise FuzzyRulesError(f"{origin}, line {number}: sparse ARFF is not supported")
        quote = min("'\"", key=lambda mark: (line + mark).index(mark))
        cells = next(csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True))
        if len(cells) != len(attributes):
            problem = f"{len(cells)} values for {len(attributes)} attributes"
            raise FuzzyRulesError(f"{origin}, line {number}: {problem}")
        rows.append(cells)
    numeric = ("numeric", "real", "integer")
    return Sheet(
        origin,
        [name for name, _ in attributes],
        columns_of(rows, len(attributes)),
        lambda row: f"line {body[row][0]}",
        layout="table",
        has_names=True,
        nominal=[name for name, kind in attributes if not kind.startswith(numeric)],
        decimal=".",
    )


def read_spmf(text: str, origin: str) -> Sheet:
    """Lines of `items:total:quantities`, with optional `@ITEM=1=bread` lines for names."""
    lines, items, quantities = _content(text, "#%@"), [], []
    for number, line in lines:
        match = _SPMF_LINE.fullmatch(line)
        if not match or len(match[1].split()) != len(match[2].split()):
            problem = "expected items:total:quantities, with one quantity for each item"
            raise FuzzyRulesError(f"{origin}, line {number}: {problem}")
        items.append(match[1])
        quantities.append(match[2].strip())
    baskets = pc.utf8_split_whitespace(pa.array(items))
    transaction, item = pc.list_parent_indices(baskets).to_numpy(), baskets.flatten()
    columns = {
        "transaction": pa.array(np.add(transaction, 1)),
        "item": item,
        "quantity": pc.utf8_split_whitespace(pa.array(quantities)).flatten(),
    }
    if labels := dict(re.findall(r"^@ITEM=(\d+)=(.*?)\s*$", text, re.MULTILINE)):
        columns["label"] = pa.array(labels.values()).take(pc.index_in(item, pa.array(list(labels))))
    return Sheet(
        origin,
        list(columns),
        list(columns.values()),
        lambda row: f"line {lines[transaction[row]][0]}",
        layout="baskets",
        decimal=".",
    )
