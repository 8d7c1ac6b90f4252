"""`FuzzyDatabase`: the degree of every term in every transaction."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.common.names import fold, positions
from fuzzylib.core.ids import Ids
from fuzzylib.core.membership import ONE, bisect, degree_of
from fuzzylib.core.ranges import printed_ranges
from fuzzylib.core.terms import CATEGORY, Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError


@dataclass(frozen=True, repr=False)
class FuzzyDatabase:
    """Term t has `degrees[starts[t]:starts[t + 1]]`, all above 0, in the same slice of `rows`.

    `counts` holds each term's sum of degrees, and `partial` how many of them are below ONE.
    Terms that are not kept have no entries. `quantities` and `identifiers` are the data's.
    """

    terms: Terms
    ids: Ids
    starts: np.ndarray
    rows: np.ndarray
    degrees: np.ndarray
    counts: np.ndarray
    partial: np.ndarray
    quantities: bool
    identifiers: list[str]

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<FuzzyDatabase: {len(self):,} transactions, {len(self.terms):,} terms>"

    @property
    def full_count(self) -> int:
        """The count of an itemset that holds fully in every transaction."""
        return len(self) * ONE

    @property
    def tautologies(self) -> np.ndarray:
        """Which terms hold fully in every transaction, and so say nothing."""
        return self.counts == self.full_count

    def holding(
        self, terms: Iterable[int], *, product: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """The transactions in which some terms hold together, and how far, from 0 to 1.

        Padding of -1 is passed over, and no terms at all hold fully everywhere.
        """
        runs = [slice(self.starts[term], self.starts[term + 1]) for term in terms if term >= 0]
        if not runs:
            return np.arange(len(self), dtype=np.uint32), np.ones(len(self))
        rows, degrees = self.rows[runs[0]], self.degrees[runs[0]] / ONE
        for run in runs[1:]:
            rows, degrees = _met(
                rows, degrees, self.rows[run], self.degrees[run], len(self), product
            )
        return rows, degrees

    def joint(self, terms: Iterable[int], *, product: bool = False) -> np.ndarray:
        """The same for every transaction."""
        return _scattered(*self.holding(terms, product=product), len(self))

    def column(self, term: int) -> np.ndarray:
        return self.joint([term])


def fuzzify(data: Transactions, terms: Terms) -> FuzzyDatabase:
    """The degrees of `terms` in `data`, which need not be the data they were learned from."""
    table = _aligned(data, terms)
    terms = described(data, terms)
    table["item"][~table["kept"]] = -1
    counts, partial, sizes = _totals(table, data.starts, data.values)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    rows, degrees = _entries(table, data.starts, data.values, data.rows, starts[-1])
    entries = starts, rows, degrees, counts, partial
    return FuzzyDatabase(terms, data.ids, *entries, data.quantities, data.identifiers)


def described(data: Transactions, terms: Terms) -> Terms:
    """The terms with what sentences say of them, which depends on the values in the data."""
    ranges = printed_ranges(_aligned(data, terms), data.starts, data.values, data.quantities)
    table = terms.table.copy()
    table["least"], table["most"] = ranges.T
    table["bought"] = data.quantities
    return replace(terms, table=table)


def supports(data: Transactions, terms: Terms) -> np.ndarray:
    """The support of every term, kept or not."""
    return _totals(_aligned(data, terms), data.starts, data.values)[0] / (len(data) * ONE)


def _aligned(data: Transactions, terms: Terms) -> np.ndarray:
    """The terms with `data`'s item numbers, or -1, and each category as a spike at its value."""
    table = terms.table.copy()
    table["item"] = data.places_of(terms.items, terms.labels)[table["item"]]
    nominal = np.isin(table["item"], list(data.categories))
    clash = np.flatnonzero((nominal != (table["shape"] == CATEGORY)) & (table["item"] >= 0))
    if len(clash):
        raise FuzzyRulesError(
            f"'{terms.label_of(clash[0])}' has categories in only one of the data and the terms; "
            "set `nominal` as it was when the terms were made"
        )
    codes = {item: positions(names) for item, names in data.categories.items()}
    spikes = [
        codes[table["item"][t]].get(fold(terms.names[t]), -1) for t in np.flatnonzero(nominal)
    ]
    for corner in ("left", "peak", "right"):
        table[corner][nominal] = spikes
    return table


@kernel
def _scattered(rows: np.ndarray, degrees: np.ndarray, size: int) -> np.ndarray:
    column = np.zeros(size)
    for entry, row in enumerate(rows):
        column[row] = degrees[entry]
    return column


@kernel
def _met(
    rows: np.ndarray,
    degrees: np.ndarray,
    term_rows: np.ndarray,
    term_degrees: np.ndarray,
    size: int,
    product: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Those of the `rows` that hold one more term, with their new degrees."""
    column = np.zeros(size, np.uint32)
    for entry, row in enumerate(term_rows):
        column[row] = term_degrees[entry]
    kept, met, count = np.empty_like(rows), np.empty_like(degrees), 0
    for entry, row in enumerate(rows):
        own, other = degrees[entry], column[row] / ONE
        kept[count], met[count] = row, own * other if product else min(own, other)
        count += other > 0
    return kept[:count], met[:count]


@kernel_step
def _reach(term: np.void, starts: np.ndarray, values: np.ndarray) -> tuple[int, int]:
    """The entries from the term's left foot to its right one."""
    if term["item"] < 0:
        return 0, 0
    first, stop = starts[term["item"]], starts[term["item"] + 1]
    above_right = np.nextafter(term["right"], np.inf)
    return bisect(values, term["left"], first, stop), bisect(values, above_right, first, stop)


@kernel
def _totals(table: np.ndarray, starts: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each term, the sum of its degrees and how many are partial and above zero."""
    totals = np.empty((3, len(table)), np.int64)
    for index, term in enumerate(table):
        count = partial = size = 0
        entry, stop = _reach(term, starts, values)
        while entry < stop:
            degree, equal = degree_of(term, values[entry]), 1
            if entry + 8 < stop and values[entry + 8] == values[entry]:  # Leap over a long tie.
                equal = bisect(values, np.nextafter(values[entry], np.inf), entry, stop) - entry
            count += equal * degree
            partial += equal * (0 < degree < ONE)
            size += equal * (degree > 0)
            entry += equal
        totals[0, index], totals[1, index], totals[2, index] = count, partial, size
    return totals


@kernel
def _entries(
    table: np.ndarray, starts: np.ndarray, values: np.ndarray, rows: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """The row and degree of every entry above zero, term after term."""
    term_rows, degrees = np.empty(size, np.uint32), np.empty(size, np.uint32)
    at = 0
    for term in table:
        first, stop = _reach(term, starts, values)
        for entry in range(first, stop):
            degree = degree_of(term, values[entry])
            if degree > 0:
                term_rows[at], degrees[at] = rows[entry], degree
                at += 1
    return term_rows, degrees
