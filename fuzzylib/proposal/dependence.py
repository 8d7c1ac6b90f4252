"""The keys `subject` and `time` as `init` writes them, so that they read what was guessed."""

from typing import Any

import numpy as np

from fuzzylib.core.dependence import Dependence
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.dependence import BETWEEN_COLUMNS
from fuzzylib.reading.sheet import Sheet
from fuzzylib.reading.time_order import cell_times, different_cells
from fuzzylib.settings.source import Source


def dependence_keys(sheet: Sheet, source: Source, found: Dependence) -> dict[str, Any]:
    """A time with a cell that cannot be read is left to the guess, which takes that as a blank."""
    keys: dict[str, Any] = {}
    if found.subjects and found.subjects.column and source.subject is None:
        keys["subject"] = found.subjects.column
    if found.time and source.time is None:
        name = found.time.column
        names = [name] if sheet.has(name) else name.split(BETWEEN_COLUMNS)
        for day_first in (None, True, False) if source.day_first is None else [source.day_first]:
            stated = source.model_copy(update={"day_first": day_first})
            if all(_reads_as_guessed(sheet, column, source, stated) for column in names):
                return keys | {"time": names, "day_first": day_first}
    return keys


def _reads_as_guessed(sheet: Sheet, name: str, source: Source, stated: Source) -> bool:
    try:
        _, cells = different_cells(sheet, sheet.find(name, "time"))
        times = cell_times(cells, stated, strict=True)
    except FuzzyRulesError:
        return False
    return np.array_equal(times, cell_times(cells, source, strict=False), equal_nan=True)
