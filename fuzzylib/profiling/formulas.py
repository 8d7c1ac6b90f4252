"""A column that is a formula of others: a weighted sum, or a product of powers.

A product is a sum of logarithms, so one search serves for both.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzzylib.profiling.as_one import AS_ONE
from fuzzylib.profiling.cells import Cells, where_known
from fuzzylib.profiling.correlation import agreement, ranks, rough_correlations
from fuzzylib.profiling.equations import Equation, sentence
from fuzzylib.profiling.notes import Fact, Notes, reached
from fuzzylib.profiling.phrases import words
from fuzzylib.profiling.relations import (
    FAR_BETTER,
    UNEXPLAINED,
    find_relations,
    unexplained_share,
    without_typos,
)
from fuzzylib.profiling.roles import givens

KIND = "formula"
_LEAST_AGREEMENT = 0.97
"""R² can rest on a few giants, so a formula must also give the ranks this well."""
_MOST_COLUMNS = 80
"""Of a wider table, those are searched that correlate most with some other."""
_LEAST_POSITIVE, _LARGEST = 0.5, 1e100
"""Logarithms are taken of a column that is positive so often. Larger values would overflow."""
_EXACT = 1e-6
"""What is left unexplained by rounding."""
_HIGHEST_MULTIPLE, _ROUNDING_COST = 4, 2
"""Round weights are whole multiples of the least, and may leave twice as much unexplained."""
_MOST_ODD_INPUTS, _ODD_UNEXPLAINED, _ODD_DIGITS = 3, 0.001, 3
"""A sum with other weights must be short and closer. Otherwise it is only a good regression."""
_TOTAL_WORDS = set(words("total tot sum overall"))
_DIFFERENCE_WORDS = set(words("net profit margin balance diff difference change gain range"))
_QUOTIENT_WORDS = set(words("bmi ratio pct percent percentage share avg average density margin"))


class Formula(NamedTuple):
    """The sum of the items' values or logarithms, times the `weights`, is about constant.

    `columns` holds those values or logarithms, in the sampled rows that have them all.
    """

    items: list[int]
    weights: np.ndarray
    columns: np.ndarray
    is_product: bool
    is_round: bool


def note_formulas(cells: Cells, notes: Notes) -> None:
    items = notes.in_play(cells.numeric)
    if len(items) > _MOST_COLUMNS:
        closest = {item: sizes.max() for item, sizes in rough_correlations(cells)}
        items = sorted(sorted(items, key=lambda item: -closest[item])[:_MOST_COLUMNS])
    formulas = [*_found(cells, items, is_product=False), *_found(cells, items, is_product=True)]
    inputs_of: dict[int, list[int]] = {}
    used: set[int] = set()
    for formula in sorted(formulas, key=lambda one: (not one.is_round, len(one.items))):
        # One without a new column follows from plainer ones. So, as a rule, does one with odd
        # weights that has two of their columns.
        old = len(used.intersection(formula.items))
        if old == len(formula.items) or (old > 1 and not formula.is_round):
            continue
        used.update(formula.items)
        equation = _solved(formula, _result(cells, notes, formula, inputs_of))
        inputs_of.setdefault(equation.items[0], []).extend(equation.items[1:])
        _note(cells, notes, equation)
    notes.link_chains(inputs_of)


def _note(cells: Cells, notes: Notes, equation: Equation) -> None:
    """A total says little that its parts do not. Any other result stays as a condition, since a
    ratio may well say more, and since the choice of the result is a guess."""
    result = {equation.items[0]} - notes.outcomes
    if (equation.weights > 0).all() and _is_named(cells, equation.items[0], _TOTAL_WORDS):
        notes.set_aside |= result
    else:
        notes.determined |= result
    if (equation.weights < 0).all():  # The shares of a whole all bear on each other.
        for item in equation.items:
            notes.link(item, set(equation.items) - {item})
    notes.facts.append(Fact(KIND, equation.items, sentence(cells.data, equation)))


def _found(cells: Cells, items: list[int], *, is_product: bool) -> Iterator[Formula]:
    columns = cells.sample(items)
    columns = np.where(abs(columns) < _LARGEST, columns, np.nan)
    if is_product:
        is_positive = columns > 0
        has_logarithm = is_positive.sum(1) >= _LEAST_POSITIVE * (~np.isnan(columns)).sum(1)
        columns = np.log(np.where(is_positive & has_logarithm[:, None], columns, np.nan))
    for places in find_relations(columns):
        members, known = [items[place] for place in places], np.array(where_known(*columns[places]))
        if formula := _examined(members, known, is_product, math.comb(len(items), len(places))):
            yield formula


def _examined(
    items: list[int], columns: np.ndarray, is_product: bool, tried: int
) -> Formula | None:
    """The formula among these items, if it stands up on all the sampled rows that have them."""
    clean = without_typos(columns)
    if not np.ptp(clean, axis=1).all():  # The few values of a mostly empty part are no typos.
        clean = columns
    # The direction of least variance treats all columns alike, as in total least squares. The one
    # that weighs most in it is the one that the others give best.
    correlation = np.corrcoef(clean)
    direction = np.linalg.eigh(correlation)[1][:, 0]
    main = int(abs(direction).argmax())
    weights = direction / clean.std(axis=1)

    def fitted_by(weights: np.ndarray) -> np.ndarray:
        return columns[main] - weights @ columns / weights[main]

    left = unexplained_share(columns[main], fitted_by(weights))
    left_by_one = 1 - np.delete(correlation[main], main) ** 2
    if left > UNEXPLAINED or left_by_one.min() < FAR_BETTER * max(left, _EXACT):
        return None
    if agreement(columns[main], fitted_by(weights), tried, len(items)) < _LEAST_AGREEMENT:
        return None
    allowed = min(_ROUNDING_COST * left + _EXACT, UNEXPLAINED)
    for rounded in _roundings(weights, is_product):
        if unexplained_share(columns[main], fitted_by(rounded)) <= allowed:
            return Formula(items, rounded, columns, is_product, is_round=True)
    # Odd powers that fit well are a law of nature, and so a finding.
    if is_product or len(items) - 1 > _MOST_ODD_INPUTS or left > _ODD_UNEXPLAINED:
        return None
    return Formula(items, weights, columns, is_product, is_round=False)


def _roundings(weights: np.ndarray, is_product: bool) -> Iterator[np.ndarray]:
    """Weights as a person may have chosen them, the plainest first."""
    if not weights.all():
        return
    yield np.sign(weights)
    multiples = np.round(weights / abs(weights).min())
    *others, greatest = np.sort(abs(multiples))
    is_mean = not is_product and greatest == sum(others) == len(others)
    if greatest <= _HIGHEST_MULTIPLE or is_mean:
        yield multiples


def _result(cells: Cells, notes: Notes, formula: Formula, inputs_of: dict[int, list[int]]) -> int:
    """The place of the column that was worked out from the others, which no equation can tell.

    A name can. So can a ratio's standing apart from sizes that all move as one. Failing those, it
    is the column that is alone on its side of the equation.
    """
    items, signs = formula.items, np.sign(formula.weights)
    are_close = np.corrcoef([ranks(column) for column in formula.columns]) >= AS_ONE
    telling_words = _QUOTIENT_WORDS if formula.is_product else _DIFFERENCE_WORDS
    given = givens(cells.data)

    def likelihood(place: int) -> tuple:
        item = items[place]
        # No column may have two formulas, or come to be worked out from itself.
        is_free = item not in inputs_of and not any(item in reached(inputs_of, i) for i in items)
        is_alone = np.count_nonzero(signs == signs[place]) == 1
        is_total = is_alone and _is_named(cells, item, _TOTAL_WORDS)
        is_named = _is_named(cells, item, telling_words)
        sizes = np.delete(np.delete(are_close, place, axis=0), place, axis=1)
        is_ratio = formula.is_product and len(sizes) > 2 and sizes.all()
        by_name = is_total, is_named, item not in given
        return is_free, by_name, is_ratio, is_alone, item in notes.outcomes, cells.variety(item)

    return max(range(len(items)), key=likelihood)


def _is_named(cells: Cells, item: int, telling_words: set[str]) -> bool:
    return not telling_words.isdisjoint(words(cells.data.labels[item]))


def _solved(formula: Formula, result: int) -> Equation:
    """The formula, with the column at the place `result` on the left."""
    inputs = [place for place in range(len(formula.items)) if place != result]
    weights = -formula.weights[inputs] / formula.weights[result]
    if not formula.is_round:
        weights = np.array([float(f"{weight:.{_ODD_DIGITS}g}") for weight in weights])
    items = [formula.items[place] for place in (result, *inputs)]
    return Equation(items, weights, formula.columns[[result, *inputs]], formula.is_product)
