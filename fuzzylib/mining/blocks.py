"""Laying a database's terms out in dense blocks."""

import numpy as np

from fuzzylib.common.compiled import in_parallel, kernel
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.mining.dense import BITS, MINIMUM, PRODUCT, empty_blocks, set_degree

_SORTING_TERMS = 32
_ENTRIES_PER_TASK = 200_000


def meeting_of(database: FuzzyDatabase, terms: np.ndarray, *, product: bool) -> int:
    if not database.partial[terms].any():
        return BITS
    return PRODUCT if product else MINIMUM


def blocks_of(database: FuzzyDatabase, terms: np.ndarray, meeting: int, threads: int) -> np.ndarray:
    """Column i is `terms[i]`. Rows that lack the same terms lie together, so that most prefixes
    are zero throughout most vectors. The terms that are in about half of the rows decide."""
    db, sizes = database, np.diff(database.starts)[terms]
    # First come those that part off a quarter of the rows, then an eighth. If none does, any may.
    eighths = np.minimum(sizes, len(db) - sizes) * 8 // max(len(db), 1)
    deciding = np.argsort(-np.minimum(eighths, 2), kind="stable")[:_SORTING_TERMS]
    deciding = deciding[eighths[deciding] > 0] if eighths.any() else deciding
    places = np.empty(len(db), np.uint32)
    places[np.argsort(_marks(db.rows, db.starts, terms[deciding], len(db)))] = np.arange(len(db))
    blocks = empty_blocks(len(db), len(terms), meeting)

    def fill(columns: np.ndarray) -> None:
        _fill(blocks, columns, terms, db.starts, db.rows, db.degrees, places, meeting)

    tasks = np.array_split(np.arange(len(terms)), 1 + sizes.sum() // _ENTRIES_PER_TASK)
    list(in_parallel(fill, tasks, threads))
    return blocks


@kernel
def _marks(rows: np.ndarray, starts: np.ndarray, terms: np.ndarray, size: int) -> np.ndarray:
    """For each row, one bit for each term, the first term's being the highest."""
    marks = np.zeros(size, np.uint32)
    for rank, term in enumerate(terms):
        for row in rows[starts[term] : starts[term + 1]]:
            marks[row] |= 1 << (_SORTING_TERMS - 1 - rank)
    return marks


@kernel
def _fill(
    blocks: np.ndarray,
    columns: np.ndarray,
    terms: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    degrees: np.ndarray,
    places: np.ndarray,
    meeting: int,
) -> None:
    for column in columns:
        for entry in range(starts[terms[column]], starts[terms[column] + 1]):
            set_degree(blocks, column, places[rows[entry]], degrees[entry], meeting)
