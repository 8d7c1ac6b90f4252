"""The fitness of one item's terms, from prefix sums over its distinct values.

A term is *large* if its support reaches the minimum. The book's fitness is

    fitness     = the sum of the large terms' supports / suitability
    suitability = k_overlap * overlap + k_coverage * coverage + k_usage * usage
    usage       = active terms / max(large terms, 1)

The default multiplies it by k_resolution * resolution + k_reach * reach. reach.py has the latter.
*Resolution* is the share of the item's variance that its terms explain. With u for the
`standardised` values, whose squares sum to 1, it is

    resolution  = sum over terms of (sum of degree * u)^2 / (sum of degree)

A triangle is piecewise linear, so the sum of its degrees needs only the number and the total of the
values under each edge. An evaluation is a few binary searches and never scans transactions.

Under the default fitness `ga` judges its terms as they are printed: as bins, in which every degree
is 0 or 1. Their fitness is also multiplied by their *plainness*, which is 1 less a cost for each
digit of a cut, for each term beyond Low, Middle and High, and for passing over zero.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from fuzzylib.common.compiled import kernel_step
from fuzzylib.core.degrees import bisect
from fuzzylib.core.scaling import near_one
from fuzzylib.learning.cuts import Grid
from fuzzylib.learning.reach import MOST_TERMS, NO_PARTNERS, Partners, reach

LEFT, PEAK, RIGHT = range(3)
POSITION = PEAK
"""In place of a peak, a bin has the position of its lower cut in the grid."""
_NUMBER, _OFFSET, _U, _U_OFFSET = range(4)
"""The columns of `ItemSums.sums`."""
_CLIPPED_AT = (0.01, 0.99)
"""Values beyond these quantiles are clipped, so that outliers do not decide the resolution."""
_CLEAR_LEVELS = 0.8
"""A resolution above this shows that the item's values fall into clearly separate levels."""
_COST_OF_A_DIGIT, _COST_OF_A_TERM, _COST_OF_NO_ZERO = 0.02, 0.08, 0.25
"""The shares of the fitness that terms lose for each way in which they are less plain."""
_EMPTY = 1e-9
"""A term whose degrees sum to less than this holds nowhere."""
LARGE_SLACK = 1 - 1e-9
"""Keeps a term large if its support is exactly on the threshold, despite rounding in the sums."""


class ItemSums(NamedTuple):
    """All that the GA needs to know of an item.

    `values` are its distinct values in rising order. `sums[i]` adds up four things over the rows
    whose value is below `values[i]`: 1, the offset, u, and u * offset. A row's *offset* is its
    value minus `values[0]`, which loses fewer digits than the value would. `low` and `high` are the
    ends of the range that the terms should cover.
    """

    values: np.ndarray
    sums: np.ndarray
    low: float
    high: float

    @property
    def rows(self) -> float:
        """The number of rows that have a value."""
        return float(self.sums[-1, _NUMBER])


class Objective(NamedTuple):
    """The settings of the fitness, for one item.

    Attributes
    ----------
    use_resolution : whether the book's fitness is multiplied by resolution and reach.
    fair_count : a term whose degrees sum to less than this lowers the reach.
    free_terms : each term beyond so many must pay for itself.
    own_fitness_at : the address of a user's compiled fitness, or 0 if there is none.
    values_at, value_count : the address and number of the item's values, for a user's fitness.
    """

    transactions: float
    min_support: float
    k_overlap: float
    k_coverage: float
    k_usage: float
    use_resolution: bool
    k_resolution: float = 1.0
    k_reach: float = 0.0
    fair_count: float = 0.0
    partners: Partners = NO_PARTNERS
    free_terms: int = MOST_TERMS
    own_fitness_at: int = 0
    values_at: int = 0
    value_count: int = 0


_NUMBERS = types.CPointer(types.float64)
OWN_SIGNATURE = types.float64(
    _NUMBERS, _NUMBERS, types.int64, _NUMBERS, types.int64, *[types.float64] * 3
)
"""The C signature of a user's fitness. `own_fitness._entry` names its arguments."""


def item_sums(values: np.ndarray, quantities: bool, extra: np.ndarray | None = None) -> ItemSums:
    """The prefix sums of an item's sorted values.

    The `extra` points are listed among the distinct values, though no row has them.
    """
    points = values[np.append(True, values[1:] != values[:-1])]
    if extra is not None:
        points = np.union1d(points, extra)
    counts = np.diff(np.append(np.searchsorted(values, points), len(values)))
    u = counts * standardised(values, points, counts, quantities)
    offsets = points - points[0]
    sums = np.zeros((len(points) + 1, 4))
    np.cumsum(np.array([counts, counts * offsets, u, u * offsets]).T, 0, out=sums[1:])
    return ItemSums(points, sums, 0.0 if quantities else float(values[0]), float(values[-1]))


def at_cuts(item: ItemSums, grid: Grid) -> ItemSums:
    """Only the sums of the rows below each cut, and of all rows."""
    lines = np.append(item.sums[:, _NUMBER].searchsorted(grid.below), -1)
    return item._replace(values=grid.cuts, sums=item.sums[lines])


