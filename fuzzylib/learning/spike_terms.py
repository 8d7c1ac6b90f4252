"""A term of its own for each spike, such as -200, and outer terms that stop short of it."""

import math
from dataclasses import replace

import numpy as np

from fuzzylib.core.membership import TRAPEZOID, is_any, records
from fuzzylib.core.terms import Terms, range_name
from fuzzylib.core.transactions import Transactions


def with_spikes(terms: Terms, ordinary: Transactions, spikes: dict[int, list[float]]) -> Terms:
    """`terms` were made from the `ordinary` data, which lacks the `spikes`."""
    if not spikes:
        return terms
    table = terms.table.copy()
    below, above = list[tuple[int, float]](), list[tuple[int, float]]()
    for item, values in spikes.items():
        least, greatest = ordinary.values_of(item)[[0, -1]]
        of_item = np.flatnonzero((table["item"] == item) & ~is_any(table))
        for spike in values:
            (below if spike < least else above).append((item, spike))
            for term in (table[place] for place in of_item):
                if spike < least and term["left"] == -np.inf:
                    _close_below(term, _edge(least, greatest - least, spike))
                elif spike > greatest and term["right"] == np.inf:
                    _close_above(term, -_edge(-greatest, greatest - least, -spike))
    # Terms stand from low to high.
    return Terms.join(
        [_spike_terms(terms, below), replace(terms, table=table), _spike_terms(terms, above)]
    )


def _edge(least: float, span: float, spike: float) -> float:
    """A round number a little below the least ordinary value, and above the spike."""
    power = math.floor(math.log10(min(span / 2, least - spike)))
    while (edge := round((math.ceil(least / 10**power) - 1) * 10**power, -power)) <= spike:
        power -= 1
    return edge


def _close_below(term: np.void, edge: float) -> None:
    term["left"] = min(edge, term["peak"])
    if term["shape"] == TRAPEZOID:
        term["peak"] = term["left"]


def _close_above(term: np.void, edge: float) -> None:
    term["right"] = max(edge, term["peak_end"])
    if term["shape"] == TRAPEZOID:
        term["peak_end"] = term["right"]


def _spike_terms(like: Terms, spikes: list[tuple[int, float]]) -> Terms:
    items, values = [item for item, _ in spikes], [value for _, value in spikes]
    corners = dict.fromkeys(("left", "peak", "right", "low", "high"), values)
    names = [range_name(value, value) for value in values]
    return Terms(like.items, like.labels, names, records(items, TRAPEZOID, **corners))
