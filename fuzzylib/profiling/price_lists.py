"""A number that is a sum over categories, as a monthly bill is over the services taken.

It is found by regression on an indicator of each category.
"""

import math

import numpy as np

from fuzzylib.profiling.agreement import agreement
from fuzzylib.profiling.cells import Cells
from fuzzylib.profiling.formulas import KIND, LEAST_AGREEMENT
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import name, names
from fuzzylib.profiling.relations import FAR_BETTER, TYPOS, UNEXPLAINED

_MOST_CATEGORIES, _MOST_INDICATORS, _ROWS_PER_INDICATOR = 30, 100, 5
_SUSPECT = 0.8
"""The least R² of a suspect, before its typos are taken out."""
_MATTERS = 1.5
"""Without a column that matters, so many times as much is unexplained."""
_MOST_SUSPECTS = 10
_RIDGE, _EXACT = 1e-7, 1e-9


def note_price_lists(cells: Cells, notes: Notes) -> None:
    numbers = [item for item in notes.in_play(cells.numeric) if item not in notes.determined]
    indicators, owners = _indicators(cells, notes)
    if not numbers or len(set(owners)) < 2:
        return
    columns = cells.sample(numbers)
    for place in _suspects(indicators, columns)[:_MOST_SUSPECTS]:
        item, known = numbers[place], ~np.isnan(columns[place])
        if inputs := _inputs(indicators[:, known], owners, columns[place, known], len(numbers)):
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
        if len(codes) > min(_MOST_CATEGORIES, room - len(owners)):
            break
        indicators += [column == code for code in codes]
        owners += [item] * len(codes)
    return np.array(indicators, float).reshape(len(owners), sample.shape[1]), np.array(owners, int)


def _centred(rows: np.ndarray) -> np.ndarray:
    return rows - rows.mean(axis=-1, keepdims=True)


def _solved(gram: np.ndarray, products: np.ndarray) -> np.ndarray:
    return np.linalg.solve(gram + _RIDGE * np.eye(len(gram)), products)


def _suspects(indicators: np.ndarray, columns: np.ndarray) -> list[int]:
    """The places of the columns that the categories mostly explain, the best first.

    Extremes are clipped, and a gap counts as the median, which lowers R² by about its share.
    """
    counts = (~np.isnan(columns)).sum(axis=1)
    at = np.outer(np.maximum(counts - 1, 0), [TYPOS, 0.5, 1 - TYPOS]).astype(int)
    least, middle, most = np.take_along_axis(np.sort(columns), at, axis=1).T[:, :, None]
    filled = np.where(np.isnan(columns), middle, columns.clip(least, most))
    filled = _centred(np.nan_to_num((filled - middle) / np.where(most > least, most - least, 1)))
    design = _centred(indicators)
    products = design @ filled.T
    explained = (products * _solved(design @ design.T, products)).sum(axis=0)
    shares = explained / np.maximum((filled**2).sum(axis=1) * counts / columns.shape[1], _EXACT)
    shares[counts < _ROWS_PER_INDICATOR * len(indicators)] = 0
    return [int(place) for place in np.argsort(-shares, kind="stable") if shares[place] >= _SUSPECT]


def _inputs(
    indicators: np.ndarray, owners: np.ndarray, column: np.ndarray, numbers: int
) -> list[int]:
    """The items whose categories add up to the column, or none."""
    column = column / abs(column).max()
    kept = np.arange(len(column))
    for _ in range(2):  # A gross typo hides the lesser ones.
        design, goal = _centred(indicators[:, kept]), _centred(column[kept])
        errors = abs(goal - _solved(design @ design.T, design @ goal) @ design)
        kept = kept[errors.argsort(kind="stable")[: len(kept) - round(TYPOS / 2 * len(kept))]]
    design, goal = _centred(indicators[:, kept]), _centred(column[kept])
    gram, products, total = design @ design.T, design @ goal, goal @ goal

    def left_by(items: set[int]) -> float:
        used = np.isin(owners, list(items))
        explained = products[used] @ _solved(gram[np.ix_(used, used)], products[used])
        return max(1 - explained / total, _EXACT) if total > 0 else 1.0

    inputs = set(owners.tolist())
    left = left_by(inputs)
    if left > UNEXPLAINED:
        return []
    alone = {item: left_by({item}) for item in sorted(inputs)}
    if min(alone.values()) < FAR_BETTER * left:
        return []
    for item in sorted(alone, key=lambda item: -alone[item]):
        if left_by(inputs - {item}) <= min(_MATTERS * left + 100 * _EXACT, UNEXPLAINED):
            inputs.remove(item)
    fitted = (_solved(gram, products) @ design).round(6)
    tried = numbers * math.comb(len(alone), len(inputs))
    return sorted(inputs) if agreement(goal, fitted, tried, len(gram)) >= LEAST_AGREEMENT else []
