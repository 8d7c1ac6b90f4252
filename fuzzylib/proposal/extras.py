"""What `init` proposes besides the reading: a sheet, a label, charges, and keys to switch on."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from fuzzylib.common.names import fold
from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.spikes import spikes
from fuzzylib.reading.formats import WORKBOOKS, reading
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.columns import Profile, head, profiles, variety
from fuzzylib.reading.guessing.roles import key_of, label_of, part_of, without
from fuzzylib.reading.guessing.scale import COLUMNS_TRIED, HALF, MOST, MOST_CATEGORIES
from fuzzylib.reading.lists import unfolded
from fuzzylib.reading.lookups import with_lookups
from fuzzylib.reading.sheet import Sheet
from fuzzylib.reading.workbooks import worksheet_sizes
from fuzzylib.settings.source import Source

_MOST_CONTEXTS, _MOST_GAPS = 3, 3
_LEAST_FILLED = 0.2
_BASKET_CONFLICTS, _ITEM_CONFLICTS = 0.001, 0.01
"""The share of lines that may disagree in a column that belongs to the basket, or to the item."""
_NOT_GOODS = re.compile(
    r"((dotcom|bank|amazon|next day|service) )?(postage|shipping|delivery|carriage|discount"
    r"|manual|adjustment|gratuity|fees?|charges?)( (fees?|charges?|costs?))?|none"
)


def main_worksheet(path: Path) -> dict[str, str]:
    """The `sheet` key, if one of a workbook's several sheets holds most of its cells."""
    if path.suffix.lower() not in WORKBOOKS:
        return {}
    with reading(path):
        sizes = worksheet_sizes(path)
    name = max(sizes, key=sizes.__getitem__, default="")
    if MOST * sum(sizes.values()) < sizes.get(name, 0) < sum(sizes.values()):
        return {"sheet": name}
    return {}


def with_looked_up_label(sheet: Sheet, keys: dict[str, Any], source: Source) -> dict[str, Any]:
    """A lookup table is most often given for the names of the items."""
    if not source.lookup or source.label or source.layout not in ("baskets", "lists"):
        return keys
    lines, source = unfolded(sheet, source) if source.layout == "lists" else (sheet, source)
    joined = head(with_lookups(replace(lines, cleaning=Counter()), source))
    item = Profile(joined, joined.find(source.item or "item", "item"), source)
    label = label_of(item, [c for c in profiles(joined, source) if c.at >= len(lines.names)])
    return keys | ({"label": label} if label else {})


def suggestions(sheet: Sheet, source: Source) -> dict[str, Any]:
    """What else could be asked of these baskets, as keys for the user to switch on."""
    if source.layout != "baskets" or sheet.layout:
        return {}
    item, others = _item_and_others(sheet, source)
    baskets = key_of(item, source.transaction or ["transaction"]).baskets
    of_basket = [column for column in others if variety(baskets, column.codes) < _BASKET_CONFLICTS]
    texts = [
        c for c in others if c.numbers is None and not c.is_temporal and c.filled > _LEAST_FILLED
    ]
    context = [c for c in without(of_basket, source.named_columns()) if c in texts]
    names = [column.name for column in context if column.distinct <= MOST_CATEGORIES]
    weekdays = list(filter(None, (part_of(column, "weekday") for column in of_basket)))
    groups = [c for c in texts if c.distinct < HALF * item.distinct and c not in of_basket]
    groups = [column for column in groups if variety(item.codes, column.codes) < _ITEM_CONFLICTS]
    prices = [c for c in others if c.numbers is not None and c.is_named(words.PRICE)]
    further = {
        "context": [*names[:_MOST_CONTEXTS], *weekdays[:1]],
        "category": groups and max(groups, key=lambda column: column.distinct).name,
        "price": source.quantity and prices and prices[0].name,
        "presence_only": bool(source.quantity),
    }
    return {name: value for name, value in further.items() if value and not source.stated(name)}


def lost_measurements(sheet: Sheet, source: Source) -> list[str]:
    """The measurements that baskets leave out, if they are more than a price and a line's total."""
    if source.layout != "baskets" or sheet.layout:
        return []
    others = without(_item_and_others(sheet, source)[1], source.named_columns())
    lost = [c.name for c in others if c.has_fractions and not c.is_named(words.PRICE)]
    return lost if len(lost) > 1 else []


def _item_and_others(sheet: Sheet, source: Source) -> tuple[Profile, list[Profile]]:
    """The item's column, and the others that vary and may be shown."""
    sheet, name = head(sheet), source.item or "item"
    others = without(profiles(sheet, source)[:COLUMNS_TRIED], [source.label or "", name])
    others = [column for column in others if column.distinct > 1 and not column.is_contact]
    return Profile(sheet, sheet.find(name, "item"), source), others


def likely_gaps(data: Transactions) -> dict[float, list[str]]:
    """The values that are spikes, each with its columns. They may well stand for no value."""
    columns: dict[float, list[str]] = {}
    for item, values in spikes(data).items():
        for value in values:
            columns.setdefault(int(value) if value.is_integer() else value, []).append(
                data.labels[item]
            )
    commonest = sorted(columns, key=lambda value: (-len(columns[value]), value))
    return {value: columns[value] for value in commonest[:_MOST_GAPS]}


def not_goods(data: Transactions) -> list[str]:
    """The items that are charges, such as postage, unless there is nothing else."""
    pairs = zip(data.items, data.labels, strict=True)
    found = [code for code, label in pairs if _NOT_GOODS.fullmatch(fold(label.split(" (")[0]))]
    found = [code for code in found if data.items.index(code) not in data.categories]
    return found if data.quantities and len(found) < len(data.items) else []
