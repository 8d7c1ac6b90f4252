"""Counting where most transactions hold most terms.

Degrees lie in blocks by terms by rows. A block stays in the processor's cache while a prefix's
degrees, its *caps*, are met with one extension after another.
"""

from typing import Any

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core import lanes
from fuzzylib.core.lanes import WIDTH

BLOCK = 528
"""Rows in a block. A lane adds up BLOCK / WIDTH degrees, which must fit in 32 bits. With a power
of two, every column would compete for the same sets of the cache."""


@kernel
def empty_blocks(rows: int, terms: int) -> np.ndarray:
    """Zeros for so many rows and terms."""
    width = min(BLOCK, (rows + WIDTH - 1) // WIDTH * WIDTH)
    shape = ((rows + width - 1) // width, terms, width)
    return lanes.aligned(shape[0] * terms * width, np.uint32).reshape(shape)


@kernel
def mark_presence(rows: np.ndarray, starts: np.ndarray, terms: np.ndarray, size: int) -> np.ndarray:
    """For each row, one bit for each of up to 16 terms, the first term's being the highest."""
    marks = np.zeros(size, np.uint16)
    for rank in range(min(len(terms), 16)):
        for entry in range(starts[terms[rank]], starts[terms[rank] + 1]):
            marks[rows[entry]] |= 1 << (15 - rank)
    return marks


@kernel
def fill_column(
    blocks: np.ndarray, column: int, rows: np.ndarray, degrees: np.ndarray, places: np.ndarray
) -> None:
    for entry in range(len(rows)):
        place = places[rows[entry]]
        blocks[place // BLOCK, column, place % BLOCK] = degrees[entry]


@kernel_step
def _meet(a: Any, b: Any, product: bool) -> Any:
    return lanes.product(a, b) if product else lanes.minimum(a, b)


@kernel_step
def narrow_caps(
    caps: np.ndarray,
    old: int,
    narrowed: np.ndarray,
    new: int,
    blocks: np.ndarray,
    column: int,
    product: bool,
) -> int:
    """Meet `caps[old:]` with a block's column, put that in `narrowed[new:]`, and return its sum.

    Positions are flat. An `old` of -1 stands for the empty prefix, which caps nothing.
    """
    sums = lanes.zeros()
    for row in range(0, blocks.shape[2], WIDTH):
        met = lanes.load(blocks, column + row)
        if old >= 0:
            met = _meet(lanes.load(caps, old + row), met, product)
        lanes.store(narrowed, new + row, met)
        sums = lanes.add(sums, met)
    return lanes.total(sums)


@kernel_step
def add_extensions(
    caps: np.ndarray,
    at: int,
    blocks: np.ndarray,
    block: int,
    extensions: np.ndarray,
    first: int,
    stop: int,
    counts: np.ndarray,
    product: bool,
) -> None:
    """Add one block's share to `counts[first:stop]`, for the caps at `at` and each extension."""
    width = blocks.shape[2]
    origin = block * blocks.shape[1] * width
    while stop - first >= 4:  # Four at a time, so that each load of the caps serves four.
        a, b = origin + extensions[first] * width, origin + extensions[first + 1] * width
        c, d = origin + extensions[first + 2] * width, origin + extensions[first + 3] * width
        sum_a = sum_b = sum_c = sum_d = lanes.zeros()
        for row in range(0, width, WIDTH):
            cap = lanes.load(caps, at + row)
            sum_a = lanes.add(sum_a, _meet(cap, lanes.load(blocks, a + row), product))
            sum_b = lanes.add(sum_b, _meet(cap, lanes.load(blocks, b + row), product))
            sum_c = lanes.add(sum_c, _meet(cap, lanes.load(blocks, c + row), product))
            sum_d = lanes.add(sum_d, _meet(cap, lanes.load(blocks, d + row), product))
        counts[first] += lanes.total(sum_a)
        counts[first + 1] += lanes.total(sum_b)
        counts[first + 2] += lanes.total(sum_c)
        counts[first + 3] += lanes.total(sum_d)
        first += 4
    for index in range(first, stop):
        a, sum_a = origin + extensions[index] * width, lanes.zeros()
        for row in range(0, width, WIDTH):
            cap = lanes.load(caps, at + row)
            sum_a = lanes.add(sum_a, _meet(cap, lanes.load(blocks, a + row), product))
        counts[index] += lanes.total(sum_a)


@kernel_step
def prefix_caps(
    blocks: np.ndarray,
    block: int,
    prefix: np.ndarray,
    known: int,
    caps: np.ndarray,
    sums: np.ndarray,
    product: bool,
) -> int:
    """Put a block's caps for each length of a prefix in `caps` and their sums in `sums`, where
    those of its first `known` terms already are. Returns the whole prefix's sum."""
    width = blocks.shape[2]
    for depth in range(known, len(prefix)):
        if depth > 0 and sums[depth - 1] == 0:
            sums[depth] = 0
            continue
        column, old = (block * blocks.shape[1] + prefix[depth]) * width, (depth - 1) * width
        sums[depth] = narrow_caps(caps, old, caps, depth * width, blocks, column, product)
    return sums[len(prefix) - 1]


@kernel
def count_dense(
    blocks: np.ndarray,
    prefixes: np.ndarray,
    shared: np.ndarray,
    offsets: np.ndarray,
    extensions: np.ndarray,
    product: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """The counts of each prefix, and of each with `extensions[offsets[p]:offsets[p + 1]]`.

    Prefix p has its first `shared[p]` terms in common with the one before, and reuses their caps.
    """
    length, width = prefixes.shape[1], blocks.shape[2]
    caps, sums = empty_blocks(width, length), np.zeros(length, np.int64)
    prefix_counts, counts = np.zeros(len(prefixes), np.int64), np.zeros(len(extensions), np.int64)
    for block in range(len(blocks)):
        for p in range(len(prefixes)):
            total = prefix_caps(blocks, block, prefixes[p], shared[p], caps, sums, product)
            if total > 0:
                prefix_counts[p] += total
                at, first, stop = (length - 1) * width, offsets[p], offsets[p + 1]
                add_extensions(caps, at, blocks, block, extensions, first, stop, counts, product)
    return prefix_counts, counts
