"""Rolling items up to their categories."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.formats import load
from fuzzylib.reading.lines import Lines
from fuzzylib.reading.lookups import refuse_if_unmatched
from fuzzylib.reading.sheet import counted
from fuzzylib.reading.spelling import encode
from fuzzylib.settings.source import Source


def categories_from_table(lines: Lines, source: Source, origin: str) -> list[str | None]:
    """Each item's category in the `categories` table, which knows it by its code or its label."""
    category_of, column = _read_categories(source)
    found = [
        category_of.get(fold(code)) or category_of.get(fold(label))
        for code, label in zip(lines.items, lines.labels, strict=True)
    ]
    items = (
        "the columns' names" if source.layout == "matrix" else f"column '{source.item or 'item'}'"
    )
    refuse_if_unmatched(np.array(found, bool), lines.items, f"{items} in {origin}", column)
    return found


def roll_up(lines: Lines, found: Sequence[str | None]) -> Lines:
    """With each item replaced by its category. One that has none stays an item of its own."""
    lines.cleaning["items_without_category"] += sum(
        found[item] is None for item in np.flatnonzero(counted(lines.item, len(found))).tolist()
    )
    names = [category or code for category, code in zip(found, lines.items, strict=True)]
    merged = encode(pa.array(names))
    items = merged.names.to_pylist()
    labels = list(items)
    for item, category in enumerate(found):
        if category is None:
            labels[merged.codes[item]] = lines.labels[item]
    lines = replace(lines, item=merged.codes[lines.item], items=items, labels=labels)
    return lines.summed("lines_rolled_up")


def _read_categories(source: Source) -> tuple[dict[str, str], str]:
    """The category of each folded name, and where those names stand."""
    sheet = load(source.categories)
    key = sheet.find(source.item, "item") if source.item and sheet.has(source.item) else 0
    if source.category or sheet.has("category"):
        column = sheet.find(source.category or "category", "category")
    elif len(sheet.names) == 2:
        column = 1 - key
    else:
        raise FuzzyRulesError(f"{sheet.origin}: set `category` to one of {', '.join(sheet.names)}")
    item, category = encode(sheet.columns[key]), encode(sheet.columns[column])
    items, categories = item.names.to_pylist(), category.names.to_pylist()
    category_of: dict[str, str] = {}
    for row in np.flatnonzero((item.codes >= 0) & (category.codes >= 0)):
        name, group = items[item.codes[row]], categories[category.codes[row]]
        if (earlier := category_of.setdefault(fold(name), group)) != group:
            raise sheet.fault(row, column, f"'{name}' is already in the category '{earlier}'")
    return category_of, f"{sheet.origin}: column '{sheet.names[key]}'"
