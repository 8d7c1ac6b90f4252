"""The conditions that findings are made of: a method's terms, and a few that join them.

Splitting every item by amount would hide plain rules, so each item of a basket also has `Any`,
for "is bought". Each inner term also comes with all that lies above it, and with all below. A
table's column with gaps also has `Blank`.
"""

from dataclasses import replace

import numpy as np

from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.core.membership import (
    BIN,
    BLANK,
    HEDGE,
    TRAPEZOID,
    is_any,
    is_numeric,
    is_spike,
    joined,
    records,
)
from fuzzylib.core.terms import ANY, Terms
from fuzzylib.core.transactions import Transactions

_BLANK_NAME = "Blank"


def conditions(data: Transactions, terms: Terms) -> Terms:
    """A hedge term stands for its interval, as it does in a sentence."""
    given = terms.select(~is_any(terms.table) | terms.table["negated"])
    given.table["shape"][given.table["shape"] == HEDGE] = BIN
    ranges = given.select(given.table["kept"] & _is_range(given.table) & ~is_spike(given.table))
    presence = _bought(terms) if data.quantities else _blanks(data, terms)
    return Terms.join([given, *_joined_ranges(ranges), presence])


def as_printed(terms: Terms) -> Terms:
    """Described terms, with each range as a crisp one: it holds fully from its least value to its
    most, and not at all outside."""
    table = terms.table.copy()
    ranges = table[is_numeric(table)]
    least, most = ranges["least"], ranges["most"]
    ranges["shape"], ranges["left"], ranges["right"] = BIN, least, np.nextafter(most, np.inf)
    ranges["left"] = np.where(least > most, ranges["right"], least)  # It fits no value well.
    table[is_numeric(table)] = ranges
    return replace(terms, table=table)


def _is_range(table: np.ndarray) -> np.ndarray:
    return is_numeric(table) & ~table["negated"]


def _joined_ranges(ranges: Terms) -> list[Terms]:
    """Each term that has another of its item on both sides, with all above it and with all below.

    The joined term ends where the outermost does, if that stops short of a spike.
    """
    table, items, places = ranges.table, ranges.table["item"], np.arange(len(ranges))
    first, last = items.searchsorted(items), items.searchsorted(items, "right") - 1
    is_inner = (first < places) & (places < last)
    inner, lowest, highest = ranges.select(is_inner), table[first[is_inner]], table[last[is_inner]]
    # A sloping outer side is no edge before a spike, so the joined term runs on past it.
    lowest["left"][(lowest["shape"] == TRAPEZOID) & (lowest["left"] < lowest["peak"])] = -np.inf
    highest["right"][(highest["shape"] == TRAPEZOID) & (highest["peak_end"] < highest["right"])] = (
        np.inf
    )
    return [
        replace(
            inner, names=[f"AtLeast{n}" for n in inner.names], table=joined(inner.table, highest)
        ),
        replace(
            inner, names=[f"AtMost{n}" for n in inner.names], table=joined(lowest, inner.table)
        ),
    ]


def _blanks(data: Transactions, terms: Terms) -> Terms:
    """The term Blank, for each item that has enough gaps and no such term yet."""
    places = data.places_of(terms.items, terms.labels)
    has_gaps = (places >= 0) & (len(data) - data.frequencies[places] >= FEWEST_ROWS)
    table = terms.table[terms.table["kept"]]
    items = np.setdiff1d(
        table["item"][has_gaps[table["item"]]], table["item"][table["shape"] == BLANK]
    )
    return Terms(terms.items, terms.labels, [_BLANK_NAME] * len(items), records(items, BLANK))


def _bought(terms: Terms) -> Terms:
    """The term Any, for each item that has a kept range."""
    ranges = terms.table[_is_range(terms.table)]
    ranges = ranges[np.isin(ranges["item"], ranges["item"][ranges["kept"]])]
    items, firsts = np.unique(ranges["item"], return_index=True)
    table = records(items, TRAPEZOID, left=-np.inf, peak=ranges["peak"][firsts], right=np.inf)
    return Terms(terms.items, terms.labels, [ANY] * len(items), table)
