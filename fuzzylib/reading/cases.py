"""`Cases`: a sheet seen as transactions, with one subject and one time for each."""

from dataclasses import dataclass

import numpy as np

from fuzzylib.reading.grouping import Key
from fuzzylib.reading.numbers import MISSING
from fuzzylib.reading.sheet import Sheet
from fuzzylib.reading.spelling import Coded, encode
from fuzzylib.settings.source import Source

_NOBODY = ("guest", "anonymous", "unknown", "walk-in", "not applicable")
"""These stand for nobody, or for a different person each time."""


@dataclass(frozen=True)
class Cases:
    """In a table each row is a case. Elsewhere a case is a basket, whose rows share a `key`."""

    sheet: Sheet
    key: Key
    source: Source

    @property
    def are_rows(self) -> bool:
        return self.source.layout == "table"

    def __len__(self) -> int:
        return len(self.sheet) if self.are_rows else len(self.key.ids)

    def names_in(self, column: int) -> Coded:
        """Whom each row of the sheet names."""
        gaps = [*MISSING, *_NOBODY, *(self.source.missing or ())]
        return encode(self.sheet.columns[column], gaps)

    def least(self, codes: np.ndarray) -> np.ndarray:
        """Each case's least code among its rows' codes, or -1 if they are all blank."""
        if self.are_rows:
            return codes
        # Without its sign, -1 is the greatest number. Rows without a key go to a spare place.
        least = np.full(len(self) + 1, -1, np.int32)
        np.minimum.at(least.view(np.uint32), self.key.rows, codes.view(np.uint32))
        return least[:-1]

    def shared(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The code that each case's rows share or else -1, and which cases have several codes."""
        if self.are_rows:
            return codes, np.zeros(len(self), bool)
        least, greatest = self.least(codes), np.full(len(self) + 1, -1, np.int32)
        np.maximum.at(greatest, self.key.rows, codes)
        in_conflict = least != greatest[:-1]
        return np.where(in_conflict, -1, least), in_conflict
