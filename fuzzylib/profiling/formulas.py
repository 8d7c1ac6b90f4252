"""A column that is a formula of others: a weighted sum, or a product of powers.

A product is a sum of logarithms, so one search serves for both.
"""

import math
from typing import NamedTuple

import numpy as np

from fuzzylib.profiling.agreement import agreement, changes_agree
from fuzzylib.profiling.as_one import Correlations
from fuzzylib.profiling.cells import Cells, where_known
from fuzzylib.profiling.equations import Equation, sentence
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import names, words
from fuzzylib.profiling.relations import (
    FAR_BETTER,
    UNEXPLAINED,
    find_relations,
    unexplained_share,
    without_typos,
)

KIND = "formula"
LEAST_AGREEMENT = 0.97
"""R² can rest on a few giants, so a formula must also give the ranks this well."""
_MOST_COLUMNS = 80
"""Of a wider table, those are searched that correlate most with some other."""
_MOST_ODD_INPUTS = 3
"""A longer formula must have round weights. Otherwise it is only a regression that fits well."""
_LEAST_POSITIVE, _LARGEST = 0.5, 1e100
_EXACT = 1e-6
"""What is left unexplained by rounding."""
_ROUNDING_COST = 2
"""Round weights may leave so many times as much unexplained."""
_DERIVED_WORDS = {
    False: "total tot sum overall net profit margin balance diff difference change gain range",
    True: "bmi ratio rate per pct percent percentage share avg average mean density index",
}
"""Words in the name of a sum's result, and of a product's."""


class Formula(NamedTuple):
    """The sum of the items' values or logarithms, times the `weights`, is about constant."""

    items: list[int]
    weights: np.ndarray
    is_product: bool
    is_round: bool


def note_formulas(cells: Cells, notes: Notes, correlations: Correlations) -> None:
    by_closeness = correlations.items[np.argsort(-correlations.closest, kind="stable")]
    items = sorted(notes.in_play(by_closeness.tolist())[:_MOST_COLUMNS])
    inputs_of: dict[int, list[int]] = {}
    told: list[set[int]] = []
    for is_product in (False, True):
        columns = _on_scale(cells.sample(items), is_product)
        used: set[int] = set()
        for places, _ in find_relations(columns) if len(items) > 2 else ():
            members = [items[place] for place in places]
            # A relation with no new column follows from shorter ones.
            if len(members) < 3 or used.issuperset(members) or any(t <= {*members} for t in told):
                continue
            formula = _examined(cells, members, columns[places], is_product, len(items))
            if formula:
                used.update(members)
                told.append(set(members))
                _note(cells, notes, formula, inputs_of)
    notes.link_chains(inputs_of)


def _on_scale(columns: np.ndarray, is_product: bool) -> np.ndarray:
    columns = np.where(abs(columns) < _LARGEST, columns, np.nan)
    if not is_product:
        return columns
    is_positive = columns > 0
    is_positive &= is_positive.sum(-1, keepdims=True) >= _LEAST_POSITIVE * (~np.isnan(columns)).sum(
        -1, keepdims=True
    )
    return np.log(np.where(is_positive, columns, np.nan))


def _examined(
    cells: Cells, items: list[int], columns: np.ndarray, is_product: bool, among: int
) -> Formula | None:
    """The formula among these items, if it stands up on all the sampled rows that have them."""
    columns = np.array(where_known(*columns))
    clean = without_typos(columns)
    if not np.ptp(clean, axis=1).all():
        return None
    # The direction of least variance treats all columns alike. The one that weighs most in it is
    # the one that the others give best.
    correlation = np.corrcoef(clean)
    direction = np.linalg.eigh(correlation)[1][:, 0]
    main = int(abs(direction).argmax())
    weights = direction / clean.std(axis=1)
    weights /= weights[main]

    def left_by(weights: np.ndarray) -> float:
        return unexplained_share(columns[main], columns[main] - weights @ columns / weights[main])

    left = left_by(weights)
    by_one = 1 - np.delete(correlation[main], main) ** 2
    if left > UNEXPLAINED or by_one.min() < FAR_BETTER * max(left, _EXACT):
        return None
    allowed = min(_ROUNDING_COST * left + _EXACT, UNEXPLAINED)
    rounded = next(
        (w for w in _roundings(weights, is_product) if w.all() and left_by(w) <= allowed), None
    )
    if rounded is None and len(items) - 1 > _MOST_ODD_INPUTS:
        return None
    weights = weights if rounded is None else rounded
    tried = math.comb(among, len(items))
    fitted = (columns[main] - weights @ columns / weights[main]).round(9)
    if agreement(columns[main], fitted, tried, len(items)) < LEAST_AGREEMENT:
        return None
    if rounded is None and cells.data.dependence.time:
        whole = _on_scale(np.array([cells.column(item) for item in items]), is_product)
        if not changes_agree(cells.data, whole[main], whole[main] - weights @ whole, tried):
            return None
    return Formula(items, weights, is_product, rounded is not None)


def _roundings(weights: np.ndarray, is_product: bool) -> list[np.ndarray]:
    """Weights as a person may have chosen them, the plainest first."""
    whole = [np.sign(weights), np.round(weights / abs(weights).min())]
    if is_product:
        return [w for w in whole if abs(w).max() <= 4]
    digits = [np.array([float(f"{w:.{count}g}") for w in weights]) for count in (1, 2)]
    return [*(w for w in whole if abs(w).max() <= 100), *digits]


def _note(cells: Cells, notes: Notes, formula: Formula, inputs_of: dict[int, list[int]]) -> None:
    items, weights, is_product, is_round = formula
    written = cells.sample(items)
    if (weights == weights[0]).all() and np.isin(written[~np.isnan(written)], (0, 1)).all():
        # These are the categories of one column, and none is less of a condition than the rest.
        for place, item in enumerate(items):
            notes.link(item, items[:place])
        text = f"Of {names(cells.data, sorted(items))}, the same number are 1 in each row."
        if np.nanmedian(written.sum(axis=0)) == 1:
            text = f"Each row has a 1 in just one of {names(cells.data, sorted(items))}."
        notes.facts.append(Fact(KIND, sorted(items), text))
        return
    result = max(range(len(items)), key=lambda place: _derivedness(cells, notes, formula, place))
    inputs = sorted(set(range(len(items))) - {result}, key=items.__getitem__)
    inputs_of.setdefault(items[result], []).extend(items[place] for place in inputs)
    notes.set_aside |= {items[result]} - notes.outcomes
    order = [result, *inputs]
    equation = Equation(
        [items[place] for place in order],
        -weights[inputs] / weights[result],
        np.array(where_known(*_on_scale(written[order], is_product))),
        is_product,
    )
    notes.facts.append(Fact(KIND, equation.items, sentence(cells.data, equation, is_round)))


def _derivedness(cells: Cells, notes: Notes, formula: Formula, place: int) -> tuple:
    """An equation does not say which column was worked out from the others. Its name may. Failing
    that it is the one that stands alone on its side, and then the one with the most values."""
    item, signs = formula.items[place], np.sign(formula.weights)
    named = set(words(cells.data.labels[item])) & set(_DERIVED_WORDS[formula.is_product].split())
    is_alone = np.count_nonzero(signs == signs[place]) == 1
    variety = np.count_nonzero(np.diff(cells.data.values_of(item)))
    return item not in notes.set_aside, bool(named), is_alone, item in notes.outcomes, variety, item
