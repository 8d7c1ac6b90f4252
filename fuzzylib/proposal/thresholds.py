"""Finding thresholds at which a method gives a useful number of rules."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fuzzylib.chain import Chain
from fuzzylib.common.compiled import usable_cores
from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import LimitError
from fuzzylib.rules.sizing import SENSIBLE_RULES
from fuzzylib.settings.method import Settings
from fuzzylib.settings.recipe import Recipe

SUPPORTS = (0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)
CONFIDENCES = (0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)
LENGTHS = (4, 3, 2)
ENOUGH = 50
"""Useful rules: significant, not redundant, and with a lift of at least `MIN_LIFT`."""
MIN_LIFT = 1.2
_A_FEW = 10
_SOUND_COUNT, _LEAST_COUNT = 10, 2
"""Rules with a lower count than the first are mostly chance, and only a last resort."""
_LIMITS = {"max_itemsets": 200_000, "max_rules": 5 * SENSIBLE_RULES}
_ROWS_TRIED = 100_000


class Choice(NamedTuple):
    min_support: float
    min_confidence: float
    max_length: int
    rules: int
    useful: int
    concluded: frozenset[int] = frozenset()
    """The items that the rules conclude about."""


def propose_thresholds(data: Transactions, method: dict[str, Any]) -> Choice:
    """The highest support with enough useful rules at a confidence of 0.5, or the best tried."""
    tried: list[Choice] = []
    for choice in _choices(data, method):
        if choice.useful >= ENOUGH and choice.min_confidence >= 0.5:
            return choice
        has_a_few = any(max(c.useful, c.rules // ENOUGH) >= _A_FEW for c in tried)
        least = _SOUND_COUNT if has_a_few else _LEAST_COUNT
        if choice.min_support < 0.1 and choice.min_support * len(data) < least:
            break
        tried.append(choice)
    if not any(choice.rules for choice in tried):
        return Choice(tried[-1].min_support if tried else SUPPORTS[0], 0.5, LENGTHS[-1], 0, 0)
    return max(tried, key=_merit)


def _merit(choice: Choice) -> tuple[float, ...]:
    """Fewer rules that are worth believing serve better than many that are not. Where none
    is, a high confidence at a low support would only be chance, so the support decides."""
    a_few = min(choice.useful, _A_FEW), min(choice.rules, _A_FEW)
    confidence = choice.min_confidence if choice.useful else 0
    return *a_few, confidence, choice.min_support, -choice.rules


def _choices(data: Transactions, method: dict[str, Any]) -> Iterator[Choice]:
    """From high thresholds to low, those whose list of rules has a sensible size."""
    data, threads = data.sample(_ROWS_TRIED, seed=0), usable_cores()
    databases: dict[str, Any] = {}
    supports = [s for s in SUPPORTS if data.quantities or round(s * len(data), 6) >= FEWEST_ROWS]
    lengths = list(LENGTHS)
    while supports and lengths:
        thresholds = {"min_support": supports[0], "min_confidence": CONFIDENCES[-1]}
        given = {**method, **_LIMITS, **thresholds, "max_length": lengths[0]}
        settings = Settings.parse(given).resolved()
        recipe = repr(Recipe.of(settings))
        database = databases.get(recipe)
        chain = Chain(
            settings=settings, threads=threads, advise=False, data=data, database=database
        )
        databases = {recipe: chain.fuzzify()}
        try:
            mined = chain.find_rules()
        except LimitError:
            del lengths[0]
            continue
        found, items = mined.measures, mined.terms.table["item"][mined.consequents]
        useful = ~found["redundant"] & (found["lift"] >= MIN_LIFT) & (found["p_value"] <= 0.05)
        kept = {least: found["confidence"] >= least for least in CONFIDENCES}
        if kept[CONFIDENCES[0]].sum() > SENSIBLE_RULES:
            del lengths[0]
            continue
        for least, confident in kept.items():
            if (rules := int(confident.sum())) <= SENSIBLE_RULES:
                sizes = (
                    rules,
                    int((useful & confident).sum()),
                    frozenset(np.unique(items[confident]).tolist()),
                )
                yield Choice(supports[0], least, lengths[0], *sizes)
        del supports[0]
