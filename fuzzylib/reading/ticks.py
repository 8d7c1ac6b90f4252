"""The words with which a matrix says whether an item was bought."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.reading.grouping import key_names
from fuzzylib.reading.numbers import MISSING, Parsed
from fuzzylib.reading.sheet import Sheet, distinct_cells, is_list, lowered
from fuzzylib.settings.source import Source

_YES = ["1", "true", "t", "yes", "y", "x", "✓", "✔", "ja", "oui", "sí", "si", "sim", "wahr", "vrai"]
_NO = ["0", "false", "f", "no", "n", "nein", "non", "não", "falsch", "faux"]
_SAMPLE = 2000


def with_ticks(sheet: Sheet, column: int, parsed: Parsed) -> Parsed:
    """A column's numbers, and its yes and no as 1 and 0."""
    if not parsed.unreadable.any():
        return parsed
    codes, cells = distinct_cells(sheet.columns[column])
    ticks = pc.index_in(lowered(cells), pa.array([*_NO, *_YES])).fill_null(-1).to_numpy()[codes]
    is_tick = parsed.unreadable & (ticks >= 0)
    values = np.where(is_tick, ticks >= len(_NO), parsed.values)
    return parsed._replace(values=values, unreadable=parsed.unreadable & ~is_tick)


def is_tick_matrix(sheet: Sheet, source: Source) -> bool:
    """Whether there are several columns besides the key, and their first rows hold only ticks."""
    others = {"", *map(fold, [*key_names(sheet, source), *source.named_columns(), *source.ignore])}
    pairs = zip(sheet.names, sheet.columns, strict=True)
    columns = [column for name, column in pairs if fold(name) not in others]
    allowed = {*_YES, *_NO, *MISSING, "1.0", "0.0"}
    return len(columns) > 1 and all(not is_list(c) and _sampled(c) <= allowed for c in columns)


def writes_zeros(sheet: Sheet) -> bool:
    return any(_sampled(column) & {*_NO, "0.0"} for column in sheet.columns)


def _sampled(column: pa.Array) -> set[str]:
    return set(lowered(distinct_cells(column[:_SAMPLE])[1]).to_pylist())
