"""Conditional pattern bases laid flat, for paths that are long and share little.

Continuous degrees make such paths. A tree would save nothing there, and dense blocks let the
vector kernel do the counting. So it is for long crisp paths, which it counts as bits.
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
    """Dense blocks of degrees, and the columns whose meeting is the degree of the suffix."""

    blocks: np.ndarray
    suffix: np.ndarray


@kernel
def lay_flat(
    entries: Entries, paths: np.ndarray, transactions: int, terms: int, meeting: int
) -> FlatBase:
    """The paths' caps become a last column."""
    blocks, row = empty_blocks(transactions, terms + 1, meeting), 0
    for path in paths:
        for _ in range(path["weight"]):
            set_degree(blocks, terms, row, path["cap"], meeting)
            for entry in range(path["first"], path["stop"]):
                set_degree(blocks, entries.terms[entry], row, entries.degrees[entry], meeting)
            row += 1
    return FlatBase(blocks, np.full(1, terms, np.int32))


@kernel
def conditioned(base: FlatBase, column: int) -> FlatBase:
    suffix = np.empty(len(base.suffix) + 1, np.int32)
    for place, own in enumerate(base.suffix):
        suffix[place] = own
    suffix[-1] = column
    return FlatBase(base.blocks, suffix)


@kernel
def count_pairs(
    base: FlatBase, header: np.ndarray, leading: int, meeting: int
) -> tuple[np.ndarray, np.ndarray]:
    """The suffix with each of the `leading` first columns of the header and each column after it.

    Those of `header[t]` have the counts `offsets[t]:offsets[t + 1]`.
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
    return offsets, count_dense(base.blocks, prefixes, shared, offsets, extensions, meeting)[1]


@kernel
def compact(base: FlatBase, header: np.ndarray, meeting: int) -> FlatBase:
    """The base without the rows that lack its suffix, if they fill most of the vectors that would
    be visited. Then its columns become those of `header`, which is renumbered to match."""
    (count, columns, width), cells = base.blocks.shape, base.blocks.reshape(-1)
    caps, size, visited = room_for_caps(base.blocks, len(base.suffix)), 0, 0
    origins, degrees = np.empty(count * width + 1, np.int64), np.empty(count * width + 1, np.uint32)
    for block in range(count):
        prefix_caps(caps, base.blocks, block, base.suffix, np.int64(0), meeting)
        waiting = caps.live[-1]
        while waiting:
            place, waiting = next_vector(waiting)
            for at in range(place, place + WIDTH):
                origins[size], degrees[size] = block * columns * width + at, caps.cells[-1, at]
                size += degrees[size] > 0
            visited += WIDTH
    if 2 * size > visited:
        return base
    smaller = empty_blocks(size, len(header) + 1, meeting)
    for row in range(size):
        set_degree(smaller, len(header), row, degrees[row], meeting)
        for term, column in enumerate(header):
            set_degree(smaller, term, row, cells[origins[row] + column * width], meeting)
    for term in range(len(header)):
        header[term] = term
    return FlatBase(smaller, np.full(1, len(header), np.int32))
