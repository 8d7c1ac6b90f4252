"""The `lists` layout: a row is a basket. It is unfolded into a line for each item."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.contacts import holds_addresses
from fuzzylib.reading.guessing.cells import first_cells, likeliest_separator, list_columns
from fuzzylib.reading.packed import unpack, with_quantities
from fuzzylib.reading.sheet import Sheet, is_blank, is_list, is_text, whole
from fuzzylib.reading.spelling import encode
from fuzzylib.reading.splitting import lengths_of, parents_of
from fuzzylib.settings.source import Source

_QUANTITIES = ("quantity", "qty", "count", "units", "n", "value")
"""Names for the quantity in a nested line. A map has a key and a value."""


def unfolded(sheet: Sheet, source: Source) -> tuple[Sheet, Source]:
    """The lines, and the source with their columns named. An empty basket gets a blank line."""
    column = _item_column(sheet, source)
    baskets = _lists(sheet, column, source)
    cells, lengths, name = baskets.flatten(), lengths_of(baskets), sheet.names[column]
    fields = {name: cells}
    if is_list(cells):
        raise FuzzyRulesError(f"{sheet.origin}: expected baskets of items, not lists of baskets")
    if pa.types.is_struct(cells.type):
        fields = _fields(cells, name, source)
    elif source.quantity or sheet.has("quantity"):
        at = sheet.find(source.quantity or "quantity", "quantity")
        amounts = _lists(sheet, at, source, _separator(sheet, column))
        if (unequal := lengths_of(amounts) != lengths).any():
            raise sheet.fault(unequal.argmax(), at, "expected one quantity for each item")
        fields[sheet.names[at]] = amounts.flatten()
    elif not (sheet.declared and is_list(sheet.columns[column])):
        fields[name], quantities = with_quantities(cells)
        fields |= {} if quantities is None else {"quantity": quantities}
        sheet = replace(sheet, favours_point=True)

    rows = parents_of(baskets)
    chosen = np.flatnonzero(~is_blank(fields[name]))
    if len(chosen) < len(rows) or not lengths.all():
        empty = np.flatnonzero(np.bincount(rows[chosen], minlength=len(sheet)) == 0)
        places = np.searchsorted(rows[chosen], empty)
        rows, chosen = np.insert(rows[chosen], places, empty), np.insert(chosen, places, -1)
        fields = {
            key: values.take(pa.array(chosen, mask=chosen < 0)) for key, values in fields.items()
        }

    sheet = with_row_names(sheet, column)
    others = [at for at, other in enumerate(sheet.names) if other not in fields]
    sheet = sheet.select([at for at in others if not is_list(sheet.columns[at])]).take(rows)
    for key, values in fields.items():
        sheet = sheet.with_column(key, values)
    return sheet, source.model_copy(update={"item": name})


def _fields(lines: pa.Array, name: str, source: Source) -> dict[str, pa.Array]:
    """The fields of nested lines as columns. The item is the first that is text."""
    fields = dict(zip((field.name for field in lines.type), lines.flatten(), strict=True))
    items = fields.pop(
        max(fields, key=lambda field: (field in ("item", "key"), is_text(fields[field])))
    )
    counts = [field for field in fields if fold(field) in _QUANTITIES]
    if counts and not source.quantity:
        fields["quantity"] = fields.pop(counts[0])
    return fields | {name: items}


def _item_column(sheet: Sheet, source: Source) -> int:
    if source.item or sheet.has("item"):
        return sheet.find(source.item or "item", "item")
    columns = list_columns(sheet, source) or range(len(sheet.names))
    if len(columns) > 1 and len(sheet.names) == 2:
        return 1
    if len(columns) > 1:
        choices = ", ".join(sheet.names[column] for column in columns[:12])
        raise FuzzyRulesError(f"{sheet.origin}: set `item` to one of {choices}")
    return columns[0]


def _lists(sheet: Sheet, column: int, source: Source, separator: str | None = None) -> pa.Array:
    if is_list(cells := sheet.columns[column]):
        if source.item_separator:
            problem = "`item_separator` has no meaning, as the items are already apart"
            raise FuzzyRulesError(f"{sheet.origin}: {problem}")
        return whole(cells)
    return unpack(cells, source.item_separator or separator or _separator(sheet, column) or ",")


def _separator(sheet: Sheet, column: int) -> str | None:
    """The mark that parts the items in this column's cells, if they are text and have one."""
    if is_list(sheet.columns[column]) or not is_text(sheet.columns[column]):
        return None
    return likeliest_separator(first_cells(sheet, column))


def with_row_names(sheet: Sheet, items: int) -> Sheet:
    """A first column that differs in every row names the baskets, unless it is an address."""
    if sheet.index or items == 0 or not sheet.names[0] or is_list(sheet.columns[0]):
        return sheet
    differs = len(encode(sheet.columns[0]).names) == len(sheet) and not holds_addresses(sheet, 0)
    return replace(sheet, index=sheet.names[:1]) if differs else sheet
