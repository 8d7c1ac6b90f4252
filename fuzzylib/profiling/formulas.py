"""A column that is a formula of others: a weighted sum, or a product of powers.

A product is a sum of logarithms, so one search serves for both.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzzylib.profiling.agreement import agreement, changes_agree
from fuzzylib.profiling.as_one import Correlations
from fuzzylib.profiling.cells import Cells, where_known
from fuzzylib.profiling.equations import Equation, sentence
from fuzzylib.profiling.notes import Fact, Notes, reached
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
"""A longer sum must have round weights. Otherwise it is only a regression that fits well."""
_LEAST_POSITIVE, _LARGEST = 0.5, 1e100
"""Logarithms are taken of a column that is positive so often. Larger values would overflow."""
_EXACT = 1e-6
"""What is left unexplained by rounding."""
_ROUNDING_COST = 2
"""Round weights may leave so many times as much unexplained."""
_HIGHEST_POWER, _HIGHEST_MULTIPLE = 4, 100
_TOTAL_WORDS = set(words("total tot sum overall amount"))
_DIFFERENCE_WORDS = set(words("net profit margin balance diff difference change gain range"))
_QUOTIENT_WORDS = set(words("bmi ratio pct percent percentage share avg average density margin"))


class Formula(NamedTuple):
    """The sum of the items' values or logarithms, times the `weights`, is about constant."""

    items: list[int]
    weights: np.ndarray
    is_product: bool
    is_round: bool
    unexplained: float


def note_formulas(cells: Cells, notes: Notes, correlations: Correlations) -> None:
    by_closeness = correlations.items[np.argsort(-correlations.closest, kind="stable")]
    items = sorted(notes.in_play(by_closeness.tolist())[:_MOST_COLUMNS])
    formulas = [*_found(cells, items, is_product=False), *_found(cells, items, is_product=True)]
    formulas.sort(key=lambda one: (not one.is_round, len(one.items), round(one.unexplained, 9)))
    inputs_of: dict[int, list[int]] = {}
    used: set[int] = set()
    for formula in formulas:
        # One without a new column follows from plainer ones. So, as a rule, does a mere fit that
        # has two of their columns.
        if used.issuperset(formula.items) or (
            not formula.is_round and len(used.intersection(formula.items)) > 1
        ):
            continue
        if not _note_flags(cells, notes, formula):
            _note_equation(cells, notes, formula, inputs_of)
        used.update(formula.items)
    notes.link_chains(inputs_of)


def _found(cells: Cells, items: list[int], *, is_product: bool) -> Iterator[Formula]:
    columns = _on_scale(cells.sample(items), is_product)
    for places in find_relations(columns):
        members = [items[place] for place in places]
        if len(members) > 2 and (
            formula := _examined(cells, members, columns[places], is_product, len(items))
        ):
            yield formula


def _on_scale(columns: np.ndarray, is_product: bool) -> np.ndarray:
    columns = np.where(abs(columns) < _LARGEST, columns, np.nan)
    if not is_product:
        return columns
    is_positive = columns > 0
    is_positive &= (is_positive.sum(1) >= _LEAST_POSITIVE * (~np.isnan(columns)).sum(1))[:, None]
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
    plain = _roundings(weights, columns, is_product, left)
    rounded = next((w for w in plain if w.all() and left_by(w) <= allowed), None)
    if rounded is not None:
        weights = rounded
    elif len(items) - 1 > _MOST_ODD_INPUTS or (is_product and left > UNEXPLAINED / FAR_BETTER):
        return None  # Odd powers that fit fairly well are a law of nature, and so a finding.
    tried = math.comb(among, len(items))
    fitted = (columns[main] - weights @ columns / weights[main]).round(9)
    if agreement(columns[main], fitted, tried, len(items)) < LEAST_AGREEMENT:
        return None
    if rounded is None and cells.data.dependence.time:
        whole = _on_scale(np.array([cells.column(item) for item in items]), is_product)
        if not changes_agree(cells.data, whole[main], whole[main] - weights @ whole, tried):
            return None
    return Formula(items, weights, is_product, rounded is not None, left)


