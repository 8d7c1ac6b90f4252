"""`Transactions`: quantitative data, stored sparsely by item."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa

from fuzzylib.common.compiled import kernel
from fuzzylib.common.names import fold, positions
from fuzzylib.common.notebook import SHOWN, html_table
from fuzzylib.core.dependence import Dependence
from fuzzylib.core.ids import Ids
from fuzzylib.core.notation import Notation
from fuzzylib.core.splits import fold_numbers, held_out_share
from fuzzylib.errors import FuzzyRulesError


@dataclass(frozen=True, repr=False, eq=False)
class Transactions:
    """Which rows hold each item, and with what value.

    Item i owns `rows[starts[i]:starts[i + 1]]` and the same slice of `values`, in rising order
    of value. So a quantile is one look-up, and a term covers one run of entries.

    Attributes
    ----------
    ids : the name of each transaction.
    items, labels : each item's code, in alphabetical order, and the distinct name shown for it.
    quantities : whether values are amounts bought, above zero, rather than measurements.
    categories : for each nominal item, the names that its values index.
    cleaning : how many lines, cells or names were dropped or merged, by reason.
    identifiers : the columns of a table that were left out as ids, contact details or free text.
    notation : how the values were written.
    is_survey : whether the baskets were rows of yes and no, which may be people's answers.
    dependence : which rows share a subject, a time or a record.
    """

    ids: Ids
    items: list[str]
    labels: list[str]
    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray
    quantities: bool
    categories: dict[int, list[str]] = field(default_factory=dict)
    cleaning: dict[str, int] = field(default_factory=dict)
    identifiers: list[str] = field(default_factory=list)
    notation: Notation = field(default_factory=Notation)
    is_survey: bool = False
    dependence: Dependence = field(default_factory=Dependence)

    @classmethod
    def from_entries(
        cls,
        row: np.ndarray,
        item: np.ndarray,
        value: np.ndarray,
        *,
        spare: bool = False,
        **fields: Any,
    ) -> Self:
        """From parallel arrays, grouped by item, that hold each (row, item) at most once.

        If they are `spare`, they are sorted in place, which saves memory.
        """
        starts = np.searchsorted(item, np.arange(len(fields["items"]) + 1, dtype=item.dtype))
        rows, values = row.astype(np.uint32, copy=not spare), value.astype(float, copy=not spare)
        falls = np.zeros(len(values) + 1, bool)
        np.less(values[1:], values[:-1], out=falls[1:-1])
        falls[starts] = False
        for item_index in np.flatnonzero(np.logical_or.reduceat(falls, starts)[:-1]):
            entries = slice(starts[item_index], starts[item_index + 1])
            order = values[entries].argsort()
            rows[entries], values[entries] = rows[entries][order], values[entries][order]
        return cls(starts=starts, rows=rows, values=values, **fields)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        roles = {"subject": self.dependence.subjects, "time": self.dependence.time}
        named = "".join(f", {role} {found.column!r}" for role, found in roles.items() if found)
        return f"<Transactions: {len(self):,} transactions, {len(self.items):,} items{named}>"

    def _repr_html_(self) -> str:
        items = np.argsort(-self.frequencies, kind="stable")[:SHOWN]
        numeric, spread = np.isin(items, self.numeric_items()), np.full((len(items), 3), np.nan)
        spread[numeric] = self.quantiles(items[numeric], [0, 0.5, 1])
        columns = {"item": [self.labels[i] for i in items], "transactions": self.frequencies[items]}
        columns |= zip(("least", "median", "greatest"), spread.T, strict=True)
        return html_table(self, columns, total=len(self.items))

    @property
    def may_be_people(self) -> bool:
        """Whether the rules of `core.disclosure` apply to all of the items."""
        return self.is_survey or not self.quantities

    @cached_property
    def frequencies(self) -> np.ndarray:
        """The number of transactions that hold each item."""
        return np.diff(self.starts)

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of items that each transaction holds."""
        return _occurrences(self.rows, len(self))

    def numeric_items(self) -> np.ndarray:
        """The items that have values to make terms from."""
        is_numeric = self.frequencies > 0
        is_numeric[list(self.categories)] = False
        return np.flatnonzero(is_numeric)

    def commonest_items(self, count: int) -> np.ndarray:
        """The most frequent numeric items that have at least two different values."""
        items = self.numeric_items()
        items = items[np.ptp(self.quantiles(items, [0, 1]), axis=1) > 0]
        return items[np.argsort(-self.frequencies[items], kind="stable")[:count]]

    def places_of(self, items: list[str], labels: list[str]) -> np.ndarray:
        """This data's number for each of another's items, by code or else by label, or -1."""
        if items == self.items:
            return np.arange(len(items))
        codes, shown = positions(self.items), positions(self.labels)
        pairs = zip(map(fold, items), map(fold, labels), strict=True)
        unlabelled = self.items == self.labels or items == labels  # Else only codes are sure.
        return np.array(
            [codes.get(code, shown.get(label, -1) if unlabelled else -1) for code, label in pairs],
            int,
        )

    def like(self, other: Self) -> Self:
        """These transactions with the items and categories of `other`, and without any others."""
        if (self.items, self.categories) == (other.items, other.categories):
            return self
        refuse_left_out(other.labels, self.identifiers)
        entries = []
        for item, place in enumerate(self.places_of(other.items, other.labels)):
            rows, values = self.rows_of(place), self.values_of(place)  # Empty where `place` is -1.
            if len(rows) and (item in other.categories) != (place in self.categories):
                raise FuzzyRulesError(
                    f"'{other.labels[item]}' has categories in only one of the two data sets; "
                    "read both with the same `nominal`"
                )
            if place in self.categories:
                known = positions(other.categories.get(item, []))
                codes = [known.get(fold(name), np.nan) for name in self.categories[place]]
                values = np.array(codes, float)[values.astype(int)]
            entries.append(np.array([rows, np.full(len(rows), item), values])[:, ~np.isnan(values)])
        fields = {
            name: getattr(other, name) for name in ("items", "labels", "quantities", "categories")
        }
        return self.from_entries(
            *np.hstack(entries), ids=self.ids, dependence=self.dependence, **fields
        )

    def rows_of(self, item: int) -> np.ndarray:
        return self.rows[self.starts[item] : self.starts[item + 1]]

    def values_of(self, item: int) -> np.ndarray:
        return self.values[self.starts[item] : self.starts[item + 1]]

    def has_value(self, item: int) -> np.ndarray:
        """Which rows hold the item. None does for -1."""
        held = np.zeros(len(self), bool)
        held[self.rows_of(item)] = True
        return held

    def quantiles(self, items: np.ndarray, shares: Any, observed: bool = False) -> np.ndarray:
        """Items by shares: interpolated as NumPy does, or the nearest observed values."""
        offset = np.outer(self.frequencies[items] - 1, shares)
        offset = np.round(offset) if observed else offset
        first = self.starts[items, None]
        below = self.values[first + np.floor(offset).astype(int)]
        above = self.values[first + np.ceil(offset).astype(int)]
        return below + (above - below) * (offset % 1)

    def select(self, chosen: np.ndarray) -> Self:
        """The transactions where the mask `chosen` is true, with the same list of items."""
        size = int(self.lengths[chosen].sum())
        starts, rows, values = _selected(self.starts, self.rows, self.values, chosen, size)
        ids, dependence = self.ids.select(chosen), self.dependence.select(chosen)
        return replace(
            self, ids=ids, starts=starts, rows=rows, values=values, dependence=dependence
        )

    def without(self, unwanted: Mapping[int, list[float]]) -> Self:
        """The same transactions, with a gap in place of each item's `unwanted` values."""
        if not unwanted:
            return self
        kept, sizes = np.ones(len(self.values), bool), self.frequencies.copy()
        for item, values in unwanted.items():
            of_item = ~np.isin(self.values_of(item), values)
            kept[self.starts[item] : self.starts[item + 1]], sizes[item] = of_item, of_item.sum()
        starts = np.append(0, np.cumsum(sizes))
        return replace(self, starts=starts, rows=self.rows[kept], values=self.values[kept])

    def rearranged(self, ids: list[str]) -> Self:
        """These transactions in the order of `ids`, with an empty one for each name that is new."""
        places = {name: place for place, name in enumerate(ids)}
        moved = np.array([places[name] for name in self.ids], np.uint32)
        names = Ids(pa.array(ids, pa.large_string()))
        return replace(self, ids=names, rows=moved[self.rows], dependence=Dependence())

    def sample(self, size: float | None, seed: int) -> Self:
        """A random fraction (up to 1) or number of transactions. Larger samples hold smaller."""
        if size is None:
            return self
        count = max(1, round(size * len(self) if size <= 1 else size))
        return self.select(np.random.default_rng([seed, 0]).permutation(len(self)) < count)

    def thinned(self, count: int) -> Self:
        """At most `count` transactions. They are taken by their values, and so are the same in any
        order of the rows."""
        if len(self) <= count:
            return self
        chosen, order = np.zeros(len(self), bool), np.argsort(self.fingerprints())
        chosen[order[np.linspace(0, len(self) - 1, count).astype(int)]] = True
        return self.select(chosen)

    def fingerprints(self) -> np.ndarray:
        """A number for each transaction, which in practice only equal transactions share."""
        weights = np.random.default_rng(0).random(len(self.items))
        return _weighted_sums(self.starts, self.rows, self.values, weights, len(self))

    def split(self, holdout: float, seed: int) -> tuple[Self, Self]:
        """A random training part and the share that is held out. Related rows stay together."""
        held_out = held_out_share(self.dependence, self.items, len(self), holdout, seed)
        return self.select(~held_out), self.select(held_out)

    def fold(self, fold: int, folds: int, seed: int) -> tuple[Self, Self]:
        """All but one of so many random, equal parts, and that one. A lone row is not held out."""
        numbers = fold_numbers(self.dependence, self.items, len(self), folds, seed)
        held_out = (numbers == fold) & (len(self) > 1)
        return self.select(~held_out), self.select(held_out)


