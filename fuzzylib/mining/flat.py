"""FP-growth's conditional pattern bases in the dense layout, which is called laying them *flat*.

With continuous degrees, paths are long and hardly any two share a node. A tree would save nothing
there, while dense blocks can be counted with vector instructions. Long crisp paths are laid flat
too, because they can be counted as bits.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.lanes import WIDTH
from fuzzylib.mining.dense import (
    count_dense,
    empty_blocks,
    next_vector,
    prefix_caps,
    room_for_caps,
    set_degree,
)
from fuzzylib.mining.sparse import Entries


class FlatBase(NamedTuple):
    """A conditional pattern base as dense blocks.

    The suffix's degree in a row is the t-norm of the columns that are listed in `suffix`.
    """

    blocks: np.ndarray
    suffix: np.ndarray


@kernel
def lay_flat(
    entries: Entries, paths: np.ndarray, transactions: int, terms: int, t_norm: int
) -> FlatBase:
    """A base with a row for each transaction on the paths. A last column holds the paths' caps."""
    blocks, row = empty_blocks(transactions, terms + 1, t_norm), 0
    for path in paths:
        for _ in range(path["weight"]):
            set_degree(blocks, terms, row, path["cap"], t_norm)
            for entry in range(path["first"], path["stop"]):
                set_degree(blocks, entries.terms[entry], row, entries.degrees[entry], t_norm)
            row += 1
    return FlatBase(blocks, np.full(1, terms, np.int32))


@kernel
def conditioned(base: FlatBase, column: int) -> FlatBase:
    """The base of the suffix with one more column. It shares its blocks with `base`."""
    suffix = np.empty(len(base.suffix) + 1, np.int32)
    for place, earlier in enumerate(base.suffix):
        suffix[place] = earlier
    suffix[-1] = column
    return FlatBase(base.blocks, suffix)


@kernel
def count_pairs(
    base: FlatBase, header: np.ndarray, leading: int, t_norm: int
) -> tuple[np.ndarray, np.ndarray]:
    """Count the suffix together with pairs of the columns in `header`.

    A pair is one of the first `leading` columns and any column after it. Returns `offsets` and
    `counts`, where the pairs that start with `header[t]` have `counts[offsets[t]:offsets[t + 1]]`.
    """
    length, offsets = len(base.suffix), np.zeros(leading + 1, np.int64)
    prefixes, shared = np.empty((leading, length + 1), np.int32), np.full(leading, length)
    extensions = np.empty(leading * (2 * len(header) - leading - 1) // 2, np.int32)
    shared[0] = at = 0
    for t in range(leading):
        for place, column in enumerate(base.suffix):
            prefixes[t, place] = column
        for column in header[t + 1 :]:
            extensions[at], at = column, at + 1
        prefixes[t, length], offsets[t + 1] = header[t], at
    return offsets, count_dense(base.blocks, prefixes, shared, offsets, extensions, t_norm)[1]


@kernel
def compact(base: FlatBase, header: np.ndarray, t_norm: int) -> FlatBase:
    """A copy of the base without the rows that lack its suffix, or the base itself if few do.

    The copy is made if such rows fill at least half of the live vectors. It keeps only the columns
    in `header`, and `header` is renumbered in place to match.
    """
    (count, columns, width), cells = base.blocks.shape, base.blocks.reshape(-1)
    caps, size, visited = room_for_caps(base.blocks, len(base.suffix)), 0, 0
    origins, degrees = np.empty(count * width + 1, np.int64), np.empty(count * width + 1, np.uint32)
    for block in range(count):
        prefix_caps(caps, base.blocks, block, base.suffix, np.int64(0), t_norm)
        waiting = caps.live[-1]
        while waiting:
            place, waiting = next_vector(waiting)
            for at in range(place, place + WIDTH):
                origins[size], degrees[size] = block * columns * width + at, caps.cells[-1, at]
                size += degrees[size] > 0  # This keeps the row without a branch.
            visited += WIDTH
    if 2 * size > visited:
        return base
    smaller = empty_blocks(size, len(header) + 1, t_norm)
    for row in range(size):
        set_degree(smaller, len(header), row, degrees[row], t_norm)
        for term, column in enumerate(header):
            set_degree(smaller, term, row, cells[origins[row] + column * width], t_norm)
    for term in range(len(header)):
        header[term] = term
    return FlatBase(smaller, np.full(1, len(header), np.int32))
