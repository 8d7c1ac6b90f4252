"""Step 2 of the GA: how a chromosome stands for an item's terms.

A chromosome for T terms is T control bits, which say whether each term is active, and then real
genes. It is one `row` of an array, the `pool`. There are five encodings:

CUTS     `ga`: the cut at which each term begins, as a position in the item's grid; see cuts.py.
TRIPLES  `ga_published`: each term's left foot, peak and right foot.
PEAKS    `ga` under a fitness of triangles: each term's peak, as a position among the item's
         distinct values and the uniform partition's peaks.
ALGEBRA  `hedge_tuned`: theta and alpha of a hedge algebra. Every term is active.
LATERAL  `lateral`: how far each uniform term is shifted, in steps between peaks. All are active.

With positions for genes, steps and blends mean the same on any scale.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel_step
from fuzzylib.learning.cuts import NO_GRID, Grid
from fuzzylib.learning.fitness import LEFT, PEAK, POSITION, RIGHT

CUTS, TRIPLES, PEAKS, ALGEBRA, LATERAL = range(5)


class Encoding(NamedTuple):
    """Genes lie from `least` to `most`, on multiples of `grain`, a power of two.

    The grain keeps rounding from leaving an edge too narrow for the prefix sums to measure.
    `low` and `high` are the domain that an algebra or a uniform partition spans.
    """

    kind: int
    terms: int
    least: float
    most: float
    grain: float
    low: float = 0.0
    high: float = 1.0
    grid: Grid = NO_GRID


@kernel_step
def repair(pool: np.ndarray, row: int, encoding: Encoding) -> None:
    """Put a chromosome's genes in range and in order, with enough terms active."""
    terms = encoding.terms
    for gene in range(terms, pool.shape[1]):
        value = np.rint(pool[row, gene] / encoding.grain) * encoding.grain
        pool[row, gene] = min(max(value, encoding.least), encoding.most)
    if encoding.kind == TRIPLES:
        for left in range(terms, 4 * terms, 3):
            a, b, c = pool[row, left], pool[row, left + 1], pool[row, left + 2]
            pool[row, left], pool[row, left + 2] = min(a, b, c), max(a, b, c)
            pool[row, left + 1] = max(min(a, b), min(max(a, b), c))
        _sort_by_peak(pool, row, terms, 3)
    elif encoding.kind in (CUTS, PEAKS):
        if encoding.kind == CUTS:  # The lowest term is always there, and begins at -inf.
            pool[row, 0], pool[row, terms] = 1, 0
        _sort_by_peak(pool, row, terms, 1)
        active = 0.0
        for term in range(terms):
            active += pool[row, term]
        if active < 2:  # A partition needs two terms, so the outer ones are switched on.
            pool[row, 0] = pool[row, terms - 1] = 1


@kernel_step
def _sort_by_peak(pool: np.ndarray, row: int, terms: int, width: int) -> None:
    """An insertion sort of terms of `width` genes each. A term takes its control bit along."""
    for unsorted in range(1, terms):
        for term in range(unsorted, 0, -1):
            first = terms + term * width
            peak = first + width // 2
            if pool[row, peak - width] <= pool[row, peak]:
                break
            pool[row, term - 1], pool[row, term] = pool[row, term], pool[row, term - 1]
            for gene in range(first, first + width):
                pool[row, gene - width], pool[row, gene] = pool[row, gene], pool[row, gene - width]


@kernel_step
def semantic_value(theta: float, alpha: float, term: int, terms: int) -> float:
    """The value of one of an algebra's 3, 5 or 7 terms (Hieu, Ho and Lan 2020).

    The seven are Very Low, Low, Possibly Low, neutral, Possibly High, High and Very High.
    Five leave out Possibly, and three leave out Very too.
    """
    beta, steps = 1 - alpha, abs(term - terms // 2)
    if steps == 0:
        return theta
    # The distance from the neutral value, as a share of the generator's interval.
    if terms == 7 and steps == 1:
        distance = alpha * alpha
    elif terms > 3 and steps == terms // 2:
        distance = alpha + beta * alpha
    else:
        distance = alpha
    return theta * (1 - distance) if term < terms // 2 else theta + (1 - theta) * distance


@kernel_step
def _decode_cuts(pool: np.ndarray, row: int, encoding: Encoding, bins: np.ndarray) -> int:
    """A bin is a term's lower cut, that cut's position in the grid, and its upper cut.

    A cut is skipped if it would leave too few rows to the term below it.
    """
    grid, active, begins = encoding.grid, 0, 0
    for term in range(encoding.terms):
        position = int(pool[row, encoding.terms + term])
        if active:
            if pool[row, term] == 0 or grid.below[position] - begins < grid.fewest_rows:
                continue
            bins[active - 1, RIGHT] = grid.cuts[position]
        bins[active, LEFT], bins[active, POSITION] = grid.cuts[position], position
        active, begins = active + 1, grid.below[position]
    bins[active - 1, RIGHT] = np.inf
    return active


@kernel_step
def decode(
    pool: np.ndarray, row: int, encoding: Encoding, values: np.ndarray, triangles: np.ndarray
) -> int:
    """Write a chromosome's active terms into `triangles`, and return how many there are.

    Cuts give bins in place of triangles.
    """
    if encoding.kind == CUTS:
        return _decode_cuts(pool, row, encoding, triangles)
    terms, active = encoding.terms, 0
    for term in range(terms):
        if encoding.kind == TRIPLES:
            for corner in range(3):
                triangles[active, corner] = pool[row, terms + 3 * term + corner]
            if pool[row, term] == 1:
                active += 1
            continue
        if encoding.kind == LATERAL:
            step = (encoding.high - encoding.low) / (terms - 1)
            peak = encoding.low + (term + pool[row, terms + term]) * step
            triangles[term, LEFT] = peak - step if term else -np.inf
            triangles[term, PEAK], triangles[term, RIGHT] = peak, peak + step
            active += 1
            continue
        if encoding.kind == ALGEBRA:
            value = semantic_value(pool[row, terms], pool[row, terms + 1], term, terms)
            peak = encoding.low + value * (encoding.high - encoding.low)
        elif pool[row, term] == 1:
            peak = values[int(pool[row, terms + term])]
        else:
            continue
        # In a partition, each term's feet are its neighbours' peaks. A repeated peak is skipped.
        if active == 0:
            triangles[0, LEFT] = -np.inf
        elif peak > triangles[active - 1, PEAK]:
            triangles[active, LEFT] = triangles[active - 1, PEAK]
            triangles[active - 1, RIGHT] = peak
        else:
            continue
        triangles[active, PEAK] = peak
        active += 1
    if active:
        triangles[active - 1, RIGHT] = np.inf
    return active
