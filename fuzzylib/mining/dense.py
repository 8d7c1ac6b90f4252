"""The dense layout: counting where most transactions hold most terms, or every degree is 0 or 1.

The degrees are one array of shape (blocks, terms, cells). A block is a run of rows, and a cell is
one row's degree or, for crisp terms, the bits of 32 rows. A *vector* is `WIDTH` cells side by side,
which the processor handles at once.

A prefix's degrees are called its *caps*, since no longer itemset can have a higher degree in that
row. A block stays in the processor's cache while the caps are met with one extension after another.
Only *live* vectors are visited: those in which some cap is above zero.
"""

from typing import Any, NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core import lanes
from fuzzylib.core.degrees import ONE
from fuzzylib.core.lanes import WIDTH

BLOCK_CELLS = 63 * WIDTH
"""The cells in one column of a block. It has 63 vectors, so that a signed 64-bit number has a bit
for each. With a power of two, every column would also compete for the same sets of the cache."""
_ROW_BITS = 5
ROWS_PER_CRISP_CELL = 1 << _ROW_BITS
MINIMUM, PRODUCT, BITS = range(3)
"""The t-norms by which cells are met. BITS is the bitwise and, which serves for crisp terms."""


class Caps(NamedTuple):
    """One block's caps for a prefix and for each of its beginnings.

    Index d belongs to the prefix's first d + 1 terms. `cells[d]` holds their caps, and `sums[d]` is
    the sum of those. `live[d]` has a bit set for each live vector. The other vectors of `cells[d]`
    count as 0, whatever they hold.
    """

    cells: np.ndarray
    live: np.ndarray
    sums: np.ndarray


