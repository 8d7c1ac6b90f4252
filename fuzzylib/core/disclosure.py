"""What may be passed on of a table, whose rows may be people.

Nothing that is shown should rest on fewer than `FEWEST_ROWS` rows. This is the threshold rule of
statistical disclosure control.
"""

import numpy as np

from fuzzylib.core.membership import CATEGORY
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions

FEWEST_ROWS = 5


def is_thin(counts: np.ndarray) -> np.ndarray:
    """Degrees are at most 1, so a count that is not thin comes from at least as many rows."""
    return counts.round(6) < FEWEST_ROWS


def thin_terms(terms: Terms, data: Transactions) -> np.ndarray:
    """Of terms made from this data. An amount of some goods tells of no one, however rare."""
    is_personal = (terms.table["shape"] == CATEGORY) | data.may_be_people
    return is_thin(terms.table["support"] * len(data)) & is_personal


def shown_ranges(data: Transactions, items: np.ndarray, *, public: bool) -> np.ndarray:
    """The least and the greatest value that may be shown of each numeric item.

    In a table they are the fifth from either end, or NaN if the item has too few values for that.
    """
    if public or data.quantities:
        return data.quantiles(items, [0, 1])
    ranges, enough = np.full((len(items), 2), np.nan), data.frequencies[items] >= 2 * FEWEST_ROWS
    ranges[enough, 0] = data.values[data.starts[items[enough]] + FEWEST_ROWS - 1]
    ranges[enough, 1] = data.values[data.starts[items[enough] + 1] - FEWEST_ROWS]
    return ranges
