"""The antecedents that would gain most for a goal, by a beam search.

Every single condition is tried. The `BEAM` best antecedents of one length are then each extended by
each condition of a pool, which holds the best single ones.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.findings.design import Antecedent, Design
from fuzzylib.findings.products import POOL
from fuzzylib.findings.regression import Regression

BEAM = 12
DISCOUNT = 0.85
"""The merit is the gain times this for each further condition, and for each amount in place of "is
bought". So each of those must raise the gain by a sixth."""
_COMMONNESS_PENALTY = 0.05
"""A condition and its opposite gain about the same. This lets the rarer win, whose sentence is
sharper."""
_KEPT_OF_EACH_LENGTH = 24
_ALIKE_IN_POOL, _ALIKE_IN_BEAM = 4, 2
"""Antecedents are alike if they differ only in their ranges. Past so many, others come first."""
_LOOKED_AT = 4
"""To find enough that are not alike, so many times the wanted number are looked at."""


class Candidate(NamedTuple):
    """`margin` is the gain beyond that of its best condition alone, or all of it for a lone one."""

    merit: float
    gain: float
    margin: float
    antecedent: Antecedent


def best_candidates(
    regression: Regression, barred: frozenset[int], longest: int
) -> list[Candidate]:
    """The best of each length up to `longest`, best first, without the `barred` items."""
    design = regression.design
    is_barred, single_gains = np.zeros(len(design.data.items), bool), np.zeros(len(design.items))
    is_barred[list(barred)], single_gains[design.regressors] = True, regression.single_gains
    # The antecedents of one length are the rows of an array of conditions.
    antecedents = design.regressors[~is_barred[design.items[design.regressors]]].reshape(-1, 1)
    gains = single_gains[antecedents[:, 0]]
    pooled = np.sort(_best_varied(design, antecedents, np.abs(gains), POOL, _ALIKE_IN_POOL))
    pool = antecedents[pooled, 0]

    found: list[Candidate] = []
    for length in range(1, longest + 1):
        merits = gains * discounts(design, antecedents)
        most_alike = _ALIKE_IN_POOL if length == 1 else _ALIKE_IN_BEAM
        best = _best_varied(design, antecedents, merits, _KEPT_OF_EACH_LENGTH, most_alike)
        best = best[merits[best] > 0]
        margins = gains[best]
        if length > 1:
            margins = margins - single_gains[antecedents[best]].max(axis=1, initial=0)
        figures = merits[best].tolist(), gains[best].tolist(), margins.tolist()
        found += map(Candidate, *figures, map(tuple, antecedents[best].tolist()))
        if length == longest or not len(antecedents):
            break
        if length == 1:
            antecedents, merits = antecedents[pooled], merits[pooled]
        beam = antecedents[_best_varied(design, antecedents, np.abs(merits), BEAM, _ALIKE_IN_BEAM)]
        antecedents, gains = _extended(regression, beam, pool)
    return sorted(found, reverse=True)


def _extended(
    regression: Regression, beam: np.ndarray, pool: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each antecedent of the beam with each condition of another item, once, and their gains."""
    design = regression.design
    of_another_item = (design.items[beam][:, :, None] != design.items[pool]).all(axis=1)
    in_beam, in_pool = np.nonzero(of_another_item)
    places = np.sort(np.column_stack([pool.searchsorted(beam)[in_beam], in_pool]), axis=1)
    # Its places in the pool, read as the digits of a number, tell an antecedent from all others.
    distinct = np.unique(places @ POOL ** np.arange(places.shape[1]), return_index=True)[1]
    wanted = in_beam[distinct], in_pool[distinct]
    products = design.extension_products(beam, pool, regression.columns(), wanted)
    return pool[places[distinct]], regression.gains(*products)


def discounts(design: Design, antecedents: np.ndarray) -> np.ndarray:
    """Each antecedent's merit over its gain."""
    database = design.database
    return _discounts(antecedents, design.is_amount, database.counts, database.full_count)


@kernel
def _discounts(
    antecedents: np.ndarray, is_amount: np.ndarray, counts: np.ndarray, full_count: int
) -> np.ndarray:
    factors = np.empty(len(antecedents))
    for at in range(len(antecedents)):
        factor, count = 1 / DISCOUNT, 0  # The first condition is free.
        for member in range(antecedents.shape[1]):
            condition = antecedents[at, member]
            factor *= DISCOUNT**2 if is_amount[condition] else DISCOUNT
            count += counts[condition]
        factors[at] = factor * (1 - _COMMONNESS_PENALTY * count / full_count)
    return factors


def _best_varied(
    design: Design, antecedents: np.ndarray, merits: np.ndarray, count: int, most_alike: int
) -> np.ndarray:
    """The places of the `count` best antecedents, with no more alike than need be."""
    others = len(merits) - _LOOKED_AT * count
    least = np.partition(merits, others)[others] if others > 0 else -np.inf
    best = np.flatnonzero(merits >= least)
    best = best[(-merits[best]).argsort(kind="stable")[: _LOOKED_AT * count]]
    return _unlike_first(best, antecedents, design.items, design.is_presence, most_alike)[:count]


@kernel
def _unlike_first(
    best: np.ndarray,
    antecedents: np.ndarray,
    items: np.ndarray,
    is_presence: np.ndarray,
    most_alike: int,
) -> np.ndarray:
    """`best`, with those at the end that come after `most_alike` others like them."""
    hashes, must_wait = np.zeros(len(best), np.int64), np.zeros(len(best), np.bool_)
    for at in range(len(best)):
        for member in range(antecedents.shape[1]):
            condition = antecedents[best[at], member]
            hashes[at] = hashes[at] * 1_000_003 + 2 * items[condition] + is_presence[condition]
        alike = 0
        for before in range(at):
            alike += hashes[before] == hashes[at]
        must_wait[at] = alike >= most_alike
    return np.concatenate((best[~must_wait], best[must_wait]))
