"""The columns that clearly put the transactions in order."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from fuzzylib.core.row_groups import ranks_of
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.cases import Cases
from fuzzylib.reading.dates import are_clocks, blank_cells, share_of_dates
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.panels import count_different, free_columns, make_panel
from fuzzylib.reading.guessing.scale import (
    COLUMNS_TRIED,
    HALF,
    HANDFUL,
    MOST,
    NEARLY_ALL,
    OVER_HALF,
)
from fuzzylib.reading.header import SAMPLE
from fuzzylib.reading.sheet import distinct_cells, is_text, lowered
from fuzzylib.reading.time_order import cell_times, different_cells, joint_ranks

_LEAST_DATE_NUMBER = 10_000
"""A date that is a number, as 20240131, a spreadsheet's 45322 or Unix time, is above this."""
_STEP_TOLERANCE = 0.1
"""Steps that differ by less than this share are equal, as months are in fractions of a year."""


def guess_time(cases: Cases) -> tuple[list[int], np.ndarray] | None:
    """The columns, and each case's rank in time or -1. Dates come before numbers."""
    clues = _Clues(cases)
    for columns in clues.dates():
        if (ranks := clues.ranks(columns)) is not None:
            return columns, ranks
    for columns in clues.numbers():
        ranks = clues.ranks(columns)
        if ranks is not None and clues.order_a_series(columns, ranks):
            return columns, ranks
    return None


class _Clues:
    """What the names and the cells say of each column as a time."""

    def __init__(self, cases: Cases) -> None:
        self.cases, self.names = cases, cases.sheet.names
        self.columns = free_columns(cases)
        self.times = cache(self._times)

    def named(self, pattern: str, columns: list[int]) -> list[int]:
        return [column for column in columns if words.says(self.names[column], pattern)]

    def dates(self) -> Iterator[list[int]]:
        """The event's own date first. Each comes with its time of day, if that stands apart."""
        never = self.named(words.NOT_THE_TIME, self.columns)
        forms = {column: self._form(column) for column in self.columns if column not in never}
        dates = [column for column, form in forms.items() if form == "date"]
        clocks = [column for column, form in forms.items() if form == "clock"]
        own, other = self.named(words.OWN_DATE, dates), self.named(words.OTHER_DATE, dates)
        for date in sorted(dates, key=lambda column: (column not in own, column in other)):
            beside = [clock for clock in clocks if abs(clock - date) == 1]
            for clock in [*self.named(words.OWN_DATE, clocks), *beside][:1]:
                yield [date, clock]
            yield [date]

    def numbers(self) -> Iterator[list[int]]:
        """A year, month and day together, and then each column that is named as an order."""
        parts = [at for part in words.CALENDAR for at in self.named(part, self.columns)[:1]]
        dated = self.named(words.OWN_DATE, self.columns)
        yield from ([column] for column in dated if self._are_date_numbers(column))
        yield from (parts[:count] for count in range(len(parts), 1, -1))
        for column in self.named(words.SERIES_ORDER, self.columns):
            if words.says(self.names[column], words.PLAIN_ORDER) or self._steps_evenly(column):
                yield [column]

    def ranks(self, columns: list[int]) -> np.ndarray | None:
        """Of the cases, unless too many are unknown or the times are only a handful."""
        of_rows = [ranks_of(times)[codes] for codes, times in map(self.times, columns)]
        if any(ranks.max() < 0 for ranks in of_rows):
            return None
        ranks = self.cases.least(joint_ranks(of_rows))
        is_time = count_different(ranks) > HANDFUL and (ranks >= 0).mean() > HALF
        return ranks if is_time else None

    def order_a_series(self, columns: list[int], ranks: np.ndarray) -> bool:
        """Whether the numbers are dates, or nearly all different, or so within some column."""
        if count_different(ranks) >= NEARLY_ALL * np.count_nonzero(ranks >= 0):
            return True
        is_whole_date = all(self.named(p, columns) for p in (words.YEAR, words.MONTH, words.DAY))
        if is_whole_date or self._are_date_numbers(columns[0]):
            return True
        others = [column for column in self.columns if column not in columns]
        if not self.cases.are_rows:
            others = [column for column in others if words.may_be_subject(self.names[column])]
        cells = (self.cases.sheet.columns[column] for column in others[:COLUMNS_TRIED])
        units = (self.cases.least(distinct_cells(column)[0]) for column in cells)
        return any(make_panel(codes, ranks) for codes in units)

    def _form(self, column: int) -> str | None:
        cells = self.cases.sheet.columns[column]
        if not is_text(cells):
            return None
        # Cells from all along the column, so that a blank start or a sorted file does not mislead.
        rows = np.linspace(0, len(cells) - 1, min(len(cells), SAMPLE)).astype(int)
        texts = lowered(cells.take(rows))
        texts = texts.filter(~blank_cells(texts, self.cases.source))
        return "clock" if are_clocks(texts) else "date" if share_of_dates(texts) > MOST else None

    def _times(self, column: int) -> tuple[np.ndarray, np.ndarray]:
        """Each row's place among the different cells, and their times."""
        codes, cells = different_cells(self.cases.sheet, column)
        try:
            return codes, cell_times(cells, self.cases.source, strict=False)
        except FuzzyRulesError:  # A number with a doubtful decimal mark.
            return codes, np.full(len(cells), np.nan)

    def _known_times(self, column: int) -> np.ndarray:
        times = self.times(column)[1]
        return np.unique(times[~np.isnan(times)])

    def _are_date_numbers(self, column: int) -> bool:
        if not words.says(self.names[column], words.DATE_NUMBER):
            return False
        times = self._known_times(column)
        return bool(len(times) and times[0] > _LEAST_DATE_NUMBER)

    def _steps_evenly(self, column: int) -> bool:
        """A `time` may be how long something took, and a `t` a temperature. Those step unevenly."""
        steps = np.diff(self._known_times(column))
        if not len(steps):
            return False
        return bool(np.isclose(steps, np.median(steps), _STEP_TOLERANCE, 0).mean() >= OVER_HALF)
