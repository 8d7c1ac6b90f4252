"""Filling the blocks of the dense layout, which dense.py describes, from a database."""

import numpy as np

from fuzzylib.common.compiled import in_parallel, kernel
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.mining.dense import BITS, MINIMUM, PRODUCT, empty_blocks, set_degree

_SORTING_TERMS = 32
"""The rows are sorted by at most this many terms, one for each bit of the sort key."""
_ENTRIES_PER_TASK = 200_000


def t_norm_of(database: FuzzyDatabase, terms: np.ndarray, *, product: bool) -> int:
    """How the degrees of these terms are met. For crisp terms, every t-norm is a bitwise and."""
    if not database.partial[terms].any():
        return BITS
    return PRODUCT if product else MINIMUM


def blocks_of(database: FuzzyDatabase, terms: np.ndarray, t_norm: int, threads: int) -> np.ndarray:
    """The blocks in which column i holds the degrees of `terms[i]`.

    The rows are sorted so that those which lack the same terms lie together. Most prefixes are then
    zero throughout most vectors, and those vectors can be skipped.
    """
    db, sizes = database, np.diff(database.starts)[terms]
    # A term sorts well if it splits the rows evenly. Terms whose smaller side has two eighths of
    # the rows come first, then those with one eighth. The rest are used only if there are no such.
    eighths = np.minimum(sizes, len(db) - sizes) * 8 // max(len(db), 1)
    deciding = np.argsort(-np.minimum(eighths, 2), kind="stable")[:_SORTING_TERMS]
    deciding = deciding[eighths[deciding] > 0] if eighths.any() else deciding
    places = np.empty(len(db), np.uint32)
    order = np.argsort(_sort_keys(db.rows, db.starts, terms[deciding], len(db)))
    places[order] = np.arange(len(db))
    blocks = empty_blocks(len(db), len(terms), t_norm)

    def fill(columns: np.ndarray) -> None:
        _fill(blocks, columns, terms, db.starts, db.rows, db.degrees, places, t_norm)

    tasks = np.array_split(np.arange(len(terms)), 1 + sizes.sum() // _ENTRIES_PER_TASK)
    list(in_parallel(fill, tasks, threads))
    return blocks


@kernel
def _sort_keys(rows: np.ndarray, starts: np.ndarray, terms: np.ndarray, size: int) -> np.ndarray:
    """For each row, a bit for each of the terms that it holds. The first term's bit is highest."""
    sort_keys = np.zeros(size, np.uint32)
    for rank, term in enumerate(terms):
        for row in rows[starts[term] : starts[term + 1]]:
            sort_keys[row] |= 1 << (_SORTING_TERMS - 1 - rank)
    return sort_keys


@kernel
def _fill(
    blocks: np.ndarray,
    columns: np.ndarray,
    terms: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    degrees: np.ndarray,
    places: np.ndarray,
    t_norm: int,
) -> None:
    for column in columns:
        for entry in range(starts[terms[column]], starts[terms[column] + 1]):
            set_degree(blocks, column, places[rows[entry]], degrees[entry], t_norm)
