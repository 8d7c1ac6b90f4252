"""Dropping the rows that are not data: blank ones, repeats of the header, a closing total.

The other rows keep their numbers, by which predictions and evidence point to them.
"""

import numpy as np
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.errors import NoRowsError
from fuzzylib.reading.numbers import parse
from fuzzylib.reading.sheet import (
    Sheet,
    as_text,
    each_cell,
    equal,
    is_blank,
    is_filler,
    is_list,
    is_text,
)
from fuzzylib.reading.spelling import encode
from fuzzylib.reading.ticks import is_tick_matrix, writes_zeros
from fuzzylib.settings.source import Source

_TOTALS = ("total", "totals", "grand total", "sum")


def tidied(sheet: Sheet, source: Source) -> Sheet:
    dropped = {"empty_rows": _blank_rows(sheet)}
    if len(dropped["empty_rows"]) and _blank_rows_are_baskets(sheet, source, dropped["empty_rows"]):
        dropped = {}
    if not sheet.declared and len(sheet) and not any(map(is_list, sheet.columns)):
        dropped["repeated_headers"] = _repeated_headers(sheet)
        dropped["total_rows"] = _closing_total(sheet, source, np.concatenate([*dropped.values()]))
    sheet.cleaning.update({reason: len(rows) for reason, rows in dropped.items()})
    if any(map(len, dropped.values())):
        kept = np.delete(np.arange(len(sheet)), np.concatenate([*dropped.values()]))
        sheet = sheet.take(kept)
    if not len(sheet):
        problem = "there are no rows of data"
        if not sheet.declared:
            problem += " below what looks like a header; see `header_line` and `layout: lists`"
        raise NoRowsError(f"{sheet.origin}: {problem}")
    return sheet


def _blank_rows(sheet: Sheet) -> np.ndarray:
    columns = [cells for at, cells in enumerate(sheet.columns) if not is_filler(sheet, at)]
    blank = np.flatnonzero(is_blank(columns[0])) if columns else np.arange(0)
    for column in columns[1:]:
        if len(blank):
            blank = blank[is_blank(column.take(blank))]
    return blank


def _blank_rows_are_baskets(sheet: Sheet, source: Source, blank: np.ndarray) -> bool:
    """In a matrix without a key, a blank row is a row of zeros, unless zeros are written out."""
    if source.transaction or sheet.has("transaction") or sheet.index or not sheet.names[0]:
        return False
    if source.layout != "matrix" and (source.layout or not is_tick_matrix(sheet, source)):
        return False
    return sheet.declared or not writes_zeros(sheet)


def _repeated_headers(sheet: Sheet) -> np.ndarray:
    """Exports that were joined end to end bring a header each."""
    rows = np.arange(0)
    if len(sheet.names) > 1 and is_text(sheet.columns[0]) and sheet.names[0]:
        rows = np.flatnonzero(
            each_cell(sheet.columns[0], lambda cells: equal(cells, sheet.names[0]))
        )
    for name, column in zip(sheet.names, sheet.columns, strict=True):
        if len(rows):
            rows = rows[equal(pc.utf8_trim_whitespace(as_text(column.take(rows))), name)]
    return rows


def _closing_total(sheet: Sheet, source: Source, dropped: np.ndarray) -> np.ndarray:
    """The last row, if it starts with a word for a total and has a blank cell or a column's sum."""
    tail = np.setdiff1d(np.arange(max(len(sheet) - len(dropped) - 1, 0), len(sheet)), dropped)[-1:]
    if len(sheet) - len(dropped) < 2:
        return tail[:0]
    cells = [as_text(column.take(tail))[0].as_py().strip() for column in sheet.columns]
    first = next((at for at, cell in enumerate(cells) if cell), 0)
    if fold(cells[first]).rstrip(":") not in _TOTALS:
        return tail[:0]
    words = encode(sheet.columns[first]).codes
    if (words == words[tail[0]]).sum() > 1:
        return tail[:0]
    for column in range(len(cells)):
        if not cells[column] and not is_blank(sheet.columns[column]).all():
            return tail
    for column in range(first + 1, len(cells)):
        values = parse(sheet, column, source).values
        if np.isclose(np.nansum(values), 2 * values[tail[0]], rtol=1e-3):
            return tail
    return tail[:0]
