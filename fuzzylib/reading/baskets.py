"""The `baskets` layout: one line for each transaction and item."""

import numpy as np

from fuzzylib.reading.grouping import Key, identifiers
from fuzzylib.reading.lines import Lines, rounded
from fuzzylib.reading.numbers import amounts
from fuzzylib.reading.sheet import Sheet
from fuzzylib.reading.spelling import Coded, encode
from fuzzylib.settings.source import Source


def basket_lines(sheet: Sheet, key: Key, source: Source) -> Lines:
    item = identifiers(sheet, sheet.find(source.item or "item", "item"), source.missing)
    sheet.cleaning["item_spellings_merged"] += item.merged
    sheet.cleaning["transaction_spellings_merged"] += key.merged
    quantity = _amounts(sheet, source)

    def commonest(name: str, role: str) -> list[str | None]:
        return _commonest(item, encode(sheet.columns[sheet.find(name, role)]), quantity > 0)

    items = labels = item.names.to_pylist()
    if source.label or (sheet.layout == "baskets" and sheet.has("label")):
        shown = commonest(source.label or "label", "label")
        labels = [label or code for label, code in zip(shown, items, strict=True)]
    category_column = source.category if source.categories is None else None
    categories = commonest(category_column, "category") if category_column else None

    lines = Lines(
        key.rows, item.codes, quantity, key.ids, items, labels, sheet.cleaning, categories
    )
    lines = lines.drop(lines.row < 0, "lines_without_transaction")
    without_item = "empty_baskets" if source.layout == "lists" else "lines_without_item"
    lines = lines.drop(lines.item < 0, without_item)
    return lines.drop(np.isnan(lines.quantity), "missing_values")


def _amounts(sheet: Sheet, source: Source) -> np.ndarray:
    if source.quantity or sheet.has("quantity"):
        quantity = amounts(sheet, source.quantity or "quantity", "quantity", source)
    else:
        quantity = np.ones(len(sheet))
        if source.layout == "baskets":
            sheet.cleaning["lines_counted_as_one"] += len(sheet)
    if source.price is None:
        return quantity
    price = amounts(sheet, source.price, "price", source)
    worth = np.abs(quantity * price)
    # A return may be written with a minus on the quantity, on the price or on both.
    return np.where((quantity < 0) | (price < 0), -1, 1) * rounded(worth, worth)


def _commonest(item: Coded, label: Coded, sold: np.ndarray) -> list[str | None]:
    """Each item's commonest label. Returns carry remarks, so only sales count."""
    known = sold & (item.codes >= 0) & (label.codes >= 0)
    pairs = item.codes[known].astype(np.int64) << 32 | label.codes[known]
    pairs, uses = np.unique(pairs, return_counts=True)
    labels: list[str | None] = [None] * len(item.names)
    names = label.names.to_pylist()
    for pair in pairs[np.lexsort((-pairs, uses))].tolist():
        labels[pair >> 32] = names[pair & 0xFFFFFFFF]
    return labels
