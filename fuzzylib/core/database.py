"""`FuzzyDatabase`: the degree of every term in every transaction."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.categories import category_codes
from fuzzylib.core.degrees import ONE, bisect, whole_degree
from fuzzylib.core.dependence import Dependence
from fuzzylib.core.ids import Ids
from fuzzylib.core.membership import BLANK, CATEGORY, corners, is_inverted, membership
from fuzzylib.core.ranges import printed_ranges
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError


@dataclass(frozen=True, repr=False)
class FuzzyDatabase:
    """Term t has `degrees[starts[t]:starts[t + 1]]`, all above 0, in the same slice of `rows`.

    `counts` holds each term's sum of degrees, and `partial` how many of them are below ONE.
    Terms that are not kept have no entries. The library also keeps the `transactions` here, for
    rules with conditions of their own.
    """

    terms: Terms
    ids: Ids
    starts: np.ndarray
    rows: np.ndarray
    degrees: np.ndarray
    counts: np.ndarray
    partial: np.ndarray
    quantities: bool
    dependence: Dependence
    transactions: Transactions | None = None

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
    table = aligned(data, terms)
    inverted = np.flatnonzero(is_inverted(table) & table["kept"])
    complements = [_complement(data, table[term : term + 1]) for term in inverted]
    table["item"][is_inverted(table) | ~table["kept"]] = -1
    counts, partial, sizes = _totals(table, data.starts, data.values)
    rows, degrees = _entries(table, data.starts, data.values, data.rows, sizes.sum())
    if complements:  # They are spliced in where the kernels left their terms empty.
        places = np.repeat(np.cumsum(sizes)[inverted], [len(held) for held, _ in complements])
        more_rows, more_degrees = map(np.concatenate, zip(*complements, strict=True))
        rows, degrees = np.insert(rows, places, more_rows), np.insert(degrees, places, more_degrees)
        for term, (_, added) in zip(inverted, complements, strict=True):
            counts[term], partial[term], sizes[term] = added.sum(), (added < ONE).sum(), len(added)
    entries = np.concatenate([[0], np.cumsum(sizes)]), rows, degrees
    return FuzzyDatabase(
        described(data, terms),
        data.ids,
        *entries,
        counts,
        partial,
        data.quantities,
        data.dependence,
    )


def described(data: Transactions, terms: Terms) -> Terms:
    """The terms with what sentences say of them, which depends on the values in the data."""
    ranges = printed_ranges(aligned(data, terms), data.starts, data.values, data.quantities)
    table = terms.table.copy()
    table["least"], table["most"] = ranges.T
    table["bought"] = data.quantities
    return replace(terms, table=table, notation=data.notation)


def supports(data: Transactions, terms: Terms) -> np.ndarray:
    """The support of every term, kept or not."""
    table = aligned(data, terms)
    inverted = np.flatnonzero(is_inverted(table))
    complements = [_complement(data, table[term : term + 1])[1].sum() for term in inverted]
    table["item"][inverted] = -1
    counts = _totals(table, data.starts, data.values)[0]
    counts[inverted] = complements
    return counts / (len(data) * ONE)


def scope(data: Transactions, term: np.void, item: int) -> np.ndarray:
    """The rows in which a negated or blank term can hold. `item` is the data's number, or -1.

    Goods that are absent were not bought, so "not High" holds of them. A measurement or a category
    that is missing might be anything, so only "blank" holds there.
    """
    present = data.has_value(item)
    is_of_goods = data.quantities and term["shape"] != CATEGORY and item not in data.categories
    if term["shape"] != BLANK:
        return present | is_of_goods
    if term["negated"]:
        return present
    return ~present & (item >= 0 or is_of_goods)  # Nothing is known of a column that is not there.


def _complement(data: Transactions, record: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and degrees of one aligned term that is negated or blank."""
    degrees = scope(data, record[0], record["item"][0]) * np.uint32(ONE)
    if record["shape"][0] != BLANK:
        size = _totals(record, data.starts, data.values)[2, 0]
        rows, before_negation = _entries(record, data.starts, data.values, data.rows, size)
        degrees[rows] -= before_negation
    rows = np.flatnonzero(degrees).astype(np.uint32)
    return rows, degrees[rows]


def aligned(data: Transactions, terms: Terms) -> np.ndarray:
    """The terms with `data`'s item numbers, or -1, and each category as a spike at its code."""
    table = terms.table.copy()
    table["item"] = data.places_of(terms.items, terms.labels)[table["item"]]
    has_values = np.append(data.frequencies, 0)[table["item"]] > 0
    is_category, nominal = table["shape"] == CATEGORY, np.isin(table["item"], list(data.categories))
    for term in np.flatnonzero(nominal & ~is_category & (table["shape"] != BLANK) & has_values):
        label = terms.label_of(int(term))
        raise FuzzyRulesError(
            f"'{label}' holds text where numbers are expected; "
            "set `nominal` as it was when the terms were made"
        )
    codes = category_codes(data, terms, np.flatnonzero(is_category), table["item"])
    for corner in ("left", "peak", "peak_end", "right"):
        table[corner][is_category] = codes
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
        degree, other = degrees[entry], column[row] / ONE
        kept[count], met[count] = row, degree * other if product else min(degree, other)
        count += other > 0
    return kept[:count], met[:count]


@kernel_step
def _reach(term: np.void, starts: np.ndarray, values: np.ndarray) -> tuple[int, int]:
    """The entries from the term's left foot to its right one."""
    if term["item"] < 0:
        return 0, 0
    first, stop = starts[term["item"]], starts[term["item"] + 1]
    left, _, _, right = corners(term)
    return bisect(values, left, first, stop), bisect(
        values, np.nextafter(right, np.inf), first, stop
    )


@kernel
def _totals(table: np.ndarray, starts: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each term, the sum of its degrees and how many are partial and above zero."""
    totals = np.empty((3, len(table)), np.int64)
    for index, term in enumerate(table):
        count = partial = size = 0
        entry, stop = _reach(term, starts, values)
        while entry < stop:
            degree, equal = whole_degree(membership(term, values[entry])), 1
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
            degree = whole_degree(membership(term, values[entry]))
            if degree > 0:
                term_rows[at], degrees[at] = rows[entry], degree
                at += 1
    return term_rows, degrees
