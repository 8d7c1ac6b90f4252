"""The count that chance gives a rule under the minimum, from how its sides' degrees are spread.

Independent sides X and Y do not have the support s(X) s(Y), but the mean of min(x, y) over every
pairing of their rows. That follows from a histogram of each side, with the number and the sum of
the degrees in each bin. Two degrees in different bins compare as their bins do. Two in one bin
are taken at that bin's means, which is exact unless a side has several values there, and is
otherwise a little too high.
"""

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step, summing_step
from fuzzylib.core import lanes
from fuzzylib.core.lanes import WIDTH
from fuzzylib.core.membership import ONE
from fuzzylib.mining.dense import empty_blocks, prefix_caps
from fuzzylib.mining.sparse import Header, paths_of, room_to_project

_FRACTION_BITS, _HALVINGS = 6, 12
"""A bin is a degree as a floating-point number with six bits of fraction, so it spans 1% to 2% of
the degree. Bins reach twelve halvings below 1, and the first takes all that is smaller."""
_SHIFT = 23 - _FRACTION_BITS
_BINS = _HALVINGS << _FRACTION_BITS
_FULL = _BINS - 1
"""The last bin holds the degrees of exactly 1."""
_FIRST = (int(np.float32(ONE).view(np.int32)) >> _SHIFT) - _FULL + 1
_ENDS = ((np.arange(_BINS, dtype=np.int32) + _FIRST + 1) << _SHIFT).view(np.float32)
_TOPS = np.minimum(_ENDS.astype(float) / ONE, 1)
"""No degree in a bin is above its top."""
NUMBER, SUM, SUM_BELOW, NUMBER_ABOVE, VARIANCE = range(5)


@kernel_step
def _bin(partial: int) -> np.uint64:
    return np.uint64(max((lanes.float_bits(np.int32(partial)) >> _SHIFT) - _FIRST, 0))


@kernel_step
def _add(histogram: np.ndarray, at: np.uint64, number: int, degree: int) -> None:
    histogram[at, NUMBER] += number
    histogram[at, SUM] += number * np.int64(degree)


@kernel_step
def _add_degree(histogram: np.ndarray, degree: int) -> None:
    _add(histogram, np.uint64(_FULL) if degree == ONE else _bin(degree), 1, degree)


@kernel
def term_spreads(
    starts: np.ndarray, degrees: np.ndarray, terms: np.ndarray, rows: int
) -> np.ndarray:
    """For each term and bin, as means over all rows: the `NUMBER` and `SUM` of its degrees in the
    bin, the `SUM_BELOW` it and the `NUMBER_ABOVE` it. `VARIANCE` bounds that of the minimum of
    the term and any one degree in the bin."""
    spreads = np.zeros((len(terms), 5, _BINS))
    for index, term in enumerate(terms):
        histogram = np.zeros((_BINS, 2), np.int64)
        for entry in range(starts[term], starts[term + 1]):
            _add_degree(histogram, degrees[entry])
        left, below, squares = starts[term + 1] - starts[term], 0.0, 0.0
        for at in range(_BINS):
            left -= histogram[at, NUMBER]
            above, total = left / rows, histogram[at, SUM] / (rows * ONE)
            top, own = _TOPS[at], spreads[index, :, at]
            own[NUMBER], own[SUM] = histogram[at, NUMBER] / rows, total
            own[SUM_BELOW], own[NUMBER_ABOVE] = below, above
            below, squares = below + total, squares + total * top
            own[VARIANCE] = max(squares + above * top**2 - (below + above * top) ** 2, 0.0)
    return spreads


@summing_step
def _pair(antecedent: np.ndarray, consequent: np.ndarray) -> tuple[float, float]:
    """The mean and variance of a rule's count over the pairings of its sides' rows."""
    mean = variance = 0.0
    for at in range(_BINS):
        number, total = antecedent[NUMBER, at], antecedent[SUM, at]
        mean += number * consequent[SUM_BELOW, at] + total * consequent[NUMBER_ABOVE, at]
        mean += min(total * consequent[NUMBER, at], number * consequent[SUM, at])
        variance += number * consequent[VARIANCE, at]
    return mean, variance


