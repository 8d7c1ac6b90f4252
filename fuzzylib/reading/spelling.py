"""Columns of names, with spellings that differ in case or outer spaces taken as one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.reading.sheet import as_text, counted, distinct_cells


class Coded(NamedTuple):
    """Each cell as an index into `names`, or -1 if blank. `merged` counts the other spellings."""

    codes: np.ndarray
    names: pa.Array
    merged: int


def encode(column: pa.Array, gaps: Sequence[str] | None = None) -> Coded:
    """Names come in alphabetical order, each in its commonest spelling. `gaps` count as blank."""
    raw, cells = distinct_cells(column)
    cells = pc.utf8_trim_whitespace(as_text(cells))
    if gaps:
        is_gap = pc.is_in(pc.utf8_lower(cells), pa.array([gap.strip().lower() for gap in gaps]))
        cells = pc.if_else(is_gap, "", cells)
    spelling_of_raw, spellings = distinct_cells(cells)
    uses = np.bincount(spelling_of_raw, counted(raw, len(spelling_of_raw)))

    if pc.all(pc.string_is_ascii(spellings)).as_py():
        folded = pc.ascii_lower(spellings)
    else:
        folded = pa.array(map(fold, spellings.to_pylist()), pa.large_string())
    table = pa.table({"folded": folded, "rarity": -uses, "spelling": spellings})
    order = pc.sort_indices(table, [(key, "ascending") for key in table.column_names]).to_numpy()
    folded = folded.take(order)
    is_first = np.append(True, pc.not_equal(folded[1:], folded[:-1]))
    blank = 1 if folded[0].as_py() == "" else 0
    name_of_spelling = np.empty(len(order), np.int32)
    name_of_spelling[order] = np.cumsum(is_first) - 1 - blank
    names = spellings.take(order[is_first][blank:])
    name_of_raw = name_of_spelling[spelling_of_raw]
    return Coded(name_of_raw[raw], names, int((name_of_raw >= 0).sum()) - len(names))
