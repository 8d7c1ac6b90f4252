"""Putting rows in order of time, by dates, times of day, periods such as 2024-Q1, or numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import reduce

import numpy as np
import pyarrow as pa

from fuzzylib.core.row_groups import ranks_of
from fuzzylib.reading.dates import MONTHS, are_clocks, blank_cells, moments, share_of_dates
from fuzzylib.reading.numbers import is_numeric, numbers, parse
from fuzzylib.reading.sheet import Sheet, distinct_cells, lowered, matches
from fuzzylib.settings.source import Source

_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_YEAR, _MONTH = r"(?P<year>[12]\d{3})", f"(?P<part>{'|'.join(_MONTH_NUMBERS)})[a-z]*"
_PERIODS = (
    rf"^{_YEAR}(?:[-/ ]|[-/ ]?[mqw])(?P<part>\d\d?)$",
    rf"^[mqw]?(?P<part>\d\d?)[-/ ]{_YEAR}$",
    rf"^{_YEAR}[-/ ]{_MONTH}$",
    rf"^{_MONTH}[-/ ]{_YEAR}$",
    rf"^{_MONTH}[-/ ']+(?P<year>\d\d)$",
    rf"^{_MONTH}(?P<year>)$",
)
"""A month, quarter or week with its year, or the name of a month alone."""


def different_cells(sheet: Sheet, column: int) -> tuple[np.ndarray, Sheet]:
    """A sheet of just the column's different cells, and each row's place in it."""
    codes, cells = distinct_cells(sheet.columns[column])
    return codes, replace(
        sheet.first(0).select([column]),
        columns=[cells],
        stored={},
        locate=lambda cell: sheet.locate(int((codes == cell).argmax())),
    )


def cell_times(cells: Sheet, source: Source, *, strict: bool) -> np.ndarray:
    """For a sheet of one column, numbers that rise with the time, and NaN for a blank.

    A cell that cannot be read is an error if `strict`, and otherwise a blank.
    """
    texts = lowered(cells.columns[0])
    blank = blank_cells(texts, source)
    filled = texts.filter(~blank)
    is_clock = are_clocks(filled)
    if not is_clock and not share_of_dates(filled):
        for pattern in _PERIODS:
            if len(filled) and matches(filled, pattern).all():
                return _periods(texts, pattern)
        if is_numeric(parsed := parse(cells, 0, source)):
            return numbers(cells, 0, parsed) if strict else parsed.values
    times = moments(cells, 0, source, clock=is_clock, strict=strict)
    return np.where(np.isnat(times), np.nan, times.astype(np.int64))


def _periods(texts: pa.Array, pattern: str) -> np.ndarray:
    """March 2024 is 202403."""
    times = np.full(len(texts), np.nan)
    for at, text in enumerate(texts.to_pylist()):
        if found := re.match(pattern, text):
            part = _MONTH_NUMBERS.get(found["part"]) or int(found["part"])
            is_short = len(year := found["year"] or "0") == 2
            times[at] = 100 * (datetime.strptime(year, "%y").year if is_short else int(year)) + part
    return times


def column_ranks(sheet: Sheet, column: int, source: Source) -> np.ndarray:
    """Each row's rank in time by a column that the user has named."""
    codes, cells = different_cells(sheet, column)
    return ranks_of(cell_times(cells, source, strict=True))[codes]


def joint_ranks(ranks: Sequence[np.ndarray]) -> np.ndarray:
    """By the first column, such as a date, with ties settled by the next, such as a clock."""

    def refined(coarse: np.ndarray, fine: np.ndarray) -> np.ndarray:
        pairs = coarse.astype(np.int64) * (int(fine.max()) + 2) + fine + 1
        codes, different = distinct_cells(pa.array(pairs, mask=coarse < 0))
        return ranks_of(different.to_numpy(zero_copy_only=False).astype(float))[codes]

    return reduce(refined, ranks)