@kernel_step
def _settle(
    histogram: np.ndarray,
    antecedent: np.ndarray,
    spreads: np.ndarray,
    consequents: np.ndarray,
    found: np.ndarray,
) -> None:
    """Write the rules of one antecedent into `found`, and empty its histogram for the next."""
    rows = 0
    for at in range(_BINS):
        rows += histogram[at, NUMBER]
        antecedent[NUMBER, at] = histogram[at, NUMBER]
        antecedent[SUM, at] = histogram[at, SUM] * (1 / ONE)
        histogram[at, NUMBER] = histogram[at, SUM] = 0
    for rule in range(len(consequents)):
        found[rule, 0], found[rule, 1] = _pair(antecedent, spreads[consequents[rule]])
        found[rule, 2] = rows


@kernel
def chance_sparse(
    header: Header,
    prefixes: np.ndarray,
    shared: np.ndarray,
    offsets: np.ndarray,
    consequents: np.ndarray,
    spreads: np.ndarray,
) -> np.ndarray:
    """For each prefix with each of `consequents[offsets[p]:offsets[p + 1]]`, which index `spreads`:
    the mean and variance of the count by chance, and the number of rows that hold the prefix."""
    found = np.empty((len(consequents), 3))
    histogram, antecedent = np.zeros((_BINS, 2), np.int64), np.empty((2, _BINS))
    projections, sizes = room_to_project(header, prefixes)
    for p in range(len(prefixes)):
        for path in paths_of(header, prefixes[p], shared[p], projections, sizes, False, False):
            _add_degree(histogram, path["cap"])
        own = slice(offsets[p], offsets[p + 1])
        _settle(histogram, antecedent, spreads, consequents[own], found[own])
    return found


@kernel
def chance_dense(
    blocks: np.ndarray,
    prefixes: np.ndarray,
    shared: np.ndarray,
    offsets: np.ndarray,
    consequents: np.ndarray,
    spreads: np.ndarray,
) -> np.ndarray:
    """As `chance_sparse`. A few prefixes at a time go through the blocks together, so that their
    histograms and a block all stay in the processor's cache."""
    found, together, width = np.empty((len(consequents), 3)), 32, blocks.shape[2]
    histograms, antecedent = np.zeros((together, _BINS, 2), np.int64), np.empty((2, _BINS))
    length, partial = prefixes.shape[1], np.empty(width + WIDTH, np.uint32)
    caps, sums = empty_blocks(width, length), np.zeros(length, np.int64)
    bins = np.empty(width + WIDTH, np.uint32)
    for first in range(0, len(prefixes), together):
        stop = min(first + together, len(prefixes))
        for block in range(len(blocks)):
            for p in range(first, stop):
                known = shared[p] if p > first else 0
                total = prefix_caps(blocks, block, prefixes[p], known, caps, sums, False)
                if total > 0:
                    _add_caps(histograms[p - first], caps[0, length - 1], total, partial, bins)
        for p in range(first, stop):
            own = slice(offsets[p], offsets[p + 1])
            _settle(histograms[p - first], antecedent, spreads, consequents[own], found[own])
    return found


@kernel_step
def _add_caps(
    histogram: np.ndarray, caps: np.ndarray, total: int, partial: np.ndarray, bins: np.ndarray
) -> None:
    """Only partial degrees are binned one by one. The rest of their `total` is degrees of 1."""
    size = 0
    for row in range(0, len(caps), WIDTH):
        size += lanes.store_partial(partial, size, lanes.load(caps, row))
    for at in range(size):
        bins[at] = _bin(partial[at])
        total -= partial[at]
    for at in range(size):
        _add(histogram, np.uint64(bins[at]), 1, partial[at])
    _add(histogram, np.uint64(_FULL), total // ONE, ONE)
