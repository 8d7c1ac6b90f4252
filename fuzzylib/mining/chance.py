"""The count that a rule would have under the minimum if its sides were independent.

Independent sides X and Y do not have the support s(X) s(Y), but the mean of min(x, y) over every
pairing of their rows:

    expected count = (1 / n) * sum over rows i and j of min(x[i], y[j])

That follows from a histogram of each side, with the number and the sum of the degrees in each bin.
Two degrees in different bins compare as their bins do. Two in one bin are taken at that bin's
means, which is exact unless a side has several values there, and is otherwise a little too high.
"""

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step, summing_step
from fuzzylib.core import lanes
from fuzzylib.core.degrees import ONE
from fuzzylib.core.lanes import WIDTH
from fuzzylib.mining.dense import (
    BLOCK_CELLS,
    MINIMUM,
    Caps,
    next_vector,
    prefix_caps,
    room_for_caps,
)
from fuzzylib.mining.sparse import HeaderTable, paths_of, room_to_project

_FRACTION_BITS, _HALVINGS = 6, 12
"""A bin is a degree as a floating-point number with six bits of fraction, so it spans 1% to 2% of
the degree. Bins reach twelve halvings below 1, and the first takes all that is smaller."""
_FLOAT32_FRACTION_BITS = 23
_SHIFT = _FLOAT32_FRACTION_BITS - _FRACTION_BITS
_BINS = _HALVINGS << _FRACTION_BITS
_FULL = _BINS - 1
"""The last bin holds the degrees of exactly 1."""
_FIRST = (int(np.float32(ONE).view(np.int32)) >> _SHIFT) - _FULL + 1
_ENDS = ((np.arange(_BINS, dtype=np.int32) + _FIRST + 1) << _SHIFT).view(np.float32)
_TOPS = np.minimum(_ENDS.astype(float) / ONE, 1)
"""No degree in a bin is above its top."""
NUMBER, SUM, SUM_BELOW, NUMBER_ABOVE, VARIANCE = range(5)
_FIGURES = VARIANCE + 1
_SUM_BITS, _NUMBER_BITS = 39, 15
"""For speed, the dense layout packs a bin into one 64-bit number. The low bits hold the sum of its
degrees, and the next bits their number. Each addend also carries its bin's index in the top bits,
so one load tells both where to add and what. In the bin itself, those top bits are never read."""
_PACKED_BLOCKS = 2**_SUM_BITS // ONE // BLOCK_CELLS
"""Packed bins are unpacked after this many blocks, before they can overflow."""
_TOGETHER = 384
"""This many prefixes go through the blocks together, so each block is fetched once for all."""
_ALIGNED_BINS = 32
"""A sum over bins starts at a multiple of this, so that it fills whole vectors."""


@kernel_step
def _bin(partial: int) -> np.uint64:
    """The bin of a degree that is above 0 and below 1."""
    return np.uint64(max((lanes.float_bits(np.int32(partial)) >> _SHIFT) - _FIRST, 0))


@kernel_step
def _add(histogram: np.ndarray, at: np.uint64, number: int, degree: int) -> None:
    histogram[NUMBER, at] += number
    histogram[SUM, at] += number * np.int64(degree)


@kernel_step
def _add_degree(histogram: np.ndarray, degree: int) -> None:
    _add(histogram, np.uint64(_FULL) if degree == ONE else _bin(degree), 1, degree)


@kernel
def term_distributions(
    starts: np.ndarray, degrees: np.ndarray, terms: np.ndarray, rows: int
) -> np.ndarray:
    """The distribution of each term's degrees, as an array of shape (terms, figures, bins).

    `NUMBER` and `SUM` are of the degrees in the bin, `SUM_BELOW` is of those in lower bins, and
    `NUMBER_ABOVE` is of those in higher bins. All four are divided by the number of rows.
    `VARIANCE` is a bound on the variance of min(x, y), where x is any one degree in the bin and y
    is the term's degree in a random row.
    """
    cells = lanes.aligned(len(terms) * _FIGURES * _BINS, np.float64)
    distributions = cells.reshape(len(terms), _FIGURES, _BINS)
    for index, term in enumerate(terms):
        histogram = np.zeros((2, _BINS), np.int64)
        for entry in range(starts[term], starts[term + 1]):
            _add_degree(histogram, degrees[entry])
        left, below, squares = starts[term + 1] - starts[term], 0.0, 0.0
        for at in range(_BINS):
            left -= histogram[NUMBER, at]
            above, total = left / rows, histogram[SUM, at] / (rows * ONE)
            top, figures = _TOPS[at], distributions[index, :, at]
            figures[NUMBER], figures[SUM] = histogram[NUMBER, at] / rows, total
            figures[SUM_BELOW], figures[NUMBER_ABOVE] = below, above
            below, squares = below + total, squares + total * top
            figures[VARIANCE] = max(squares + above * top**2 - (below + above * top) ** 2, 0.0)
    return distributions


@summing_step
def _pair(antecedent: np.ndarray, consequent: np.ndarray, lowest: int) -> tuple[float, float]:
    """The mean and variance of a rule's count over the pairings of its sides' rows."""
    mean = variance = 0.0
    for at in range(np.uint64(lowest), np.uint64(_BINS)):
        number, total = antecedent[NUMBER, at], antecedent[SUM, at]
        mean += number * consequent[SUM_BELOW, at] + total * consequent[NUMBER_ABOVE, at]
        mean += min(total * consequent[NUMBER, at], number * consequent[SUM, at])
        variance += number * consequent[VARIANCE, at]
    return mean, variance


