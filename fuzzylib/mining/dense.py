"""Counting where most transactions hold most terms, or where every degree is 0 or 1.

Degrees lie in blocks by terms by cells. A cell is one row's degree or, for crisp terms, the bits
of 32 rows. A block stays in the processor's cache while a prefix's degrees, its *caps*, are met
with one extension after another. Only vectors in which some cap is above zero are visited.
"""

from typing import Any, NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core import lanes
from fuzzylib.core.lanes import WIDTH
from fuzzylib.core.membership import ONE

BLOCK = 63 * WIDTH
"""Cells in a block. Each of its vectors has a bit in one signed number. With a power of two,
every column would compete for the same sets of the cache."""
MINIMUM, PRODUCT, BITS = range(3)
"""How cells meet."""


class Caps(NamedTuple):
    """One block's caps for each length of a prefix. Those of length d + 1 add up to `sums[d]`.
    They are in the vectors of `cells[d]` whose bits are set in `live[d]`, and 0 elsewhere."""

    cells: np.ndarray
    live: np.ndarray
    sums: np.ndarray


@kernel
def empty_blocks(rows: int, terms: int, meeting: int) -> np.ndarray:
    """Zeros for so many rows and terms."""
    cells = (rows + 31) // 32 if meeting == BITS else rows
    width = min(BLOCK, (cells + WIDTH - 1) // WIDTH * WIDTH)
    shape = ((cells + width - 1) // width, terms, width)
    return lanes.aligned(shape[0] * terms * width, np.uint32).reshape(shape)


@kernel_step
def set_degree(blocks: np.ndarray, column: int, row: int, degree: int, meeting: int) -> None:
    if meeting == BITS:
        block, cell = divmod(np.uint32(row >> 5), np.uint32(BLOCK))
        blocks[block, column, cell] |= np.uint32(1 << (row & 31))
    else:
        block, cell = divmod(np.uint32(row), np.uint32(BLOCK))
        blocks[block, column, cell] = degree


@kernel
def room_for_caps(blocks: np.ndarray, length: int) -> Caps:
    width = blocks.shape[2]
    cells = lanes.aligned(length * width, np.uint32).reshape(length, width)
    numbers = np.zeros((2, length), np.int64)
    return Caps(cells, numbers[0], numbers[1])


@kernel_step
def next_vector(live: int) -> tuple[int, int]:
    """Where the first live vector starts, and the others."""
    return lanes.lowest_bit(live) * WIDTH, live & (live - 1)


@kernel_step
def _meet(a: Any, b: Any, meeting: int) -> Any:
    if meeting == BITS:
        return lanes.both(a, b)
    return lanes.product(a, b) if meeting == PRODUCT else lanes.minimum(a, b)


@kernel_step
def _add(sums: Any, cells: Any, meeting: int) -> Any:
    return lanes.add(sums, lanes.ones(cells) if meeting == BITS else cells)


@kernel_step
def _total(sums: Any, meeting: int) -> int:
    return lanes.total(sums) * (ONE if meeting == BITS else 1)


@kernel_step
def _narrow(caps: Caps, depth: int, blocks: np.ndarray, column: int, meeting: int) -> None:
    """Make the caps of one more term, whose column starts at the flat position `column`."""
    width, sums, live = blocks.shape[2], lanes.zeros(), 0
    waiting = caps.live[depth - 1] if depth else (1 << width // WIDTH) - 1
    while waiting:
        bit = waiting & -waiting
        place, waiting = next_vector(waiting)
        met = lanes.load(blocks, column + place)
        if depth:
            met = _meet(lanes.load(caps.cells, (depth - 1) * width + place), met, meeting)
        lanes.store(caps.cells, depth * width + place, met)
        sums, live = _add(sums, met, meeting), live | bit * lanes.has_any(met)
    caps.live[depth], caps.sums[depth] = live, _total(sums, meeting)


@kernel_step
def prefix_caps(
    caps: Caps, blocks: np.ndarray, block: int, prefix: np.ndarray, known: int, meeting: int
) -> int:
    """Make a block's caps for a prefix, given those of its first `known` terms. Returns the sum."""
    for depth in range(known, len(prefix)):
        if depth and not caps.live[depth - 1]:
            caps.live[depth] = caps.sums[depth] = 0
        else:
            column = (block * blocks.shape[1] + prefix[depth]) * blocks.shape[2]
            _narrow(caps, depth, blocks, column, meeting)
    return caps.sums[len(prefix) - 1]


@kernel_step
def _add_extensions(
    caps: Caps,
    blocks: np.ndarray,
    block: int,
    extensions: np.ndarray,
    counts: np.ndarray,
    meeting: int,
) -> None:
    """Add one block's share to the `counts` of the whole prefix with each extension.

    They go four at a time, so that each load of the caps serves four.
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
            sum_a = _add(sum_a, _meet(cap, lanes.load(blocks, a + place), meeting), meeting)
            sum_b = _add(sum_b, _meet(cap, lanes.load(blocks, b + place), meeting), meeting)
            sum_c = _add(sum_c, _meet(cap, lanes.load(blocks, c + place), meeting), meeting)
            sum_d = _add(sum_d, _meet(cap, lanes.load(blocks, d + place), meeting), meeting)
        counts[first] += _total(sum_a, meeting)
        counts[first + 1] += _total(sum_b, meeting)
        counts[first + 2] += _total(sum_c, meeting)
        counts[first + 3] += _total(sum_d, meeting)
    for last in range(len(extensions) // 4 * 4, len(extensions)):
        a, sum_a = origin + extensions[last] * width, lanes.zeros()
        waiting = caps.live[-1]
        while waiting:
            place, waiting = next_vector(waiting)
            cap = lanes.load(caps.cells, at + place)
            sum_a = _add(sum_a, _meet(cap, lanes.load(blocks, a + place), meeting), meeting)
        counts[last] += _total(sum_a, meeting)


@kernel
def count_dense(
    blocks: np.ndarray,
    prefixes: np.ndarray,
    shared: np.ndarray,
    offsets: np.ndarray,
    extensions: np.ndarray,
    meeting: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The counts of each prefix, and of each with `extensions[offsets[p]:offsets[p + 1]]`.

    Prefix p has its first `shared[p]` terms in common with the one before, and reuses their caps.
    """
    counts = np.zeros(len(prefixes), np.int64), np.zeros(len(extensions), np.int64)
    given = room_for_caps(blocks, prefixes.shape[1]), blocks, prefixes, shared, offsets, extensions
    # Each way to meet is compiled into loops of its own.
    if meeting == MINIMUM:
        _count(given, counts, np.int64(MINIMUM))
    elif meeting == PRODUCT:
        _count(given, counts, np.int64(PRODUCT))
    else:
        _count(given, counts, np.int64(BITS))
    return counts


@kernel_step
def _count(given: Any, counts: tuple[np.ndarray, np.ndarray], meeting: int) -> None:
    caps, blocks, prefixes, shared, offsets, extensions = given
    of_prefixes, of_itemsets = counts
    for block in range(len(blocks)):
        for p in range(len(prefixes)):
            total = prefix_caps(caps, blocks, block, prefixes[p], shared[p], meeting)
            if total:
                of_prefixes[p] += total
                first, stop = offsets[p], offsets[p + 1]
                own, sums = extensions[first:stop], of_itemsets[first:stop]
                _add_extensions(caps, blocks, block, own, sums, meeting)
