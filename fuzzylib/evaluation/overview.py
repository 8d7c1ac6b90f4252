"""The `Overview` of a run on all the data: what the figures and the report need of it."""

import math
from pathlib import Path

import numpy as np

from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.disclosure import FEWEST_ROWS, thin_terms
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.evaluation.results import Overview, Summary
from fuzzylib.evaluation.worked_example import fp_tree, hedge_steps
from fuzzylib.mining.itemsets import Itemsets, term_supports
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.sizing import tightening
from fuzzylib.settings.method import Settings

SHOWN_RULES = 20
SCATTERED_RULES = 3_000
_CURVE_POINTS = 80
_LOWERING = 4
"""Where a support gives nothing, the advice is to divide it by this."""


def overview_of(
    summary: Summary,
    itemsets: Itemsets,
    rules: Rules,
    *,
    given: Settings,
    cleaning: dict[str, int],
    data: Transactions,
) -> Overview:
    """`given` are the settings before any threshold was tightened."""
    settings = itemsets.settings
    supports = [
        of_size[listed] for of_size, listed in zip(itemsets.supports, itemsets.listed, strict=True)
    ]
    sample = rules[:: max(1, math.ceil(len(rules) / SCATTERED_RULES))].measures
    return Overview(
        summary,
        shown=rules.leading(SHOWN_RULES),
        scatter=np.column_stack([sample["support"], sample["confidence"]]),
        curves={
            ("itemsets", "support"): _curve(np.concatenate(supports), settings.support),
            ("rules", "support"): _curve(rules.measures["support"], settings.support),
            ("rules", "confidence"): _curve(rules.measures["confidence"], settings.confidence),
        },
        notes=[
            *filter(None, [tightening(given, itemsets)]),
            *notes(itemsets, rules, len(data.items)),
        ],
        cleaning=cleaning,
        withheld_rules=rules.are_thin(data) & (not settings.public),
        withheld_terms=thin_terms(rules.terms, data) & (not settings.public),
        steps=hedge_steps(itemsets),
        tree=fp_tree(itemsets),
    )


def _curve(values: np.ndarray, threshold: float) -> np.ndarray:
    """Rows of a threshold and how many values reach it, evenly spaced in the count's logarithm."""
    if not len(values):
        return np.empty((0, 2))
    values = np.sort(values)
    ranks = np.geomspace(1, len(values), _CURVE_POINTS).round().astype(int)
    steps = np.unique(np.append(values[-ranks], min(threshold, values[0])))
    return np.column_stack([steps, len(values) - np.searchsorted(values, steps)])


def notes(itemsets: Itemsets, rules: Rules, items: int) -> list[str]:
    """Why there are no rules and what to try, and whether `max_length` may have hidden some."""
    settings, found = itemsets.settings, []
    support = f"min_support {settings.support:g}"
    if not itemsets.frequent[0].any():
        best = term_supports(itemsets.database, itemsets.importance).max(initial=0)
        advice = _lower(best, itemsets.database) if best else "check the terms against the data"
        found.append(f"No term reaches {support}. The best support is {best:.3g}; {advice}.")
    elif not any(listed.any() for listed in itemsets.listed[1:]) and not itemsets.cut_short:
        found.append(
            f"No two terms reach {support} together; {_lower(settings.support, itemsets.database)}."
        )
    elif not len(rules):
        found.append(
            f"No rule passes min_confidence {settings.confidence:g} and the `rules` settings; "
            "relax those, or lower min_support."
        )
    if isinstance(settings.terms, Path):
        found.append(f"Only the terms come from {settings.terms.name}; fuzzyrules mined the rules.")
        found += _unmatched(itemsets.database.terms, items, settings.terms.name)
    if settings.score is not None:
        found.append(
            f"The rules of {settings.score.name} are not among these, nor in any comparison; "
            "scores.csv measures them."
        )
    if itemsets.cut_short:
        found.append(
            f"The search ended at max_length {settings.max_length}; longer rules may exist."
        )
    return found


def _lower(support: float, database: FuzzyDatabase) -> str:
    """Advice on a support that gave nothing."""
    lower = support / _LOWERING
    if database.quantities or lower * len(database) >= FEWEST_ROWS:
        return f"try min_support {lower:.1g}"
    return f"a min_support of {lower:.1g} would let rules rest on fewer than five rows"


def _unmatched(terms: Terms, items: int, file: str) -> list[str]:
    """A slip in an edited file shows as an item without terms, and terms without an item."""
    bare = np.setdiff1d(np.arange(items), terms.table["item"])
    cases = {
        f"Items without terms in {file}, and so not mined": [terms.labels[item] for item in bare],
        f"Items of {file} that are not in the data": terms.labels[items:],
    }
    return [
        f"{case}: {len(names):,}, such as '{names[0]}'." for case, names in cases.items() if names
    ]
