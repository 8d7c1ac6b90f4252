"""Steps 3 to 8 of the book's GA: one engine for every encoding.

Each generation chooses parents by rank, crosses and mutates them, and keeps the best of parents and
children. Crossover is max-min-arithmetical, as in KEEL. With d for `blend`, parents A and B have a
*brood* of four children, of which the best two live:

    d A + (1 - d) B,    (1 - d) A + d B,    min(A, B),    max(A, B)

A short search often ends one step from the best cut, at 39 where 40 is right. So a search for cuts
ends with a climb from its best chromosome, which moves, adds or drops one cut at a time.

Chromosomes are rows of one array, the pool. `ranking` lists the rows of the living from best to
worst, then the free rows in which children are bred.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.learning.chromosomes import CUTS, Encoding, decode, repair
from fuzzylib.learning.fitness import ItemSums, Objective, evaluate, evaluate_bins, evaluate_own

SELECTION_PRESSURE = 0.25
"""In linear ranking the best has 1.25 times the mean chance to breed, and the worst 0.75."""
_BROOD, _SURVIVORS = 4, 2
_POOL_FACTOR = 4
"""P parents have at most 2 P children by crossover and P by mutation, so the pool has 4 P rows."""
_FLIPS_PER_MUTANT = 0.5
"""The mean number of control bits that a mutation flips."""


class Operators(NamedTuple):
    """`crossover` and `mutation` are probabilities, and `blend` is the d of the crossover.

    The search ends after `generations`, or once `stall` of them in a row bring no improvement.
    """

    generations: int
    crossover: float
    mutation: float
    blend: float
    stall: int


class Population(NamedTuple):
    """One item's chromosomes, with all that is needed to evaluate and breed them.

    `fitness` has a number for each row of `pool`. `triangles` and `supports` are work space for the
    chromosome that is being evaluated.
    """

    item: ItemSums
    encoding: Encoding
    objective: Objective
    pool: np.ndarray
    fitness: np.ndarray
    ranking: np.ndarray
    triangles: np.ndarray
    supports: np.ndarray
    random_state: np.ndarray


@kernel_step
def _random(population: Population) -> float:
    """A uniform number in [0, 1), by SplitMix64 (Steele, Lea and Flood 2014).

    The generator is written out here so that a seed gives the same terms on every machine.
    """
    population.random_state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = population.random_state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@kernel_step
def _fitness_of(population: Population, row: int) -> tuple[float, float, int]:
    """A chromosome's fitness, suitability and number of large terms."""
    triangles, item, objective = population.triangles, population.item, population.objective
    active = decode(population.pool, row, population.encoding, item.values, triangles)
    if population.encoding.kind == CUTS:
        return evaluate_bins(triangles, active, item, objective, population.encoding.grid)
    fitness, suitability, large = evaluate(triangles, active, item, objective)
    if objective.own_fitness_at:
        fitness = evaluate_own(triangles, active, item, objective, population.supports, suitability)
    return fitness, suitability, large


@kernel_step
def _pick_parent(population: Population, size: int) -> int:
    """Linear ranking, as a mixture of one uniform draw and the better of two."""
    rank = _random(population)
    if _random(population) < SELECTION_PRESSURE:
        rank = min(rank, _random(population))
    return population.ranking[int(rank * size)]


@kernel_step
def _cross(population: Population, mother: int, father: int, free: int, blend: float) -> None:
    """Step 4: max-min-arithmetical crossover into four free rows, one-point for the bits."""
    pool, terms, ranking = population.pool, population.encoding.terms, population.ranking
    near, far, least, most = ranking[free], ranking[free + 1], ranking[free + 2], ranking[free + 3]
    cut = 1 + int(_random(population) * (terms - 1))
    for bit in range(terms):
        one, other = (mother, father) if bit < cut else (father, mother)
        pool[near, bit] = pool[least, bit] = pool[one, bit]
        pool[far, bit] = pool[most, bit] = pool[other, bit]
    for gene in range(terms, pool.shape[1]):
        a, b = pool[mother, gene], pool[father, gene]
        pool[near, gene] = blend * a + (1 - blend) * b
        pool[far, gene] = (1 - blend) * a + blend * b
        pool[least, gene], pool[most, gene] = min(a, b), max(a, b)


@kernel_step
def _mutate(population: Population, parent: int, child: int) -> None:
    """Step 5: a copy with a random step in one gene, and on average half a bit flipped."""
    pool, encoding = population.pool, population.encoding
    for place in range(pool.shape[1]):
        pool[child, place] = pool[parent, place]
    for bit in range(encoding.terms):
        if _random(population) < _FLIPS_PER_MUTANT / encoding.terms:
            pool[child, bit] = 1 - pool[child, bit]
    gene = encoding.terms + int(_random(population) * (pool.shape[1] - encoding.terms))
    # Cubing makes most steps small and leaves a few that cross the range.
    step = 2 * _random(population) - 1
    pool[child, gene] += step**3 * (encoding.most - encoding.least) + np.sign(step) * encoding.grain


@kernel_step
def _keep_best(population: Population, first: int, middle: int, stop: int) -> None:
    """Move the best of `ranking[first:stop]` to `first:middle`, in order of fitness.

    On a tie the earlier one stays ahead, so a child replaces a parent only if it is fitter.
    """
    ranking, fitness = population.ranking, population.fitness
    for place in range(first + 1, stop):
        row, at = ranking[place], min(place, middle)
        if fitness[row] > fitness[ranking[at - 1]]:
            ranking[place] = ranking[at - 1]
            at -= 1
            while at > first and fitness[row] > fitness[ranking[at - 1]]:
                ranking[at] = ranking[at - 1]
                at -= 1
            ranking[at] = row