def widest_gaps(item: ItemSums) -> np.ndarray:
    """The positions of the cuts, from the one across which the mean of u rises most.

    `item` has its sums at the cuts of a grid. Where values fall into levels, these part the levels.
    """
    between_cuts = item.sums[1:] - item.sums[:-1]
    means = between_cuts[:, _U] / between_cuts[:, _NUMBER]
    return (means[:-1] - means[1:]).argsort(kind="stable") + 1


def standardised(
    values: np.ndarray, points: np.ndarray, counts: np.ndarray, quantities: bool
) -> np.ndarray:
    """The standardised value u of each of `points`, which occur `counts` times among `values`.

    A value is clipped to the 1st and 99th percentiles, and for quantities its logarithm is taken.
    It is then centred, and scaled so that the squares sum to 1 over all rows.
    """
    ranks = np.array(_CLIPPED_AT) * (len(values) - 1)
    below, above = values[ranks.astype(int)], values[np.ceil(ranks).astype(int)]
    low, high = below + (above - below) * (ranks % 1)
    u = np.minimum(np.maximum(points, low), high) if low < high else points
    u = np.log(u) if quantities else u
    u = near_one(u - (u * counts).sum() / len(values))
    return u / (np.sqrt((u * u * counts).sum()) or 1.0)


@kernel_step
def _edge(item: ItemSums, first: int, stop: int, foot: float, peak: float) -> tuple[float, float]:
    """The sum of degrees, and of degree * u, of the values `first:stop` between foot and peak.

    A narrow edge far from the least value loses digits in the prefix sums. So the sums are held to
    what they can truly be: degrees lie from 0 to 1, and the squares of u sum to 1.
    """
    sums = item.sums
    number, u = sums[stop, _NUMBER] - sums[first, _NUMBER], sums[stop, _U] - sums[first, _U]
    if first == stop or np.isinf(foot):
        return number, u
    offset, width = foot - item.values[0], peak - foot
    count = (sums[stop, _OFFSET] - sums[first, _OFFSET] - offset * number) / width
    u = (sums[stop, _U_OFFSET] - sums[first, _U_OFFSET] - offset * u) / width
    count = min(max(count, 0.0), number)
    return count, u if u * u <= count else np.sign(u) * np.sqrt(count)


@kernel_step
def term_sums(item: ItemSums, left: float, peak: float, right: float) -> tuple[float, float]:
    """A triangle's sum of degrees, and its sum of degree * u."""
    size = len(item.values)
    first, top = bisect(item.values, left, 0, size), bisect(item.values, peak, 0, size)
    stop = size if right == np.inf else bisect(item.values, right, 0, size)
    if right == peak:  # A vertical edge: only the peak itself belongs, and fully.
        stop, right = top, np.inf
        if top < size and item.values[top] == peak:
            stop += 1
    rising, falling = _edge(item, first, top, left, peak), _edge(item, top, stop, right, peak)
    return rising[0] + falling[0], rising[1] + falling[1]


@kernel_step
def overlap(triangles: np.ndarray, active: int) -> float:
    """The sum over pairs of terms of max(shared length / span, 1) - 1.

    The span is the lower term's right edge or the upper term's left edge, whichever is shorter.
    """
    total = 0.0
    for lower in range(active):
        for upper in range(lower + 1, active):
            start = max(triangles[lower, LEFT], triangles[upper, LEFT])
            shared = min(triangles[lower, RIGHT], triangles[upper, RIGHT]) - start
            span = min(
                triangles[lower, RIGHT] - triangles[lower, PEAK],
                triangles[upper, PEAK] - triangles[upper, LEFT],
            )
            if shared > span:
                total += shared / span - 1
    return total


@kernel_step
def coverage(triangles: np.ndarray, active: int, low: float, high: float) -> float:
    """The length of the item's range over the length that its terms cover."""
    # Terms are in order of peak, so a gap is what lies between the furthest right foot so far
    # and the least left foot still to come.
    gaps, reached = 0.0, low
    for term in range(active):
        resumes = high
        for later in range(term, active):
            resumes = min(resumes, triangles[later, LEFT])
        gaps += max(resumes - reached, 0.0)
        reached = max(reached, triangles[term, RIGHT])
    return (high - low) / (high - low - gaps)


@kernel_step
def evaluate(
    triangles: np.ndarray, active: int, item: ItemSums, objective: Objective
) -> tuple[float, float, int]:
    """Step 3 of the GA: the fitness, suitability and large terms of the first `active` terms."""
    large, large_count, resolution, smallest = 0, 0.0, 0.0, np.inf
    for term in range(active):
        count, u = term_sums(
            item, triangles[term, LEFT], triangles[term, PEAK], triangles[term, RIGHT]
        )
        smallest = min(smallest, count)
        if count >= objective.min_support * objective.transactions * LARGE_SLACK:
            large += 1
            large_count += count
        if objective.use_resolution and count > _EMPTY:
            resolution += u * u / count
    overlaps = overlap(triangles, active) if objective.k_overlap else 0.0
    covered = coverage(triangles, active, item.low, item.high) if objective.k_coverage else 1.0
    suitability = _suitability(objective, overlaps, covered, active / max(large, 1))
    fitness = large_count / objective.transactions / suitability if large else 0.0
    if objective.use_resolution and fitness:
        cuts = objective.partners.cuts[: active - 1]
        for cut in range(len(cuts) if objective.k_reach else 0):
            cuts[cut] = (triangles[cut, PEAK] + triangles[cut + 1, PEAK]) / 2
        fitness *= _telling(objective, cuts, resolution, smallest)
    return fitness, suitability, large


