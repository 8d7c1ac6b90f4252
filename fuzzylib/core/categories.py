"""Finding the categories of some terms in data that may spell or store them otherwise."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from fuzzylib.common.names import fold, positions
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError

ABSENT = -1e300
"""The code of a category that the data lacks. No value is so low."""


def category_codes(
    data: Transactions, terms: Terms, chosen: np.ndarray, items: np.ndarray
) -> np.ndarray:
    """The value in the data of each of the `chosen` terms. `items` has the data's number for the
    item of every term, or -1."""
    codes = np.full(len(chosen), ABSENT)
    for item in np.unique(items[chosen]).tolist():
        if item >= 0 and data.frequencies[item]:
            of_item = items[chosen] == item
            names = [terms.names[term] for term in chosen[of_item]]
            codes[of_item] = codes_of(data, item, names)
    return codes


def codes_of(data: Transactions, item: int, categories: Sequence[float | str]) -> list[float]:
    """The values that an item of the data has for some categories or numbers."""
    names = list(map(str, categories))
    if item in data.categories:
        return _by_name(names, data.categories[item])
    return _by_value(names, data.labels[item])


def _by_name(names: list[str], categories: list[str]) -> list[float]:
    codes = positions(categories, list(map(_without_point, categories)))
    return [codes.get(fold(n), codes.get(fold(_without_point(n)), ABSENT)) for n in names]


def _without_point(category: str) -> str:
    """pandas writes 2 as 2.0 in a column that has a gap."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", category)


def _by_value(names: list[str], label: str) -> list[float]:
    """Categories such as 1, 2 and 3 may be stored as numbers. 007 and 7 can then not be told
    apart."""
    numbers = {name: _as_number(name) for name in names}
    uses = Counter(number for number in numbers.values() if number != ABSENT)
    if not uses or max(uses.values()) > 1:
        raise FuzzyRulesError(
            f"'{label}' holds numbers where categories such as '{names[0]}' are expected; "
            "give it as text, and list it in `nominal`"
        )
    return [numbers[name] for name in names]


def _as_number(category: str) -> float:
    try:
        return float(category) if np.isfinite(float(category)) else ABSENT
    except ValueError:
        return ABSENT
