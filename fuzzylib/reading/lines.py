"""From lines of (transaction, item, quantity) to `Transactions`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.core.dependence import Dependence
from fuzzylib.core.ids import Ids
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import NoValuesError
from fuzzylib.reading.context import with_context
from fuzzylib.reading.sheet import counted
from fuzzylib.reading.spelling import Coded

LINES_AT_ONCE = 1 << 22
_PARTS = 32


@dataclass(frozen=True)
class Lines:
    """Parallel arrays. `row` indexes `ids`, and `item` indexes `items` and `labels`."""

    row: np.ndarray
    item: np.ndarray
    quantity: np.ndarray
    ids: Ids
    items: list[str]
    labels: list[str]
    cleaning: Counter[str]
    categories: Sequence[str | None] | None = None
    """What to roll each item up to, if anything."""
    context: Mapping[str, Coded] = field(default_factory=dict)
    """Columns with one cell for each of the `ids`."""
    dependence: Dependence = field(default_factory=Dependence)
    """Likewise for each of the `ids`."""

    def drop(self, unwanted: np.ndarray, reason: str) -> Self:
        self.cleaning[reason] += int(unwanted.sum())
        if not unwanted.any():
            return self
        kept = ~unwanted
        return replace(self, row=self.row[kept], item=self.item[kept], quantity=self.quantity[kept])

    def excluding(self, names: list[str]) -> Self:
        """Without the items that have one of these codes or labels."""
        unwanted = set(map(fold, names))
        if not unwanted:
            return self
        pairs = zip(self.items, self.labels, strict=True)
        excluded = np.array([bool({fold(code), fold(label)} & unwanted) for code, label in pairs])
        return self.drop(excluded[self.item], "lines_excluded")

    def summed(self, reason: str) -> Self:
        """One line for each transaction and item, in order of item."""
        row, item, total = map(np.empty_like, (self.row, self.item, self.quantity))
        done = 0
        for lines in self._runs_of_items():
            sums = _sums(self.row[lines], self.item[lines], self.quantity[lines], len(self.ids))
            for whole, part in zip((row, item, total), sums, strict=True):
                whole[done : done + len(part)] = part
            done += len(sums[0])
        self.cleaning[reason] += len(row) - done
        return replace(self, row=row[:done], item=item[:done], quantity=total[:done])

    def _runs_of_items(self) -> Iterator[slice | np.ndarray]:
        """Sorting takes several times the memory of what is sorted, so many lines go in parts."""
        if len(self.item) <= LINES_AT_ONCE:
            yield slice(None)
            return
        ends = np.cumsum(counted(self.item, len(self.items)))
        part = (ends * _PARTS // (len(self.item) + 1)).astype(np.uint8)[self.item]
        yield from (np.flatnonzero(part == number) for number in range(_PARTS))

    def transactions(self, origin: str, keep_empty: bool) -> Transactions:
        """From summed lines. Items that are left without a line are dropped."""
        if not len(self.row):
            raise NoValuesError(f"{origin}: no line is left with a quantity above zero")
        held = np.full(len(self.ids), True) if keep_empty else counted(self.row, len(self.ids)) > 0
        codes = np.arange(len(self.items) + 1, dtype=self.item.dtype)
        bought = np.diff(self.item.searchsorted(codes)) > 0
        self.cleaning["transactions_left_empty"] += int((~held).sum())
        self.cleaning["items_left_empty"] += int((~bought).sum())
        items = [self.items[item] for item in np.flatnonzero(bought)]
        data = Transactions.from_entries(
            _renumbered(self.row, held),
            _renumbered(self.item, bought),
            self.quantity,
            spare=True,
            ids=self.ids.select(held),
            items=items,
            labels=_distinct_labels(items, [self.labels[item] for item in np.flatnonzero(bought)]),
            quantities=True,
            cleaning=dict(+self.cleaning),
            dependence=self.dependence.select(held),
        )
        context = {
            name: cells._replace(codes=cells.codes[held]) for name, cells in self.context.items()
        }
        return with_context(data, context, origin)


def _renumbered(codes: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return codes if kept.all() else (np.cumsum(kept, dtype=np.int32) - 1)[codes]


def _sums(
    row: np.ndarray, item: np.ndarray, quantity: np.ndarray, rows: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    keys = item.astype(np.int64) * rows + row
    if max(rows, item.max(initial=0)) < 2**16:  # NumPy sorts so short numbers by counting.
        order = np.lexsort([row.astype(np.uint16), item.astype(np.uint16)])
    else:
        order = np.argsort(keys)
    keys, quantity = keys.take(order), quantity.take(order)
    if (is_new := keys[1:] != keys[:-1]).all():
        return row.take(order), item.take(order), quantity
    firsts = np.flatnonzero(np.append(True, is_new))
    totals = np.add.reduceat(quantity, firsts)
    # Rounding makes a sum the same in any order, and 0.1 + 0.2 - 0.3 nothing at all.
    sums = np.flatnonzero(np.diff(firsts, append=len(keys)) > 1)
    largest = np.maximum.reduceat(np.abs(quantity), firsts)[sums]
    totals[sums] = rounded(totals[sums], largest)
    return row[order[firsts]], item[order[firsts]], totals


def rounded(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """To the twelfth digit of each size, which removes the error of floating-point arithmetic."""
    digits = 10.0 ** (12 - np.ceil(np.log10(np.maximum(sizes, 1e-200))))
    return np.round(values * digits) / digits


def _distinct_labels(items: list[str], labels: list[str]) -> list[str]:
    """Two codes with one label stay two items, so each shows its code as well."""
    if labels == items:
        return labels
    uses = Counter(map(fold, labels))
    pairs = zip(items, labels, strict=True)
    return [label if uses[fold(label)] == 1 else f"{label} ({code})" for code, label in pairs]
