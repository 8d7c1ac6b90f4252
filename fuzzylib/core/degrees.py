"""Degrees as whole numbers, and the binary search by which kernels find a value's place."""

import numpy as np

from fuzzylib.common.compiled import kernel_step

ONE = 18_018_000
"""Degrees are whole numbers out of ONE, so sums are exact in any order and on any thread.

ONE is a multiple of 1,000 and of every number up to 16, which makes most everyday degrees exact.
The others are rounded up, by less than 6e-8, so a support on its threshold is never lost."""
NOISE = 1e-6
"""A product that is this little above a whole number is that number, with floating-point noise."""


@kernel_step
def whole_degree(degree: float) -> int:
    return int(np.ceil(degree * ONE - NOISE))


@kernel_step
def bisect(values: np.ndarray, value: float, first: int, stop: int) -> int:
    """The first position in `values[first:stop]` that is not below `value`."""
    size = stop - first
    while size > 1:
        half = size >> 1
        first += half * (values[np.uint64(first + half - 1)] < value)
        size -= half
    return first + (size == 1 and values[np.uint64(first)] < value)