@kernel_step
def evaluate_bins(
    bins: np.ndarray, active: int, item: ItemSums, objective: Objective, grid: Grid
) -> tuple[float, float, int]:
    """The same for terms as they are printed. `item` has its sums at the cuts of the grid."""
    large, large_count, resolution, smallest = 0, 0.0, 0.0, np.inf
    cuts, plainness, lacks_zero = objective.partners.cuts[: active - 1], 1.0, grid.zero > 0
    for term in range(active):
        first = int(bins[term, POSITION])
        stop = int(bins[term + 1, POSITION]) if term + 1 < active else len(grid.cuts)
        count = item.sums[stop, _NUMBER] - item.sums[first, _NUMBER]
        smallest = min(smallest, count)
        if count >= objective.min_support * objective.transactions * LARGE_SLACK:
            large += 1
            large_count += count
        resolution += (item.sums[stop, _U] - item.sums[first, _U]) ** 2 / count
        plainness *= 1 - _COST_OF_A_DIGIT * grid.digits[first]
        plainness *= 1 - _COST_OF_A_TERM if term >= objective.free_terms else 1.0
        lacks_zero &= first != grid.zero
        if term and objective.k_reach:
            cuts[term - 1] = bins[term, LEFT]
    plainness *= 1 - _COST_OF_NO_ZERO if lacks_zero else 1.0
    suitability = _suitability(objective, 0.0, 1.0, active / max(large, 1))
    if not large or active == 1:
        return 0.0, suitability, large
    fitness = large_count / objective.transactions / suitability
    return fitness * _telling(objective, cuts, resolution, smallest) * plainness, suitability, large


@kernel_step
def _suitability(objective: Objective, overlaps: float, covered: float, usage: float) -> float:
    suitability = objective.k_usage * usage
    if objective.k_coverage + objective.k_usage == 0:
        # Overlap alone can be 0, and suitability is a divisor.
        suitability += 1
    return suitability + objective.k_overlap * overlaps + objective.k_coverage * covered


@kernel_step
def _telling(objective: Objective, cuts: np.ndarray, resolution: float, smallest: float) -> float:
    """k_resolution * resolution + k_reach * reach. `smallest` is the count of the rarest term."""
    telling = objective.k_resolution * resolution
    if objective.k_reach:
        # A small term lowers the reach, unless a high resolution shows it to be a real level.
        shortfall = 1 - smallest / objective.fair_count if smallest < objective.fair_count else 0.0
        fairness = 1 - shortfall * max(_CLEAR_LEVELS - resolution, 0.0)
        telling += objective.k_reach * fairness * reach(cuts, objective.partners)
    return telling


@kernel_step
def term_measures(
    triangles: np.ndarray, active: int, item: ItemSums, objective: Objective, supports: np.ndarray
) -> float:
    """Write each term's support into `supports`, and return the terms' resolution."""
    resolution = 0.0
    for term in range(active):
        count, u = term_sums(
            item, triangles[term, LEFT], triangles[term, PEAK], triangles[term, RIGHT]
        )
        supports[term] = count / objective.transactions
        resolution += u * u / count if count > _EMPTY else 0.0
    return resolution


@kernel_step
def evaluate_own(
    triangles: np.ndarray,
    active: int,
    item: ItemSums,
    objective: Objective,
    supports: np.ndarray,
    suitability: float,
) -> float:
    """A user's fitness, or NaN if it failed. It is not called for a chromosome with no terms."""
    if active == 0:
        return -np.inf
    resolution = term_measures(triangles, active, item, objective, supports)
    terms = np.int64(triangles.ctypes.data), np.int64(supports.ctypes.data), active
    numbers = resolution, suitability, objective.min_support
    values = objective.values_at, objective.value_count
    fitness = _call(objective.own_fitness_at, (*terms, *values, *numbers))
    return np.nan if fitness == np.inf else fitness


@intrinsic
def _call(typing: Any, address: Any, arguments: Any) -> Any:
    """Call the function of `OWN_SIGNATURE` at an address. Its pointers are given as integers."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        kinds = [context.get_value_type(kind) for kind in OWN_SIGNATURE.args]
        values = [builder.extract_value(given[1], place) for place in range(len(kinds))]
        values = [builder.inttoptr(value, kind) for value, kind in zip(values, kinds, strict=True)]
        function = builder.inttoptr(given[0], ir.FunctionType(ir.DoubleType(), kinds).as_pointer())
        return builder.call(function, values)

    return types.float64(address, arguments), generate
