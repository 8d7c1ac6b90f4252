"""Reading a terms.csv back, as it was written or as its user has edited it."""

from typing import Any

import numpy as np

from fuzzylib.common.names import fold, positions, unguarded
from fuzzylib.core.membership import CATEGORY, HEDGE, SHAPES, TRAPEZOID, is_in_order, records
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.formats import load
from fuzzylib.reading.numbers import numbers, parse
from fuzzylib.reading.sheet import Sheet, as_text

_INFINITE = {
    "inf": np.inf,
    "+inf": np.inf,
    "infinity": np.inf,
    "-inf": -np.inf,
    "-infinity": -np.inf,
}
_TRUTH = {"true": 1, "1": 1, "false": 0, "0": 0}


def read_terms(saved: Any, data: Transactions) -> Terms:
    """Needs the columns item, term, left, peak and right. Items that `data` lacks are kept too,
    after its own, so that rules about them can still be scored."""
    sheet = load(saved)
    shown, names = _texts(sheet, "item"), _texts(sheet, "term")
    codes = _texts(sheet, "code") if sheet.has("code") else shown
    items, labels = list(data.items), list(data.labels)
    known, places = positions(items, labels), np.zeros(len(sheet), np.int64)
    for row, (code, label) in enumerate(zip(codes, shown, strict=True)):
        if fold(code or label) not in known:
            known[fold(code or label)] = len(items)
            items.append(code or label)
            labels.append(label)
        places[row] = known[fold(code or label)]
    if (places >= len(data.items)).all():
        raise FuzzyRulesError(f"{sheet.origin}: none of its items is in the data")

    optional = filter(sheet.has, ("peak_end", "low", "high"))
    table = records(
        places,
        _choices(sheet, "shape", {"": TRAPEZOID, **SHAPES}),
        kept=_choices(sheet, "kept", {"": 1, **_TRUTH}),
        negated=_choices(sheet, "negated", {"": 0, **_TRUTH}),
        **{name: _numbers(sheet, name) for name in ("left", "peak", "right", *optional)},
    )
    lacks_shape = (table["shape"] == TRAPEZOID) & np.isnan(table["peak"])
    table["shape"][lacks_shape & np.isin(places, list(data.categories))] = CATEGORY
    _check(sheet, table, names)
    # An item's terms go from low to high, whatever the order of the rows.
    order = np.lexsort([table["peak"], table["negated"], table["item"]])
    return Terms(items, labels, [names[row] for row in order], table[order])


def _texts(sheet: Sheet, name: str) -> list[str]:
    cells = as_text(sheet.columns[sheet.find(name, "terms")]).to_pylist()
    return [unguarded(cell.strip()) for cell in cells]


def _choices(sheet: Sheet, name: str, meanings: dict[str, int]) -> list[int]:
    """An optional column of set words, in which a blank has a meaning too."""
    words = list(map(fold, _texts(sheet, name))) if sheet.has(name) else [""] * len(sheet)
    for row, word in enumerate(words):
        if word not in meanings:
            expected = ", ".join(filter(None, meanings))
            raise sheet.fault(row, sheet.find(name, "terms"), f"'{word}' is not one of {expected}")
    return [meanings[word] for word in words]


def _numbers(sheet: Sheet, name: str) -> np.ndarray:
    column = sheet.find(name, "terms")
    infinite = np.array([_INFINITE.get(fold(cell), 0.0) for cell in _texts(sheet, name)])
    parsed = parse(sheet, column, None)
    finite = numbers(sheet, column, parsed._replace(unreadable=parsed.unreadable & (infinite == 0)))
    return np.where(infinite == 0, finite, infinite)


def _check(sheet: Sheet, table: np.ndarray, names: list[str]) -> None:
    terms = zip(table["item"], table["negated"], map(fold, names), strict=True)
    _, firsts = np.unique(list(map(str, terms)), return_index=True)
    faults = [
        (~is_in_order(table), "peak", "expected left <= peak <= right, with a finite peak"),
        (
            (table["shape"] == HEDGE) & ~(table["low"] < table["high"]),
            "shape",
            "a hedge term needs low < high",
        ),
        (np.array(names) == "", "term", "the term has no name"),
        (~np.isin(np.arange(len(table)), firsts), "term", "the item already has this term"),
    ]
    for wrong, column, problem in faults:
        if wrong.any():
            raise sheet.fault(wrong.argmax(), sheet.find(column, "terms"), problem)
