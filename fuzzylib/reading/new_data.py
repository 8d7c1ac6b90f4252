"""Reading new rows or baskets with the types that some conditions were learned with.

Left to itself, reading takes each column's type from its cells. A few new rows are poor evidence:
`36 months` looks like a number, `007` like 7, and any column like an identifier.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import fold
from fuzzylib.core.membership import BLANK, CATEGORY, is_numeric
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.dates import date_part
from fuzzylib.reading.layouts import interpret, load_source, plain_layout
from fuzzylib.reading.sheet import Sheet, is_text
from fuzzylib.settings.source import Source

_FILLER = "(every row)"


def read_for(
    conditions: Terms, source: Source, given: Any, *, all_columns: bool = False
) -> Transactions:
    """Of a table, only the conditions' columns are read, unless `all_columns` are asked for.

    The source's own keys win over what the conditions imply.
    """
    if not conditions.of_baskets and not source.stated("layout", "item"):
        source = source.model_copy(update={"layout": "table"})
    is_table, notation = source.layout == "table" and not conditions.of_baskets, conditions.notation
    if source.missing is None and (notation.missing or (is_table and not all_columns)):
        # With a list, even an empty one, a category called NA is not taken for a gap.
        source = source.model_copy(update={"missing": notation.missing})
    sheet = load_source(source, given)
    numeric = set(map(fold, conditions.select(is_numeric(conditions.table)).item_names()))
    nominal = [name for name in sheet.nominal if fold(name) not in numeric]
    sheet = replace(sheet, nominal=nominal, measured=sorted(numeric))
    if notation.decimal == ",":  # Then 2.900 may be either, and the user is asked.
        sheet = replace(sheet, favours_point=False)
    if not is_table:
        keys = _basket_keys(conditions, sheet, source)
    else:
        keys = _table_keys(conditions, sheet, source)
        if all_columns or not len(conditions):
            del keys["columns"]
        elif (conditions.table["shape"] == BLANK).any():
            # Reading refuses a table without any value, but here the blanks are what is asked
            # about.
            sheet = sheet.with_column(_FILLER, pa.array(np.ones(len(sheet))))
            keys["columns"].append(_FILLER)
    data = interpret(sheet, source.model_copy(update=keys), is_new=True)
    for item, unit in data.notation.units.items():
        for name, usual in notation.units.items():
            if fold(name) == fold(item) and unit != usual:
                raise FuzzyRulesError(f"{sheet.origin}: '{item}' is in {unit}, and not in {usual}")
    return data


def no_needed_column(needed: list[str]) -> FuzzyRulesError:
    names = ", ".join(needed[:6])
    return FuzzyRulesError(f"the new data has none of the findings' columns, such as {names}")


def _table_keys(conditions: Terms, sheet: Sheet, source: Source) -> dict[str, Any]:
    """Only the columns that are needed. Where the cells are stored as numbers they stay numbers,
    and are matched to categories by value."""
    needed = conditions.item_names()
    present = [name for name in needed if _is_offered(name, sheet, source)]
    if needed and not present:
        raise no_needed_column(needed)
    nominal = [
        name
        for name in _nominal_items(conditions)
        if name in present
        and (not sheet.has(name) or is_text(sheet.columns[sheet.find(name, "nominal")]))
    ]
    # Naming a column as `context` makes it nominal, and lets it be a part of a date.
    return {"columns": present, "context": [*source.context, *nominal]}


def _basket_keys(conditions: Terms, sheet: Sheet, source: Source) -> dict[str, Any]:
    """A nominal item of a basket is one of its own columns, such as its country."""
    nominal = _nominal_items(conditions)
    context = [*source.context, *(name for name in nominal if _is_offered(name, sheet, source))]
    layout = plain_layout(sheet, source.model_copy(update={"context": context}))
    # Records of amounts beside a country would pass for a table's rows.
    has_goods = not set(map(fold, sheet.names)) <= set(map(fold, context))
    is_matrix = context and not source.layout and layout in (None, "table")
    if not has_goods:
        return {"context": context, "layout": "table"}
    return {"context": context, "layout": "matrix" if is_matrix else source.layout}


def _nominal_items(conditions: Terms) -> list[str]:
    return conditions.select(conditions.table["shape"] == CATEGORY).item_names()


def _is_offered(name: str, sheet: Sheet, source: Source) -> bool:
    if fold(name) in map(fold, [*source.ignore, *source.exclude]):
        return False
    if fold(name) in map(fold, source.context):  # It may come from a lookup table.
        return True
    if source.columns and source.layout == "table":
        return fold(name) in map(fold, source.columns)
    return sheet.has(name) or sheet.has(date_part(name)[1])
