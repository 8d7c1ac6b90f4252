"""A number that is a sum over categories, as a monthly bill is over the services taken.

It is found by least squares on an indicator of each category: y = c + Σ amountⱼ [category j].
"""

import math

import numpy as np

from fuzzylib.profiling.cells import Cells
from fuzzylib.profiling.correlation import agreement
from fuzzylib.profiling.formulas import KIND
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import name, names
from fuzzylib.profiling.relations import FAR_BETTER, MATTERS, RIDGE, UNEXPLAINED, standardised

_MOST_INDICATORS, _ROWS_PER_INDICATOR = 100, 5
_LEAST_AGREEMENT = 0.8
"""Of the sum's ranks with the column's. It is low because a short price list gives many ties."""


def note_price_lists(cells: Cells, notes: Notes) -> None:
    numbers = [item for item in notes.in_play(cells.numeric) if item not in notes.determined]
    numbers = [item for item in numbers if not np.isnan(cells.sample([item])).any()]
    indicators, owners = _indicators(cells, notes)
    if not numbers or len(set(owners)) < 2:
        return
    columns = standardised(cells.sample(numbers))
    for item, column, fitted in zip(numbers, columns, _fitted(indicators, columns), strict=True):
        if 1 - column @ fitted > UNEXPLAINED:
            continue
        inputs = _inputs(indicators, owners, column)
        tried = len(numbers) * math.comb(len(set(owners)), len(inputs))
        if inputs and agreement(column, fitted, tried, len(indicators)) >= _LEAST_AGREEMENT:
            notes.link(item, inputs)
            notes.set_aside |= {item} - notes.outcomes
            sentence = (
                f"{name(cells.data, item)} follows a price list: "
                f"it adds an amount for each of {names(cells.data, inputs)}."
            )
            notes.facts.append(Fact(KIND, [item, *inputs], sentence))


def _indicators(cells: Cells, notes: Notes) -> tuple[np.ndarray, np.ndarray]:
    """Indicators by sampled rows, and the item of each. Columns with few categories come first.

    The first category of each is the base, unless its blanks are. A gap that repeats another
    column is left to that one.
    """
    nominal = sorted(notes.in_play(cells.nominal), key=cells.variety)
    sample = cells.sample(nominal)
    room = min(_MOST_INDICATORS, sample.shape[1] // _ROWS_PER_INDICATOR)
    indicators: list[np.ndarray] = []
    owners: list[int] = []
    for item, column in zip(nominal, sample, strict=True):
        codes = np.unique(column[~np.isnan(column)])
        codes = codes if np.isnan(column).any() and item not in notes.repeated_gaps else codes[1:]
        if len(owners) + len(codes) > room:
            break
        indicators += [column == code for code in codes]
        owners += [item] * len(codes)
    design = np.array(indicators, float).reshape(len(owners), sample.shape[1])
    return standardised(design), np.array(owners, int)


def _fitted(indicators: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Both are standardised, so R² is the product of a column with its fit."""
    gram = indicators @ indicators.T + RIDGE * np.eye(len(indicators))
    return np.linalg.solve(gram, indicators @ columns.T).T @ indicators


def _inputs(indicators: np.ndarray, owners: np.ndarray, column: np.ndarray) -> list[int]:
    """The items that the sum needs, by backward elimination. None, if one item does as well."""

    def left_by(items: set[int]) -> float:
        fitted = _fitted(indicators[np.isin(owners, list(items))], column)
        return max(1 - column @ fitted, math.sqrt(RIDGE))

    inputs = set(owners.tolist())
    left, alone = left_by(inputs), {item: left_by({item}) for item in sorted(inputs)}
    if min(alone.values()) < FAR_BETTER * left:
        return []
    for item in sorted(alone, key=lambda item: -alone[item]):
        if left_by(inputs - {item}) <= min(MATTERS * left, UNEXPLAINED):
            inputs.remove(item)
    return sorted(inputs)