@kernel_step
def _finish_antecedent(
    histogram: np.ndarray,
    antecedent: np.ndarray,
    distributions: np.ndarray,
    consequents: np.ndarray,
    found: np.ndarray,
) -> None:
    """Write the rules of one antecedent into `found`, and empty its histogram for the next."""
    rows = 0
    for at in range(_BINS):
        rows += histogram[NUMBER, at]
        antecedent[NUMBER, at] = histogram[NUMBER, at]
        antecedent[SUM, at] = histogram[SUM, at] * (1 / ONE)
        histogram[NUMBER, at] = histogram[SUM, at] = 0
    lowest = 0
    while lowest < _FULL and not antecedent[NUMBER, lowest]:
        lowest += 1
    lowest -= lowest % _ALIGNED_BINS
    for rule in range(len(consequents)):
        found[rule, 0], found[rule, 1] = _pair(antecedent, distributions[consequents[rule]], lowest)
        found[rule, 2] = rows


@kernel
def expected_sparse(
    header: HeaderTable,
    prefixes: np.ndarray,
    shared: np.ndarray,
    offsets: np.ndarray,
    consequents: np.ndarray,
    distributions: np.ndarray,
) -> np.ndarray:
    """The counts by chance of the rules whose antecedents are the `prefixes`.

    Prefix p has `consequents[offsets[p]:offsets[p + 1]]`, which are indices into `distributions`.
    Each rule gets a row of three: the mean and the variance of its count, and the number of rows
    that hold its prefix.
    """
    found = np.empty((len(consequents), 3))
    histogram = np.zeros((2, _BINS), np.int64)
    antecedent = lanes.aligned(2 * _BINS, np.float64).reshape(2, _BINS)
    projections, sizes = room_to_project(header, prefixes)
    for p in range(len(prefixes)):
        for path in paths_of(header, prefixes[p], shared[p], projections, sizes, False, False):
            _add_degree(histogram, path["cap"])
        rules = slice(offsets[p], offsets[p + 1])
        _finish_antecedent(histogram, antecedent, distributions, consequents[rules], found[rules])
    return found


@kernel
def expected_dense(
    blocks: np.ndarray,
    prefixes: np.ndarray,
    shared: np.ndarray,
    offsets: np.ndarray,
    consequents: np.ndarray,
    distributions: np.ndarray,
) -> np.ndarray:
    """As `expected_sparse`, in the dense layout."""
    found, caps = np.empty((len(consequents), 3)), room_for_caps(blocks, prefixes.shape[1])
    t_norm, together = np.int64(MINIMUM), min(_TOGETHER, len(prefixes))
    histograms = np.zeros((together, 2, _BINS), np.int64)
    packed = np.zeros((together, _BINS), np.int64)
    partial, addends = (
        lanes.aligned(BLOCK_CELLS + WIDTH, np.uint32),
        lanes.aligned(BLOCK_CELLS, np.int64),
    )
    antecedent = lanes.aligned(2 * _BINS, np.float64).reshape(2, _BINS)
    for first in range(0, len(prefixes), _TOGETHER):
        stop = min(first + _TOGETHER, len(prefixes))
        for block in range(len(blocks)):
            for p in range(first, stop):
                known = shared[p] if p > first else 0
                if prefix_caps(caps, blocks, block, prefixes[p], known, t_norm):
                    _add_caps(packed[p - first], caps, partial, addends)
                if block % _PACKED_BLOCKS == _PACKED_BLOCKS - 1 or block == len(blocks) - 1:
                    _unpack(packed[p - first], histograms[p - first])
        for p in range(first, stop):
            rules = slice(offsets[p], offsets[p + 1])
            _finish_antecedent(
                histograms[p - first], antecedent, distributions, consequents[rules], found[rules]
            )
    return found


@kernel_step
def _add_caps(packed: np.ndarray, caps: Caps, partial: np.ndarray, addends: np.ndarray) -> None:
    """Add one block's caps to a packed histogram.

    Only the degrees below 1 are binned one by one. What is left of the caps' sum then tells how
    many degrees are 1.
    """
    size, total, waiting = 0, caps.sums[-1], caps.live[-1]
    while waiting:
        row, waiting = next_vector(waiting)
        size += lanes.store_partial(partial, size, lanes.load(caps.cells[-1], row))
    for at in range(size):
        place = np.int64(_bin(partial[at])) << _NUMBER_BITS
        addends[at] = ((place + 1) << _SUM_BITS) + partial[at]
        total -= partial[at]
    for at in range(size):
        packed[np.uint64(addends[at]) >> np.uint64(_SUM_BITS + _NUMBER_BITS)] += addends[at]
    packed[_FULL] += ((total // ONE) << _SUM_BITS) + total


@kernel_step
def _unpack(packed: np.ndarray, histogram: np.ndarray) -> None:
    for at in range(_BINS):
        histogram[NUMBER, at] += (packed[at] >> _SUM_BITS) % (1 << _NUMBER_BITS)
        histogram[SUM, at] += packed[at] % (1 << _SUM_BITS)
        packed[at] = 0