@kernel_step
def _breed(population: Population, size: int, operators: Operators) -> tuple[int, int]:
    """Fill free rows with children: first the broods of crossover, then the mutants.

    Returns the places in `ranking` at which the broods end and at which the mutants end.
    """
    free = size
    for _ in range(size // 2):
        if _random(population) < operators.crossover:
            mother, father = _pick_parent(population, size), _pick_parent(population, size)
            _cross(population, mother, father, free, operators.blend)
            free += _BROOD
    broods_end = free
    for place in range(size):
        if _random(population) < operators.mutation:
            _mutate(population, population.ranking[place], population.ranking[free])
            free += 1
    return broods_end, free


@kernel_step
def _with_cut(population: Population, parent: int, child: int, term: int, position: int) -> float:
    """Copy a chromosome with one term's cut at a new position, and return the copy's fitness.

    Position 0 switches the term off.
    """
    pool = population.pool
    for place in range(pool.shape[1]):
        pool[child, place] = pool[parent, place]
    pool[child, term], pool[child, population.encoding.terms + term] = position > 0, position
    repair(pool, child, population.encoding)
    return _fitness_of(population, child)[0]


@kernel_step
def _climb(population: Population) -> int:
    """Coordinate ascent from the best chromosome, in place. Returns the number of evaluations."""
    best, spare, encoding = population.ranking[0], population.ranking[-1], population.encoding
    evaluations, before = 0, -np.inf
    while population.fitness[best] > before:
        before, has_tried_adding = population.fitness[best], False
        for term in range(1, encoding.terms):
            if population.pool[best, term] == 0:
                if has_tried_adding:  # One inactive term is as good as another.
                    continue
                has_tried_adding = True
            chosen = -1
            for position in range(len(encoding.grid.cuts)):
                fitness = _with_cut(population, best, spare, term, position)
                if fitness > population.fitness[best]:
                    population.fitness[best], chosen = fitness, position
            evaluations += len(encoding.grid.cuts)
            if chosen >= 0:
                _with_cut(population, best, best, term, chosen)
    return evaluations


@kernel_step
def _snapshot(population: Population, row: int, triangles: np.ndarray) -> None:
    """Write a chromosome's active terms into `triangles`, and NaN into the rows left over."""
    active = decode(population.pool, row, population.encoding, population.item.values, triangles)
    for term in range(active, len(triangles)):
        for corner in range(3):
            triangles[term, corner] = np.nan


@kernel_step
def _record(population: Population, history: np.ndarray, generation: int) -> float:
    """Write the best chromosome's fitness, suitability and large terms, and return the first."""
    best, suitability, large = _fitness_of(population, population.ranking[0])
    history[generation, 0], history[generation, 1] = best, suitability
    history[generation, 2] = large
    return best


@kernel
def evolve(
    founders: np.ndarray,
    item: ItemSums,
    encoding: Encoding,
    objective: Objective,
    operators: Operators,
    seed: int,
    cancelled: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Evolve one item's population.

    Returns the best triangles of the first and last generations (NaN for inactive terms), the
    best fitness, suitability and large terms of each generation, and the number of evaluations.
    If a user's fitness fails, the last triangles are those it failed on, and the history is NaN.
    """
    size, length = founders.shape
    rows = _POOL_FACTOR * size
    pool, fitness = np.empty((rows, length)), np.empty(rows)
    ranking, random_state = np.empty(rows, np.int64), np.empty(1, np.uint64)
    first, last = np.empty((encoding.terms, 3)), np.empty((encoding.terms, 3))
    supports = np.empty(encoding.terms)
    population = Population(
        item, encoding, objective, pool, fitness, ranking, last, supports, random_state
    )
    history = np.empty((operators.generations + 1, 3))
    random_state[0] = seed
    for row in range(rows):
        ranking[row] = row
        for place in range(length):
            pool[row, place] = founders[row % size, place]

    first_new, broods_end, stop = 0, size, size
    evaluations = improved = 0
    for generation in range(operators.generations + 1):
        for place in range(first_new, stop):
            repair(pool, ranking[place], encoding)
            fitness[ranking[place]] = _fitness_of(population, ranking[place])[0]
            if np.isnan(fitness[ranking[place]]) or cancelled[0]:
                _snapshot(population, ranking[place], last)
                history[0, 0] = np.nan
                return first, last, history[:1], evaluations
        evaluations += stop - first_new
        for brood in range(size, broods_end, _BROOD):  # The best two of each four live.
            _keep_best(population, brood, brood + _SURVIVORS, brood + _BROOD)
            fitness[ranking[brood + 2]] = fitness[ranking[brood + 3]] = -np.inf
        _keep_best(population, 0, size, stop)  # Step 6: the best of all survive.

        best = _record(population, history, generation)
        if generation == 0:
            _snapshot(population, ranking[0], first)
        elif best > history[generation - 1, 0]:
            improved = generation
        if generation - improved >= operators.stall:  # Step 7: the search has stalled.
            break
        first_new = size
        broods_end, stop = _breed(population, size, operators)
    if encoding.kind == CUTS:
        evaluations += _climb(population)
        _record(population, history, generation)
    _snapshot(population, ranking[0], last)
    return first, last, history[: generation + 1], evaluations