def _roundings(
    weights: np.ndarray, columns: np.ndarray, is_product: bool, left: float
) -> Iterator[np.ndarray]:
    """Weights as a person may have chosen them, the plainest first."""
    yield np.sign(weights)
    multiples = np.round(weights / abs(weights).min())
    if abs(multiples).max() <= (
        _HIGHEST_POWER if is_product or left > _EXACT else _HIGHEST_MULTIPLE
    ):
        yield multiples
    for digits in () if is_product else (1, 2, 3) if left <= _EXACT else (1, 2):
        decimals = np.array([float(f"{weight:.{digits}g}") for weight in weights])
        rest = decimals @ columns
        # Any fit can be rounded. It looks chosen if it is exact, or needs no constant.
        if left <= _EXACT or abs(np.median(rest)) <= np.median(abs(rest - np.median(rest))):
            yield decimals


def _note_flags(cells: Cells, notes: Notes, formula: Formula) -> bool:
    """Whether the formula only shows that some columns of 0 and 1 are the categories of one."""
    sample = np.array(where_known(*cells.sample(formula.items)))
    is_flag = np.isin(sample, (0, 1)).all(axis=1)
    flags = np.array(formula.items)[is_flag].tolist()
    numbers = [item for item in formula.items if item not in flags]
    if len(numbers) > 1 or sample[is_flag].sum(axis=0).max() > 1:
        return False
    for item in formula.items:
        notes.link(item, set(formula.items) - {item})
    if numbers:
        notes.set_aside |= set(flags) - notes.outcomes
        text = f"{names(cells.data, flags)} only mark values of {names(cells.data, numbers)}."
    else:
        text = f"A row has a 1 in just one of {names(cells.data, flags)}."
    notes.facts.append(Fact(KIND, [*numbers, *flags], text))
    return True


def _note_equation(
    cells: Cells, notes: Notes, formula: Formula, inputs_of: dict[int, list[int]]
) -> None:
    items, weights, is_product, is_round, unexplained = formula
    places = sorted(range(len(items)), key=lambda at: _derivedness(cells, notes, formula, at))
    if items[places[-1]] in inputs_of and unexplained > _EXACT:
        return  # That column has its formula, of which this is a variant.
    # No column may come to be worked out from itself.
    free = [at for at in places if not any(items[at] in reached(inputs_of, i) for i in items)]
    result = ([at for at in free if items[at] not in inputs_of] or places)[-1]
    inputs = [at for at in range(len(items)) if at != result]
    inputs_of.setdefault(items[result], []).extend(items[at] for at in inputs)
    notes.set_aside |= {items[result]} - notes.outcomes
    ordered = [items[at] for at in (result, *inputs)]
    columns = np.array(where_known(*_on_scale(cells.sample(ordered), is_product)))
    equation = Equation(ordered, -weights[inputs] / weights[result], columns, is_product)
    notes.facts.append(Fact(KIND, ordered, sentence(cells.data, equation, is_round)))


def _derivedness(cells: Cells, notes: Notes, formula: Formula, place: int) -> tuple:
    """How much a column looks like the one that was worked out from the others.

    The equation cannot tell. A name can, and so can the endless digits of a quotient. Failing
    those, it is the column that stands alone on its side.
    """
    item, signs = formula.items[place], np.sign(formula.weights)
    named = set(words(cells.data.labels[item]))
    is_alone = np.count_nonzero(signs == signs[place]) == 1
    is_total = is_alone and bool(named & _TOTAL_WORDS)
    is_named = bool(named & (_QUOTIENT_WORDS if formula.is_product else _DIFFERENCE_WORDS))
    quartiles = cells.data.quantiles(np.array([item]), [0.25, 0.5, 0.75], observed=True)[0]
    is_endless = any(
        not math.isclose(q, float(f"{q:.6g}"), rel_tol=1e-7) for q in quartiles if q % 1
    )
    is_quotient = formula.is_product and is_endless
    return is_total, is_named, is_quotient, is_alone, item in notes.outcomes, cells.variety(item)
