"""`Dependence`: what is known of how the rows of a file hang together.

Ten visits of one customer, or ten days in a row, are worth less than ten unrelated rows.
`design_effects` turns this record into a correction for tests, and `splits` keeps such rows
together.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from fuzzylib.core.row_groups import with_lone_rows


class Subjects(NamedTuple):
    """Whose rows these are, by the `column` of that name.

    `codes` numbers each row's subject from 0, in the order of the subjects' names. It is -1 where
    the cell is blank, and such a row stands alone.
    """

    column: str
    codes: np.ndarray

    def numbers(self) -> np.ndarray:
        """The codes, with a number of its own for each row that stands alone."""
        return with_lone_rows(self.codes)


class Timeline(NamedTuple):
    """When each row was made, by the `column` of that name.

    Only the order of the `moments` matters. They are floats, and NaN where the cell is blank.
    """

    column: str
    moments: np.ndarray


class Repeats(NamedTuple):
    """Rows that were found to be copies of one record, in some or all of their columns.

    Copies have the same number in `codes`. That matters to a link between two of the `items`.
    """

    items: list[str]
    codes: np.ndarray


@dataclass(frozen=True)
class Dependence:
    """Attributes
    ----------
    series : where several series share the time, as the days of five shops do, a number for each
        row's series.
    calendar : the items that are parts of a date, such as `month of Date`, and with subjects the
        time itself. What is said of one is said of the time, so its tests make no allowance for it.
    """

    subjects: Subjects | None = None
    time: Timeline | None = None
    repeats: list[Repeats] = field(default_factory=list)
    series: np.ndarray | None = None
    calendar: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.subjects or self.time or self.repeats)

    def select(self, chosen: np.ndarray) -> Self:
        """For the rows at a mask or an array of positions."""
        return replace(
            self,
            subjects=self.subjects and self.subjects._replace(codes=self.subjects.codes[chosen]),
            time=self.time and self.time._replace(moments=self.time.moments[chosen]),
            repeats=[found._replace(codes=found.codes[chosen]) for found in self.repeats],
            series=None if self.series is None else self.series[chosen],
        )
