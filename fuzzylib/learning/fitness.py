"""The fitness of one item's triangles, from prefix sums over its distinct values.

A triangle is piecewise linear, so the sum of its degrees needs only the number and the total of
the values under each edge. An evaluation is a few binary searches and never scans transactions.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from fuzzylib.common.compiled import kernel_step
from fuzzylib.core.membership import bisect
from fuzzylib.core.scaling import near_one
from fuzzylib.learning.reach import NO_PARTNERS, Partners, reach

LEFT, PEAK, RIGHT = range(3)
COUNT, SPREAD = 0, 2
"""Columns of `ItemSums.sums`. Each is a running weight, followed by its running weight * value."""
_CLEAR_LEVELS = 0.8
SLACK = 1 - 1e-9
"""Keeps a support that is exactly on the threshold from being lost to rounding."""


class ItemSums(NamedTuple):
    """All that the GA needs to know of an item.

    `sums[i]` adds up the values below `values[i]`, measured from `values[0]` to spare digits.
    The weight SPREAD is u of the resolution, scaled so that its squares sum to 1.
    """

    values: np.ndarray
    sums: np.ndarray
    low: float
    high: float


class Objective(NamedTuple):
    """With `use_resolution`, the book's fitness is multiplied by a weighted sum of resolution and
    reach. A term with less than `fair_count` lowers the reach.

    `own` is the address of a user's compiled fitness, or 0. It alone reads the values."""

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
    own: int = 0
    values_at: int = 0
    value_count: int = 0


_NUMBERS = types.CPointer(types.float64)
OWN_SIGNATURE = types.float64(
    _NUMBERS, _NUMBERS, types.int64, _NUMBERS, types.int64, *[types.float64] * 3
)
"""Triangles, supports and their number; values and theirs; resolution, suitability, min_support."""


def item_sums(values: np.ndarray, quantities: bool, extra: np.ndarray | None = None) -> ItemSums:
    """From sorted values. `extra` points join the distinct values, with no weight."""
    points = values[np.append(True, values[1:] != values[:-1])]
    if extra is not None:
        points = np.union1d(points, extra)
    counts = np.diff(np.append(np.searchsorted(values, points), len(values)))
    spread = counts * standardised(values, points, counts, quantities)
    offsets = points - points[0]
    sums = np.zeros((len(points) + 1, 4))
    np.cumsum(np.array([counts, counts * offsets, spread, spread * offsets]).T, 0, out=sums[1:])
    return ItemSums(points, sums, 0.0 if quantities else float(values[0]), float(values[-1]))


def standardised(
    values: np.ndarray, points: np.ndarray, counts: np.ndarray, quantities: bool
) -> np.ndarray:
    """u at `points`, which stand for `counts` of the sorted values each.

    It is clipped to the 1st-99th percentile, logged for quantities, centred and scaled.
    """
    ranks = np.array([0.01, 0.99]) * (len(values) - 1)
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
    number, u = sums[stop, COUNT] - sums[first, COUNT], sums[stop, SPREAD] - sums[first, SPREAD]
    if first == stop or np.isinf(foot):
        return number, u
    offset, width = foot - item.values[0], peak - foot
    count = (sums[stop, COUNT + 1] - sums[first, COUNT + 1] - offset * number) / width
    u = (sums[stop, SPREAD + 1] - sums[first, SPREAD + 1] - offset * u) / width
    count = min(max(count, 0.0), number)
    return count, u if u * u <= count else np.sign(u) * np.sqrt(count)


@kernel_step
def term_sums(item: ItemSums, left: float, peak: float, right: float) -> tuple[float, float]:
    """A triangle's sum of degrees, and its sum of degree * u."""
    size = len(item.values)
    first, top = bisect(item.values, left, 0, size), bisect(item.values, peak, 0, size)
    stop = size if right == np.inf else bisect(item.values, right, 0, size)
    if right == peak:  # A vertical edge: only the peak itself belongs, and fully.
        stop, right = top + (top < size and item.values[top] == peak), np.inf
    rising, falling = _edge(item, first, top, left, peak), _edge(item, top, stop, right, peak)
    return rising[0] + falling[0], rising[1] + falling[1]


@kernel_step
def overlap(triangles: np.ndarray, active: int) -> float:
    """How far pairs of terms share more than the shorter of their facing spans."""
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
    triangles: np.ndarray, active: int, item: ItemSums, goal: Objective
) -> tuple[float, float, int]:
    """Step 3 of the GA: the fitness, suitability and large terms of the first `active` terms."""
    large, large_count, resolution, smallest = 0, 0.0, 0.0, np.inf
    for term in range(active):
        count, u = term_sums(
            item, triangles[term, LEFT], triangles[term, PEAK], triangles[term, RIGHT]
        )
        smallest = min(smallest, count)
        if count >= goal.min_support * goal.transactions * SLACK:
            large += 1
            large_count += count
        if goal.use_resolution and count > 1e-9:
            resolution += u * u / count
    # Coverage and usage are at least 1. Without either, that 1 keeps the divisor above 0.
    suitability = goal.k_usage * active / max(large, 1) + (goal.k_coverage + goal.k_usage == 0)
    if goal.k_overlap:
        suitability += goal.k_overlap * overlap(triangles, active)
    if goal.k_coverage:
        suitability += goal.k_coverage * coverage(triangles, active, item.low, item.high)
    fitness = large_count / goal.transactions / suitability if large else 0.0
    if goal.use_resolution:
        worth = goal.k_resolution * resolution
        if goal.k_reach and fitness:
            # A small term is no fault where it is a clear level, as a high resolution shows.
            shortfall = 1 - smallest / goal.fair_count if smallest < goal.fair_count else 0.0
            fairness = 1 - shortfall * max(_CLEAR_LEVELS - resolution, 0.0)
            worth += goal.k_reach * fairness * reach(triangles[:active, PEAK], goal.partners)
        fitness *= worth
    return fitness, suitability, large


@kernel_step
def term_measures(
    triangles: np.ndarray, active: int, item: ItemSums, goal: Objective, supports: np.ndarray
) -> float:
    """Write each term's support into `supports`, and return the terms' resolution."""
    resolution = 0.0
    for term in range(active):
        count, u = term_sums(
            item, triangles[term, LEFT], triangles[term, PEAK], triangles[term, RIGHT]
        )
        supports[term] = count / goal.transactions
        resolution += u * u / count if count > 1e-9 else 0.0
    return resolution


@kernel_step
def evaluate_own(
    triangles: np.ndarray,
    active: int,
    item: ItemSums,
    goal: Objective,
    supports: np.ndarray,
    suitability: float,
) -> float:
    """A user's fitness, or NaN if it failed. It is not asked about a chromosome with no terms."""
    if active == 0:
        return -np.inf
    resolution = term_measures(triangles, active, item, goal, supports)
    terms = np.int64(triangles.ctypes.data), np.int64(supports.ctypes.data), active
    numbers = resolution, suitability, goal.min_support
    fitness = _call(goal.own, (*terms, goal.values_at, goal.value_count, *numbers))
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