def refuse_left_out(needed: Iterable[str], identifiers: list[str]) -> None:
    """In a few new rows, a column of categories can pass for an identifier."""
    left_out = set(map(fold, identifiers))
    for name in needed:
        if fold(name) in left_out:
            raise FuzzyRulesError(
                f"'{name}' is needed, but was left out of this data as an identifier; "
                "list it in `nominal` or `columns`"
            )


@kernel
def _occurrences(rows: np.ndarray, size: int) -> np.ndarray:
    """As `np.bincount`, which would first copy the rows to 64 bits."""
    counts = np.zeros(size, np.int32)
    for row in rows:
        counts[row] += 1
    return counts


@kernel
def _selected(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, chosen: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `size` entries of the chosen rows, which are numbered anew."""
    numbers, count = np.empty(len(chosen), np.int32), 0
    for row in range(len(chosen)):
        numbers[row] = count if chosen[row] else -1
        count += chosen[row]
    new_starts, at = np.zeros(len(starts), np.int64), 0
    new_rows, new_values = np.empty(size + 1, np.uint32), np.empty(size + 1)
    for item in range(len(starts) - 1):
        for entry in range(starts[item], starts[item + 1]):
            number = numbers[rows[entry]]
            new_rows[at], new_values[at] = number, values[entry]
            at += number >= 0
        new_starts[item + 1] = at
    return new_starts, new_rows[:size], new_values[:size]


@kernel
def _weighted_sums(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, weights: np.ndarray, size: int
) -> np.ndarray:
    """For each row, the sum over its items of the weight times one more than the value."""
    sums = np.zeros(size)
    for item, weight in enumerate(weights):
        for entry in range(starts[item], starts[item + 1]):
            sums[rows[entry]] += weight * (values[entry] + 1)
    return sums
