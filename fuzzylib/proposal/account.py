"""Telling the user how a file was read, so that a wrong guess is plain at once."""

import numpy as np

from fuzzylib.common.names import fold, printable
from fuzzylib.core.transactions import Transactions
from fuzzylib.reading.cleaning import DECODED_AS, cleaning_sentence, dependence_sentences
from fuzzylib.reading.dates import date_part
from fuzzylib.reading.grouping import key_names
from fuzzylib.reading.lists import with_row_names
from fuzzylib.reading.sheet import Sheet
from fuzzylib.settings.source import Source

_ROWS = {
    "baskets": "each row is one item of a basket",
    "lists": "each row is a basket that lists its items",
    "matrix": "each row is a basket, with a column for each item",
    "table": "each row is a case, with a column for each measurement",
}
_MOST_SHOWN = 8


def account(sheet: Sheet, source: Source, data: Transactions) -> list[str]:
    """The layout, the key and the other roles, a sample, and what plays no part."""
    if sheet.layout == "lists":
        sheet = with_row_names(sheet, items=len(sheet.names) - 1)
    key = " and ".join(key_names(sheet, source))
    lines = [
        f"Read {sheet.origin} as {len(data):,} transactions and {len(data.items):,} items.",
        f"Layout: {source.layout}, so {_ROWS[source.layout or 'baskets']}.",
        f"Key: {key or 'none, so each row stands alone'}.",
    ]
    roles = source.stated("item", "label", "quantity", "price", "category", "sheet")
    lines += [f"{role.capitalize()}: {getattr(source, role)}." for role in roles]
    lines += dependence_sentences(data.dependence).values()
    if data.cleaning.get("lines_counted_as_one"):
        lines.append("No quantity column was found, so each line counts 1.")
    if sheet.names[0] == "column 1" and sheet.layout is None:
        lines.append("There is no header, so the columns are numbered. `column_names` names them.")
    lines.append(_sample(data, counted=data.quantities and not source.price))
    if unused := [*_unused_columns(sheet, source), *data.identifiers]:
        lines.append(f"Columns left out: {_some(unused, 30)}.")
    if source.exclude:
        lines.append(f"Items left out: {_some(source.exclude, 30)}.")
    if source.missing:
        lines.append(f"Taken as missing: {_some(source.missing, 30)}.")
    told = [r for r in data.cleaning if r.startswith(DECODED_AS) or r.endswith("_rows")]
    lines += [cleaning_sentence(r, data.cleaning[r]) for r in told if r != "empty_rows"]
    return list(map(printable, lines))


def gaps_sentence(gaps: dict[float, list[str]]) -> str:
    """The offer to take spikes as missing, with the columns of each."""
    places = "; ".join(f"{value} in {_some(columns)}" for value, columns in gaps.items())
    return printable(
        f"Common, and far from the other values: {places}. "
        "If that marks a gap, list it in `missing`, which holds for every column."
    )


def _sample(data: Transactions, counted: bool) -> str:
    """The first transaction of at least three items, or else the largest."""
    row = int(
        np.minimum(np.bincount(data.rows), 3 if data.quantities else len(data.items)).argmax()
    )
    entries, cells = np.flatnonzero(data.rows == row), []
    for item, value in zip(
        np.searchsorted(data.starts, entries, "right") - 1, data.values[entries], strict=True
    ):
        label = data.labels[item]
        if item in data.categories:
            cells.append(f"{label} = {data.categories[item][int(value)]}")
        else:
            cells.append(f"{value:g} x {label}" if counted else f"{label} = {value:g}")
    return f"For example, {'basket' if data.quantities else 'row'} {data.ids[row]}: {_some(cells)}."


def _unused_columns(sheet: Sheet, source: Source) -> list[str]:
    if source.layout in ("matrix", "table"):
        return source.ignore
    named = [*source.named_columns(), *key_names(sheet, source), "item", "quantity"]
    used = {"", *(fold(date_part(name)[1]) for name in named), *(["label"] if sheet.layout else [])}
    return [name for name in sheet.names if fold(name) not in used]


def _some(names: list[str], most: int = _MOST_SHOWN) -> str:
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