@kernel
def empty_blocks(rows: int, terms: int, t_norm: int) -> np.ndarray:
    """Blocks of zeros that are large enough for these numbers of rows and terms."""
    cells = (rows + (ROWS_PER_CRISP_CELL - 1)) // ROWS_PER_CRISP_CELL if t_norm == BITS else rows
    width = min(BLOCK_CELLS, (cells + WIDTH - 1) // WIDTH * WIDTH)
    shape = ((cells + width - 1) // width, terms, width)
    return lanes.aligned(shape[0] * terms * width, np.uint32).reshape(shape)


@kernel_step
def set_degree(blocks: np.ndarray, column: int, row: int, degree: int, t_norm: int) -> None:
    if t_norm == BITS:
        block, cell = divmod(np.uint32(row >> _ROW_BITS), np.uint32(BLOCK_CELLS))
        blocks[block, column, cell] |= np.uint32(1 << (row & (ROWS_PER_CRISP_CELL - 1)))
    else:
        block, cell = divmod(np.uint32(row), np.uint32(BLOCK_CELLS))
        blocks[block, column, cell] = degree


@kernel
def room_for_caps(blocks: np.ndarray, length: int) -> Caps:
    width = blocks.shape[2]
    cells = lanes.aligned(length * width, np.uint32).reshape(length, width)
    numbers = np.zeros((2, length), np.int64)
    return Caps(cells, numbers[0], numbers[1])


@kernel_step
def next_vector(live: int) -> tuple[int, int]:
    """The first cell of the first live vector, and `live` without that vector."""
    return lanes.lowest_bit(live) * WIDTH, live & (live - 1)


@kernel_step
def _meet(a: Any, b: Any, t_norm: int) -> Any:
    if t_norm == BITS:
        return lanes.both(a, b)
    return lanes.product(a, b) if t_norm == PRODUCT else lanes.minimum(a, b)


@kernel_step
def _add(sums: Any, cells: Any, t_norm: int) -> Any:
    return lanes.add(sums, lanes.ones(cells) if t_norm == BITS else cells)


@kernel_step
def _total(sums: Any, t_norm: int) -> int:
    return lanes.total(sums) * (ONE if t_norm == BITS else 1)


@kernel_step
def _narrow(caps: Caps, depth: int, blocks: np.ndarray, column: int, t_norm: int) -> None:
    """Meet the caps at `depth - 1` with one more term, to make the caps at `depth`.

    The term's column starts at `blocks.flat[column]`.
    """
    width, sums, live = blocks.shape[2], lanes.zeros(), 0
    waiting = caps.live[depth - 1] if depth else (1 << width // WIDTH) - 1
    while waiting:
        bit = waiting & -waiting
        place, waiting = next_vector(waiting)
        met = lanes.load(blocks, column + place)
        if depth:
            met = _meet(lanes.load(caps.cells, (depth - 1) * width + place), met, t_norm)
        lanes.store(caps.cells, depth * width + place, met)
        # Multiplying by the flag spares this innermost loop a branch.
        sums, live = _add(sums, met, t_norm), live | bit * lanes.has_any(met)
    caps.live[depth], caps.sums[depth] = live, _total(sums, t_norm)


@kernel_step
def prefix_caps(
    caps: Caps, blocks: np.ndarray, block: int, prefix: np.ndarray, known: int, t_norm: int
) -> int:
    """Make a block's caps for a prefix, given those of its first `known` terms. Returns the sum."""
    for depth in range(known, len(prefix)):
        if depth and not caps.live[depth - 1]:
            caps.live[depth] = caps.sums[depth] = 0
        else:
            column = (block * blocks.shape[1] + prefix[depth]) * blocks.shape[2]
            _narrow(caps, depth, blocks, column, t_norm)
    return caps.sums[len(prefix) - 1]


@kernel_step
def _add_extensions(
    caps: Caps,
    blocks: np.ndarray,
    block: int,
    extensions: np.ndarray,
    counts: np.ndarray,
    t_norm: int,
) -> None:
    """Add one block's share to `counts`, which are of the prefix with each of the extensions.

    The extensions are taken four at a time, so that each vector of caps is loaded once for four.
    """
    width = blocks.shape[2]
    origin, at = block * blocks.shape[1] * width, (len(caps.live) - 1) * width
    for first in range(0, len(extensions) - 3, 4):
        a, b = origin + extensions[first] * width, origin + extensions[first + 1] * width
        c, d = origin + extensions[first + 2] * width, origin + extensions[first + 3] * width
        sum_a = sum_b = sum_c = sum_d = lanes.zeros()
        waiting = caps.live[-1]
        while waiting:
            place, waiting = next_vector(waiting)
            cap = lanes.load(caps.cells, at + place)
            sum_a = _add(sum_a, _meet(cap, lanes.load(blocks, a + place), t_norm), t_norm)
            sum_b = _add(sum_b, _meet(cap, lanes.load(blocks, b + place), t_norm), t_norm)
            sum_c = _add(sum_c, _meet(cap, lanes.load(blocks, c + place), t_norm), t_norm)
            sum_d = _add(sum_d, _meet(cap, lanes.load(blocks, d + place), t_norm), t_norm)
        counts[first] += _total(sum_a, t_norm)
        counts[first + 1] += _total(sum_b, t_norm)
        counts[first + 2] += _total(sum_c, t_norm)
        counts[first + 3] += _total(sum_d, t_norm)
    for last in range(len(extensions) // 4 * 4, len(extensions)):
        a, sum_a = origin + extensions[last] * width, lanes.zeros()
        waiting = caps.live[-1]
        while waiting:
            place, waiting = next_vector(waiting)
            cap = lanes.load(caps.cells, at + place)
            sum_a = _add(sum_a, _meet(cap, lanes.load(blocks, a + place), t_norm), t_norm)
        counts[last] += _total(sum_a, t_norm)


@kernel
def count_dense(
    blocks: np.ndarray,
    prefixes: np.ndarray,
    shared: np.ndarray,
    offsets: np.ndarray,
    extensions: np.ndarray,
    t_norm: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The counts of each prefix, and of each with `extensions[offsets[p]:offsets[p + 1]]`.

    Prefix p has its first `shared[p]` terms in common with the one before, and reuses their caps.
    """
    counts = np.zeros(len(prefixes), np.int64), np.zeros(len(extensions), np.int64)
    given = room_for_caps(blocks, prefixes.shape[1]), blocks, prefixes, shared, offsets, extensions
    # Passing the t-norm as a constant makes the compiler write separate loops for each.
    if t_norm == MINIMUM:
        _count(given, counts, np.int64(MINIMUM))
    elif t_norm == PRODUCT:
        _count(given, counts, np.int64(PRODUCT))
    else:
        _count(given, counts, np.int64(BITS))
    return counts


@kernel_step
def _count(given: Any, counts: tuple[np.ndarray, np.ndarray], t_norm: int) -> None:
    caps, blocks, prefixes, shared, offsets, extensions = given
    of_prefixes, of_itemsets = counts
    for block in range(len(blocks)):
        for p in range(len(prefixes)):
            total = prefix_caps(caps, blocks, block, prefixes[p], shared[p], t_norm)
            if total:
                of_prefixes[p] += total
                first, stop = offsets[p], offsets[p + 1]
                terms, sums = extensions[first:stop], of_itemsets[first:stop]
                _add_extensions(caps, blocks, block, terms, sums, t_norm)
