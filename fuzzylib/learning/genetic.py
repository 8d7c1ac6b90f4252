"""Terms learned by a GA, with one independent population for each item.

After the genetic-fuzzy mining chapter of *Data Mining: Foundations and Practice*. Each method here
chooses an encoding from chromosomes.py and a first population. All of them then run evolution.py,
which maximises the fitness of fitness.py.
"""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import numpy as np

from fuzzylib.common.compiled import in_parallel, stop_flag
from fuzzylib.common.progress import progress
from fuzzylib.core.disclosure import shown_ranges
from fuzzylib.core.terms import HISTORY, Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.learning.baselines import quantile_peaks, uniform_peaks
from fuzzylib.learning.chromosomes import ALGEBRA, CUTS, LATERAL, PEAKS, TRIPLES, Encoding
from fuzzylib.learning.cuts import Grid, round_cuts, trapezoids
from fuzzylib.learning.evolution import Operators, evolve
from fuzzylib.learning.fitness import (
    LARGE_SLACK,
    ItemSums,
    Objective,
    at_cuts,
    item_sums,
    widest_gaps,
)
from fuzzylib.learning.hedge import domains
from fuzzylib.learning.own_fitness import explain_failure
from fuzzylib.learning.reach import MOST_TERMS
from fuzzylib.learning.shapes import from_corners, item_seed, lone_terms
from fuzzylib.settings.plugins import Plugin
from fuzzylib.settings.registry import MOST_CHOSEN_TERMS, AlgebraEvolution, Evolution

Start = tuple[ItemSums, Encoding, np.ndarray]
"""Step 1: an item's sums, its encoding and its first population."""
StartOf = Callable[[int, np.random.Generator, Objective], Start]
_BRIEF_SEARCH = 100_000
"""An item's search ends quickly if it has fewer chromosomes than this, over all generations. So it
need not watch for Ctrl-C."""
_RANGE_BITS = 22
"""The genes of `ga_published` lie on a grid with about 2^22 steps over the item's range."""
_UNIT_GRAIN = 2.0**-12
"""The grid of genes whose range is about 1."""
_ACTIVE_AT_FIRST = 0.8
"""A random first chromosome of `ga` has about this share of the usual number of terms active."""
_MEASURE_RANGE = (0.01, 0.99)
"""An algebra's theta and alpha stay off 0 and 1, where its terms would coincide."""
_MOST_SHIFT = 0.5
"""`lateral` shifts a term by at most this share of the step between peaks."""


def ga_published(data: Transactions, items: np.ndarray, settings: Evolution, threads: int) -> Terms:
    """The book's GA, whose terms are free triangles."""
    size, terms = settings.population, settings.usual_terms

    def start(index: int, rng: np.random.Generator, _: Objective) -> Start:
        item = item_sums(data.values_of(items[index]), data.quantities)
        grain = max(2.0 ** math.floor(math.log2(item.high - item.low) - _RANGE_BITS), math.ulp(0))
        bits = rng.integers(0, 2, (size, terms))
        genes = rng.uniform(item.low, item.high, (size, 3 * terms))
        return item, Encoding(TRIPLES, terms, item.low, item.high, grain), np.hstack([bits, genes])

    return _evolve_items(data, items, settings, threads, start)


def ga(data: Transactions, items: np.ndarray, settings: Evolution, threads: int) -> Terms:
    """The default GA. Its terms are a partition: the degrees of any value sum to 1."""
    return (_ga_of_cuts if settings.has_reach else _ga_of_peaks)(data, items, settings, threads)


def _ga_of_cuts(data: Transactions, items: np.ndarray, settings: Evolution, threads: int) -> Terms:
    """The genes are round cuts, and the terms are trapezoids around them."""
    size, usual = settings.population, settings.usual_terms

    def start(index: int, rng: np.random.Generator, objective: Objective) -> Start:
        values = data.values_of(items[index])
        grid = round_cuts(values, quantities=data.quantities)
        # Only other items can call for more terms than usual.
        terms = MOST_CHOSEN_TERMS if settings.n_terms is None and objective.k_reach else usual
        item = at_cuts(item_sums(values, data.quantities), grid)
        encoding = Encoding(CUTS, terms, 0.0, len(grid.cuts) - 1.0, 1.0, grid=grid)
        return item, encoding, _founding_cuts(item, grid, size, terms, usual, rng)

    return _evolve_items(data, items, settings, threads, start)


def _founding_cuts(
    item: ItemSums, grid: Grid, size: int, terms: int, usual: int, rng: np.random.Generator
) -> np.ndarray:
    """A first population, whose chromosomes have room for so many `terms`.

    The first has the `usual` number of terms, of equal size, and the second is cut at the widest
    gaps. The others are random, but half of them are cut at zero if that means something.
    """
    draws = rng.random((size, 2 * terms))
    bits, shares = draws[:, :terms] < _ACTIVE_AT_FIRST * usual / terms, draws[:, terms:]
    bits[0], shares[0, :usual] = np.arange(terms) < usual, np.arange(usual) / usual
    positions = grid.below.searchsorted(shares * item.rows)
    widest = widest_gaps(item)[: usual - 1]
    bits[1], positions[1, 1 : 1 + len(widest)] = np.arange(terms) <= len(widest), widest
    if grid.zero:
        bits[2::2, 1], positions[2::2, 1] = True, grid.zero
    return np.hstack([bits, positions], dtype=float)


