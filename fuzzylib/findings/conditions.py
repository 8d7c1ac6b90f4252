"""The conditions that findings are made of: a method's terms, and a few that join them.

Splitting every item by amount would hide plain rules, so each item of a basket also has `Any`,
for "is bought". Each inner term also comes with all that lies above it, and with all below.
"""

from dataclasses import replace

import numpy as np

from fuzzylib.core.membership import BIN, HEDGE, TRAPEZOID, is_any, is_numeric, opened, records
from fuzzylib.core.terms import ANY, Terms
from fuzzylib.core.transactions import Transactions


def conditions(data: Transactions, terms: Terms) -> Terms:
    """A hedge term stands for its interval, as it does in a sentence."""
    given = terms.select(~is_any(terms.table) | terms.table["negated"])
    given.table["shape"][given.table["shape"] == HEDGE] = BIN
    inner = _inner(given.select(given.table["kept"] & _is_range(given.table)))
    parts = [
        given,
        _joined(inner, "AtLeast", upwards=True),
        _joined(inner, "AtMost", upwards=False),
    ]
    return Terms.join([*parts, _bought(terms)] if data.quantities else parts)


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


def _inner(terms: Terms) -> Terms:
    """Those that have another term of their item on each side."""
    items = terms.table["item"]
    return terms.select((items == np.append(-1, items[:-1])) & (items == np.append(items[1:], -1)))


def _joined(terms: Terms, prefix: str, *, upwards: bool) -> Terms:
    names = [prefix + name for name in terms.names]
    return replace(terms, names=names, table=opened(terms.table, upwards=upwards))


def _bought(terms: Terms) -> Terms:
    """The term Any, for each item that has a kept range."""
    ranges = terms.table[_is_range(terms.table)]
    ranges = ranges[np.isin(ranges["item"], ranges["item"][ranges["kept"]])]
    items, firsts = np.unique(ranges["item"], return_index=True)
    table = records(items, TRAPEZOID, left=-np.inf, peak=ranges["peak"][firsts], right=np.inf)
    return Terms(terms.items, terms.labels, [ANY] * len(items), table)
