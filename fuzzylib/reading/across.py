"""Reading baskets whose items run across the cells of a row: ragged, padded or FIMI."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.reading.header import SAMPLE, TextRows
from fuzzylib.reading.sheet import Sheet, as_text, list_column, mask, whole
from fuzzylib.reading.splitting import lengths_of


class Across(NamedTuple):
    """Where the items begin, and what stands before and after them."""

    start: int
    """The first row of data."""
    names: list[str]
    """Of the columns before the items, and then of the items."""
    padding: str


def across_sheet(
    cells: pa.Array, across: Across, origin: str, locate: Callable[[int], str]
) -> Sheet:
    """From the rows of data, each a list of cells, to a sheet whose last column lists the items."""
    flat, lengths, leading = cells.flatten(), lengths_of(cells), len(across.names) - 1
    firsts = np.cumsum(lengths) - lengths
    columns = [flat.take(pa.array(firsts + at, mask=lengths <= at)) for at in range(leading)]
    is_item = ~mask(pc.is_in(pc.ascii_lower(flat), pa.array(["", across.padding])))
    for at in range(leading):
        is_item[firsts[lengths > at] + at] = False
    counts = np.diff(np.append(0, np.cumsum(is_item))[np.append(firsts, len(flat))])
    items = list_column(counts, flat.filter(is_item))
    # A row without any cell is not an empty basket but an empty row.
    items = items.take(pa.array(np.arange(len(items)), mask=counts == 0))
    return Sheet(origin, across.names, [*columns, items], locate, layout="lists")


def rows_of(columns: Sequence[pa.Array]) -> pa.Array:
    """Columns as one list of cells for each row."""
    flat = pc.utf8_trim_whitespace(pa.concat_arrays([whole(as_text(c)) for c in columns]))
    order = np.arange(len(flat)).reshape(len(columns), -1).T.ravel()
    return list_column(np.full(len(columns[0]), len(columns)), flat.take(order))


def first_rows(sheet: Sheet) -> TextRows:
    """The names of the columns, and then a sample of the rows as text."""
    return [sheet.names, *rows_of([column[:SAMPLE] for column in sheet.columns]).to_pylist()]
