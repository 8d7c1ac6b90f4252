"""Terms with their peaks at the centres of fuzzy c-means (Bezdek 1981), one item at a time.

With a fuzzifier of 2, it minimises the sum of m[i, k]^2 (x[i] - c[k])^2 over values i and centres
k, by repeating two updates:

    m[i, k] = (x[i] - c[k])^-2 / sum over j of (x[i] - c[j])^-2
    c[k]    = sum over i of m[i, k]^2 x[i] / sum over i of m[i, k]^2
"""

import numpy as np

from fuzzylib.common.compiled import in_parallel, kernel
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.learning.shapes import from_corners, partition
from fuzzylib.settings.registry import TermCount

_ROUNDS = 500
_TOLERANCE = 1e-7
"""The search ends when no centre moves by more than this share of the distance between the outer
two."""
_TINY = 1e-100
"""Keeps a value that lies exactly on a centre from causing a division by zero."""


def cmeans(data: Transactions, items: np.ndarray, settings: TermCount, threads: int) -> Terms:
    count = settings.n_terms

    def centres(item: int) -> np.ndarray:
        values, weights = np.unique(data.values_of(item), return_counts=True)
        if len(values) <= count:
            return np.resize(values, count)
        scaled = (values - values[0]) / np.ptp(values)
        found = scaled[((np.arange(count) + 0.5) * len(values) / count).astype(int)]
        _move_centres(scaled, weights, found, np.empty((3, count)))
        return values[0] + found * np.ptp(values)

    peaks = np.reshape(list(in_parallel(centres, items.tolist(), threads)), (-1, count))
    return from_corners(data, items, partition(peaks))


@kernel
def _move_centres(
    values: np.ndarray, weights: np.ndarray, centres: np.ndarray, scratch: np.ndarray
) -> None:
    """Repeat the two updates on `centres`, in place. Value i occurs `weights[i]` times."""
    nearness, mass, moment = scratch[0], scratch[1], scratch[2]
    for _ in range(_ROUNDS):
        for centre in range(len(centres)):
            mass[centre] = moment[centre] = 0
        for at in range(len(values)):
            total = 0.0
            for centre in range(len(centres)):
                nearness[centre] = 1 / ((values[at] - centres[centre]) ** 2 + _TINY)
                total += nearness[centre]
            for centre in range(len(centres)):
                pull = weights[at] * (nearness[centre] / total) ** 2
                mass[centre] += pull
                moment[centre] += pull * values[at]
        moved = 0.0
        for centre in range(len(centres)):
            moved = max(moved, abs(moment[centre] / mass[centre] - centres[centre]))
            centres[centre] = moment[centre] / mass[centre]
        if moved <= _TOLERANCE * abs(centres[-1] - centres[0]):
            break
