"""Which transaction each row belongs to."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.core.ids import Ids
from fuzzylib.reading.sheet import Sheet, matches
from fuzzylib.reading.spelling import Coded, encode
from fuzzylib.settings.source import Source

KEY_JOINT = " / "


class Key(NamedTuple):
    """Each row's index into `ids`, or -1, and the columns that say so."""

    rows: np.ndarray
    ids: Ids
    columns: list[int]
    merged: int = 0


def key_names(sheet: Sheet, source: Source) -> list[str]:
    return source.transaction or (["transaction"] if sheet.has("transaction") else [*sheet.index])


def transaction_key(sheet: Sheet, source: Source) -> Key:
    """From the key's columns. Without any, the rows of data are numbered."""
    columns = [sheet.find(name, "transaction") for name in key_names(sheet, source)]
    if not columns:
        numbering = np.arange(len(sheet)) if sheet.numbering is None else sheet.numbering
        firsts = np.diff(numbering, prepend=-1) > 0
        ids = Ids.of_numbers(numbering[firsts] + 1)
        return Key(np.cumsum(firsts, dtype=np.int32) - 1, ids, [])
    key = identifiers(sheet, columns[0])
    for column in columns[1:]:
        key = joined(key, identifiers(sheet, column))
    return Key(key.codes, Ids(key.names), columns, key.merged)


def identifiers(sheet: Sheet, column: int, gaps: list[str] | None = None) -> Coded:
    """A column of codes. One that has lost its last digits would merge what is distinct."""
    cells = sheet.columns[column]
    coded = encode(cells, gaps)
    lost = np.append(matches(coded.names, r"^\d[.,]\d+[eE]\+(0[7-9]|[1-9]\d)$"), False)
    if lost.any():
        rounded = lost[coded.codes]
    elif pa.types.is_floating(cells.type):
        rounded = np.abs(cells.to_numpy(zero_copy_only=False)) >= 2.0**53
    else:
        return coded
    if rounded.any():
        problem = (
            f"'{coded.names[coded.codes[rounded.argmax()]]}' is a code that was saved as a "
            "number, and has lost its last digits. Export the column as text."
        )
        raise sheet.fault(rounded.argmax(), column, problem)
    return coded


def joined(key: Coded, part: Coded) -> Coded:
    """A key with one more column. It is blank if either part is."""
    complete = (key.codes >= 0) & (part.codes >= 0)
    pairs = key.codes[complete].astype(np.int64) * len(part.names) + part.codes[complete]
    distinct, inverse = np.unique(pairs, return_inverse=True)
    codes = np.full(len(complete), -1, np.int32)
    codes[complete] = inverse
    first, second = np.divmod(distinct, max(len(part.names), 1))
    joint = pa.scalar(KEY_JOINT, pa.large_string())
    names = pc.binary_join_element_wise(key.names.take(first), part.names.take(second), joint)
    return Coded(codes, names, key.merged + part.merged)