def _ga_of_peaks(data: Transactions, items: np.ndarray, settings: Evolution, threads: int) -> Terms:
    """For a fitness of triangles. The genes are the peaks, and a term ends at its neighbours'.

    In a table, no peak lies beyond the fifth value from either end. One there would make a term for
    a few outliers, and the range of the term beside it would give their value away.
    """
    size, terms = settings.population, settings.usual_terms
    bounds = shown_ranges(data, items, public=False)
    bounds = np.where(np.isnan(bounds), data.quantiles(items, [0, 1]), bounds)
    uniform, quantile = uniform_peaks(data, items, terms), quantile_peaks(data, items, terms)

    def start(index: int, rng: np.random.Generator, _: Objective) -> Start:
        values = data.values_of(items[index])
        item = item_sums(values, data.quantities, extra=uniform[index])
        draws = rng.random((size, 2 * terms))
        peaks = values[(draws[:, terms:] * len(values)).astype(int)]
        # With these two in the first population, the result is never less fit than they are.
        peaks[0], peaks[1] = uniform[index], quantile[index]
        bits = draws[:, :terms] < _ACTIVE_AT_FIRST
        bits[:2] = True
        founders = np.hstack([bits, np.searchsorted(item.values, peaks)], dtype=float)
        least, most = np.searchsorted(item.values, bounds[index]).astype(float).tolist()
        return item, Encoding(PEAKS, terms, least, most, 1.0), founders

    return _evolve_items(data, items, settings, threads, start)


def hedge_tuned(
    data: Transactions, items: np.ndarray, settings: AlgebraEvolution, threads: int
) -> Terms:
    """Peaks at an algebra's semantic values, with its theta and alpha tuned by the GA."""
    size, terms, algebra = settings.population, settings.usual_terms, settings.algebras.quantities
    bounds = domains(data, items, settings.domain)

    def start(index: int, rng: np.random.Generator, _: Objective) -> Start:
        genes = rng.random((size, 2))
        genes[0] = algebra.low, algebra.possibly + algebra.less
        encoding = Encoding(ALGEBRA, terms, *_MEASURE_RANGE, _UNIT_GRAIN, *bounds[index].tolist())
        item = item_sums(data.values_of(items[index]), data.quantities)
        return item, encoding, np.hstack([np.ones((size, terms)), genes])

    return _evolve_items(data, items, settings, threads, start)


def lateral(data: Transactions, items: np.ndarray, settings: Evolution, threads: int) -> Terms:
    """Uniform terms, each shifted whole by up to half a step (Alcalá-Fdez and others 2009)."""
    size, terms = settings.population, settings.usual_terms
    least, most = -_MOST_SHIFT, _MOST_SHIFT - _UNIT_GRAIN

    def start(index: int, rng: np.random.Generator, _: Objective) -> Start:
        values = data.values_of(items[index])
        shifts = rng.uniform(-_MOST_SHIFT, _MOST_SHIFT, (size, terms))
        shifts[0] = 0
        encoding = Encoding(LATERAL, terms, least, most, _UNIT_GRAIN, *values[[0, -1]].tolist())
        item = item_sums(values, data.quantities)
        return item, encoding, np.hstack([np.ones((size, terms)), shifts])

    return _evolve_items(data, items, settings, threads, start)


def _evolve_items(
    data: Transactions, items: np.ndarray, settings: Evolution, threads: int, start: StartOf
) -> Terms:
    """Run the GA for each item, and gather the best terms of each (step 8).

    An item that cannot have a large term gets the lone term Any.
    """
    objective_of = settings.objective.function(data, settings)
    stall = settings.stall or settings.generations
    operators = Operators(
        settings.generations, settings.crossover, settings.mutation, settings.blend, stall
    )
    least, greatest = data.quantiles(items, [0, 1]).T
    common = data.frequencies[items] >= settings.large_support * len(data) * LARGE_SLACK
    searched = np.flatnonzero(common & (least < greatest)).tolist()
    own_fitness, stop = isinstance(settings.fitness, Plugin), stop_flag()

    def run(index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
        seed = item_seed(settings.seed, data.items[items[index]])
        objective = objective_of(items[index])
        item, encoding, founders = start(index, np.random.default_rng(seed), objective)
        first, last, *record = evolve(founders, item, encoding, objective, operators, seed, stop)
        if encoding.kind == CUTS:
            values = data.values_of(items[index])
            first, last = (trapezoids(bins, encoding.grid, values) for bins in (first, last))
        return first, last, *record

    corners = np.full((len(items), MOST_TERMS, 4), np.nan)
    history, first_guess, evaluations = {}, {}, 0
    is_long = own_fitness or settings.population * settings.generations > _BRIEF_SEARCH
    with closing(in_parallel(run, searched, threads, stop=stop if is_long else None)) as running:
        results = progress(running, len(searched), "learning terms")
        for index, (first, last, record, evaluated) in zip(searched, results, strict=True):
            item = int(items[index])
            history[item], first_guess[item] = record.view(HISTORY)[:, 0], first
            evaluations += evaluated
            if np.isnan(best := history[item]["fitness"][-1]):
                raise explain_failure(data, item, settings, last)
            if best > (-np.inf if own_fitness else 0):
                corners[index, : len(last)] = last[:, [0, 1, -2, -1]]  # A peak is two corners.
    lone = lone_terms(data, items[np.isnan(corners[:, 0, 1])])
    terms = Terms.join([from_corners(data, items, corners), lone])
    return replace(terms, history=history, first_guess=first_guess, evaluations=evaluations)
