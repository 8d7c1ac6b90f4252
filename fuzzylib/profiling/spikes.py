"""Spikes: a column's least or greatest value, where it is common and lies far from the rest.

Such a value is nearly always a code, as -200 is for "the sensor was off". It is a value of its own,
and no part of Low or High.
"""

import numpy as np

from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.core.transactions import Transactions

_NEIGHBOURS = 5
"""The usual step at one end of a column is the median among so many of its different values."""
_FAR_IN_STEPS, _FAR_IN_SPREADS = 10, 0.25
"""A gap is far if it is so many usual steps, and this share of the interquartile range."""
_FEWEST_VALUES, _MANY_VALUES, _WIDE_IN_STEPS = 3, 10, 4
"""Among many different values, a gap of fewer steps is far too if it is as wide as the
interquartile range. So is the step to the only value below zero."""
_MANY_ZEROS = 0.2
"""Where such a share of a column is 0, that is an amount like any other."""


def spikes(data: Transactions) -> dict[int, list[float]]:
    """The spikes of each item that has any."""
    items = () if data.quantities else data.numeric_items().tolist()
    return {item: found for item in items if (found := spikes_of(data, item))}


def spikes_of(data: Transactions, item: int) -> list[float]:
    """Of one item. A category is never one, and nor is an amount in a basket."""
    values = data.values_of(item)
    if data.quantities or item in data.categories or not len(values):
        return []
    ends = [values[0]] if _starts_with_spike(values, lower_end=True) else []
    if values[-1] == values[-min(FEWEST_ROWS, len(values))]:  # Turning the values costs time.
        rest = values[values > values[0]] if ends else values
        ends += [values[-1]] if _starts_with_spike(-rest[::-1], lower_end=False) else []
    return [float(end) for end in ends if not _is_of_few_records(data, item, end)]


def _is_of_few_records(data: Transactions, item: int, value: float) -> bool:
    """A join copies one rich customer's income to many rows, which makes no spike of it."""
    rows = data.rows_of(item)[data.values_of(item) == value]
    copies = (found.codes for found in data.dependence.repeats if data.items[item] in found.items)
    return any(len(np.unique(codes[rows])) < FEWEST_ROWS for codes in copies)


def _starts_with_spike(values: np.ndarray, *, lower_end: bool) -> bool:
    """Whether the first of some rising values is a spike."""
    count = values.searchsorted(values[0], "right")
    if count < FEWEST_ROWS or (values[0] == 0 and count >= _MANY_ZEROS * len(values)):
        return False
    rest = values[count:]
    steps = np.diff(rest)
    steps = steps[steps > 0]
    if len(steps) + 1 < _FEWEST_VALUES:
        return False
    gap, spread = rest[0] - values[0], rest[3 * len(rest) // 4] - rest[len(rest) // 4]
    step = np.median(steps[:_NEIGHBOURS])
    if gap >= max(_FAR_IN_STEPS * step, _FAR_IN_SPREADS * spread):
        return True
    is_wide = spread > 0 and gap >= max(_WIDE_IN_STEPS * step, spread)
    is_only_negative = lower_end and values[0] < 0 <= rest[0]
    return len(steps) + 1 >= _MANY_VALUES and bool(is_wide or is_only_negative)
