"""Columns of 0 and 1 that spell out one category, as north, south and west do for a region.

No row has a 1 in two of them. Two such columns alone are left to the findings, since they may be
two colas that nobody buys together.
"""

import numpy as np

from fuzzylib.profiling.cells import Cells
from fuzzylib.profiling.chance import is_beyond_chance
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import names

_KIND = "exclude each other"
_FEWEST_COLUMNS = 3


def note_dummies(cells: Cells, notes: Notes) -> None:
    """A set grows from its commonest column, by each that shares no row with those so far."""
    ones = {item: rows for item in cells.numeric if len(rows := _rows_with_one(cells, item))}
    free = sorted(notes.in_play(ones), key=lambda item: -len(ones[item]))
    tried = len(free) ** 2
    while len(free) >= _FEWEST_COLUMNS:
        members, is_taken = [first := free.pop(0)], np.zeros(len(cells.data), bool)
        is_taken[ones[first]], evidence = True, 0.0
        for item in free:
            if not is_taken[ones[item]].any():
                # Each of its rows would miss the others by chance with the share that is not taken.
                evidence -= len(ones[item]) * np.log1p(-is_taken.mean())
                is_taken[ones[item]] = True
                members.append(item)
        if len(members) >= _FEWEST_COLUMNS and is_beyond_chance(evidence / len(members), tried):
            free = [item for item in free if item not in members]
            for item in members:
                notes.link(item, members)
            sentence = f"No row has a 1 in more than one of {names(cells.data, members)}."
            notes.facts.append(Fact(_KIND, members, sentence))


def _rows_with_one(cells: Cells, item: int) -> np.ndarray:
    """There are none if the column holds anything but 0 and 1."""
    values, rows = cells.data.values_of(item), cells.data.rows_of(item)
    first_one = values.searchsorted(0, "right")
    is_flag = values[0] == 0 and values[first_one:].size and values[first_one] == values[-1] == 1
    return rows[first_one:] if is_flag else rows[:0]
