"""Narrow tables of whole numbers, such as rows of terms padded with -1.

These are kernels because NumPy is slow along an axis of only a few columns. Some add up the results
of comparisons, which is faster than a branch that the processor cannot predict.
"""

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step

HASH_MULTIPLIER = 0x2545F4914F6CDD1D
"""A large odd number. Multiplying by it mixes every bit of a key into the high bits."""
_FIRST_SLOTS, _SLOTS_PER_ROW, _GROWTH = 64, 4, 4
"""A hash table of rows starts small, and grows whenever it has too few slots for each row."""


def padded(blocks: list[np.ndarray]) -> np.ndarray:
    """Blocks of rows, one below the other, padded with -1 to the widest."""
    width = max((block.shape[1] for block in blocks if len(block)), default=1)
    rows = np.full((sum(map(len, blocks)), width), -1, np.int32)
    first = 0
    for block in filter(len, blocks):
        rows[first : first + len(block), : block.shape[1]] = block
        first += len(block)
    return rows


def used_among(count: int, *arrays: np.ndarray) -> np.ndarray:
    """Which of the numbers from 0 to below `count` occur, in rising order."""
    present = np.zeros(count + 1, bool)  # The padding, -1, marks the extra last place.
    for numbers in arrays:
        _mark(numbers.ravel(), present)
    return np.flatnonzero(present[:-1])


@kernel
def _mark(numbers: np.ndarray, present: np.ndarray) -> None:
    for number in numbers:
        present[number] = True


@kernel
def lengths_of(rows: np.ndarray) -> np.ndarray:
    """The length of each row without its padding."""
    lengths = np.zeros(len(rows), np.int64)
    for row in range(len(rows)):
        for place in range(rows.shape[1]):
            lengths[row] += rows[row, place] >= 0
    return lengths


@kernel
def any_member(rows: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """`marked[rows].any(axis=1)`."""
    found = np.zeros(len(rows), np.bool_)
    for row in range(len(rows)):
        for place in range(rows.shape[1]):
            found[row] |= marked[rows[row, place]]
    return found


@kernel
def renamed(numbers: np.ndarray, names: np.ndarray) -> np.ndarray:
    """`names[numbers]`, for which NumPy would first copy the numbers to 64 bits."""
    found = np.empty(len(numbers), names.dtype)
    for place, number in enumerate(numbers):
        found[place] = names[number]
    return found


@kernel
def renamed_in_order(rows: np.ndarray, names: np.ndarray) -> np.ndarray:
    """`names[rows]`, with each row sorted. The names within a row must all differ."""
    ordered, unsorted = np.empty(rows.shape, np.int32), np.empty(rows.shape[1], np.int32)
    for row in range(len(rows)):
        for place in range(len(unsorted)):
            unsorted[place] = names[rows[row, place]]
        for name in unsorted:
            below = 0
            for other in unsorted:
                below += int(other < name)
            ordered[row, below] = name
    return ordered


@kernel
def distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns `firsts` and `which`, such that `rows[firsts][which]` equals `rows`.

    `firsts` has the index at which each different row first occurs.
    """
    firsts, which = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    slots, count = np.full(_FIRST_SLOTS, -1, np.int32), 0
    for row in range(len(rows)):
        if _SLOTS_PER_ROW * count > len(slots):
            slots = np.full(_GROWTH * len(slots), -1, np.int32)
            for known in range(count):
                slots[_slot(rows, firsts[known], slots, firsts)] = known
        slot = _slot(rows, row, slots, firsts)
        if slots[slot] < 0:
            slots[slot], firsts[count], count = count, row, count + 1
        which[row] = slots[slot]
    return firsts[:count], which


@kernel_step
def _slot(rows: np.ndarray, row: int, slots: np.ndarray, firsts: np.ndarray) -> int:
    """The slot of the hash table that holds an equal row, or else the free one for this row."""
    key = 0
    for place in range(rows.shape[1]):
        key = (key + rows[row, place]) * HASH_MULTIPLIER
    slot = key >> 32 & (len(slots) - 1)
    while slots[slot] >= 0:
        differences, other = 0, firsts[slots[slot]]
        for place in range(rows.shape[1]):
            differences |= rows[row, place] ^ rows[other, place]
        if not differences:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def grouped(codes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """A stable counting sort of codes from 0 to below `count`.

    Returns `order` and `starts`. The places that hold the code c are `order[starts[c]:starts[c +
    1]]`.
    """
    starts, order = np.zeros(count + 2, np.int64), np.empty(len(codes), np.int64)
    for code in codes:
        starts[code + 2] += 1
    for code in range(count):
        starts[code + 2] += starts[code + 1]
    for place, code in enumerate(codes):
        order[starts[code + 1]] = place
        starts[code + 1] += 1
    return order, starts[:-1]
