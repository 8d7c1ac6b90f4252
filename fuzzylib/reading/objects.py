"""Python's own data: DataFrames, and lists and dicts, whether in memory or saved as JSON."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.dates import date_part
from fuzzylib.reading.guessing.cells import are_amounts, are_packed
from fuzzylib.reading.guessing.panels import worth_loading
from fuzzylib.reading.header import SAMPLE
from fuzzylib.reading.packed import BRACKETED
from fuzzylib.reading.sheet import Sheet, coded_column, list_column, no_such_column, whole
from fuzzylib.reading.typed import TypedColumn, column_of_arrow, column_of_objects, typed_sheet
from fuzzylib.settings.source import Source

_SEVERAL = (list, tuple, set, frozenset, np.ndarray, Mapping)
_TITLES = r"\A(?:\s*(?://|#)[^\r\n]*)*+"
"""Comments above the data, which an export may add though JSON has none."""


def is_json(text: str) -> bool:
    return bool(re.match(_TITLES + r'\s*(?:\[\s*[\[{"]|\{\s*"[^"]*"\s*:)', text))


def read_json(text: str, origin: str, source: Source) -> Sheet:
    """One document, or one on each line."""
    text = re.sub(_TITLES, "", text, count=1)
    lines = [line for line in text.replace("\r", "\n").split("\n") if line.strip()]
    each = len(lines) > 1 and all(map(re.compile(BRACKETED).match, lines))
    document = "[" + ",\n".join(lines) + "]" if each else text
    sheet = read_object(json.loads(document), source)
    return replace(sheet, origin=origin)


def read_object(data: Any, source: Source) -> Sheet:
    """A DataFrame or an Arrow table; baskets as lists or dicts; or a single basket or row."""
    import pandas as pd  # Slow to load, and of no use to a job that reads a file.

    if isinstance(data, Mapping) and data and all(isinstance(v, _SEVERAL) for v in data.values()):
        are_columns = len(set(map(len, data.values()))) == 1 and source.layout != "lists"
        data = pd.DataFrame(data) if are_columns else pd.Series(data).rename_axis("transaction")
    if isinstance(data, pd.Series):
        if len(data) and isinstance(data.iloc[0], _SEVERAL):
            data = data.to_frame("item")
        else:
            data = data.tolist() if data.index.dtype.kind == "i" else data.to_dict()
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "biuf":
        data = data if source.layout == "lists" else pd.DataFrame(data)
    if isinstance(data, pd.DataFrame):
        return _read_frame(data, source)
    if hasattr(data, "__arrow_c_stream__"):
        table = pa.table(data)
        columns = list(map(column_of_arrow, table.columns))
        return typed_sheet("the table", table.column_names, columns, source)
    if hasattr(data, "tocoo") or isinstance(data, bytes) or not isinstance(data, Iterable):
        expected = "a path, a DataFrame or a list of baskets"
        raise FuzzyRulesError(f"expected {expected}, not a {type(data).__name__}")

    rows = [data] if isinstance(data, Mapping) else list(data)
    if rows and not any(isinstance(row, _SEVERAL) for row in rows):
        if source.item_separator or are_packed(
            [row for row in rows[:SAMPLE] if isinstance(row, str)]
        ):
            return typed_sheet("the list", ["item"], [_values(rows)], source, layout="lists")
        rows = [rows]
    if _are_baskets(rows, source):
        return typed_sheet("the list", ["item"], [_baskets(rows)], source, layout="lists")
    return _read_frame(pd.DataFrame(rows), source)


def _are_baskets(rows: list[Any], source: Source) -> bool:
    """Otherwise they are the records of a table, with a value for each column."""
    if source.layout in ("matrix", "table") or source.item or source.transaction:
        return False
    head = [row for row in rows[:SAMPLE] if isinstance(row, _SEVERAL)]
    values = [value for row in head if isinstance(row, Mapping) for value in row.values()]
    if values and all(isinstance(row, Mapping) for row in head):
        named = all({"transaction", "item"} <= set(row) for row in head)
        return not named and all(isinstance(value, Real | np.bool_ | None) for value in values)
    if source.layout == "lists":
        return True
    are_numbers = all(isinstance(cell, Real | np.bool_) for row in head for cell in row)
    if head and are_numbers and all(isinstance(row, list | tuple | np.ndarray) for row in head):
        return not are_amounts([list(map(float, row)) for row in head])
    # A record has text in some places and numbers in others, and every record has the same.
    kinds = {tuple(isinstance(cell, str) for cell in row) for row in head}
    return len(head) < 2 or len(kinds) > 1 or len(set(*kinds)) < 2


def _baskets(rows: Collection[Any]) -> TypedColumn:
    """A column of lists, from baskets that are collections of items or map them to quantities."""
    baskets, kinds = rows, set(map(type, rows))
    if not all(issubclass(kind, _SEVERAL) for kind in kinds):
        baskets = [r if isinstance(r, _SEVERAL) else () if _is_nothing(r) else [r] for r in rows]
    lengths = np.fromiter(map(len, baskets), np.int64, len(baskets))
    items, quantities = list(chain.from_iterable(baskets)), None
    if any(issubclass(kind, Mapping) for kind in kinds):
        each = (b.values() if isinstance(b, Mapping) else [1] * len(b) for b in baskets)
        quantities = [
            float(q) if isinstance(q, bool | np.bool_) else q for amounts in each for q in amounts
        ]
    elif items and isinstance(items[0], tuple | list) and {*map(len, items)} == {2}:
        items, quantities = map(list, zip(*items, strict=True))
    elif items and isinstance(items[0], Mapping):
        return column_of_arrow(pa.array(baskets))
    cells = _values(items).cells
    if quantities is not None:
        cells = pa.StructArray.from_arrays([cells, _values(quantities).cells], ["item", "quantity"])
    return TypedColumn(list_column(lengths, cells))


def _is_nothing(value: Any) -> bool:
    return value is None or value != value


def _values(values: Any) -> TypedColumn:
    try:
        return column_of_arrow(whole(pa.array(values, from_pandas=True)))
    except (pa.ArrowException, TypeError, OverflowError):  # Mixed or huge.
        import pandas as pd

        return column_of_objects([None if pd.isna(value) is True else value for value in values])


def _read_frame(frame: Any, source: Source) -> Sheet:
    """A named index counts as columns, which name the rows. Categorical columns are nominal."""
    index = [name for name in frame.index.names if name is not None and name not in frame.columns]
    names, kinds = [str(name).strip() for name in frame.columns.tolist()], frame.dtypes.tolist()
    nominal = [name for name, kind in zip(names, kinds, strict=True) if hasattr(kind, "categories")]
    columns = [_series(frame.index.get_level_values(name)) for name in index]
    index = list(map(str, index))
    fields: dict[str, Any] = {"nominal": nominal, "index": index}
    if not index and hasattr(frame.index, "day_of_week"):  # Dates or periods.
        fields["row_dates"] = _series(frame.index).cells

    others, items = _sparse_items(names, kinds, source)
    if items:
        columns += [*(_series(frame.iloc[:, at]) for at in others), _sparse(frame, names, items)]
        names, fields["layout"] = [*(names[at] for at in others), "item"], "lists"
    else:
        columns += [_series(series) for _, series in frame.items()]
    return typed_sheet("the DataFrame", [*index, *names], columns, source, **fields)


def _series(series: Any) -> TypedColumn:
    if hasattr(series.dtype, "fill_value"):
        return _values(np.asarray(series))
    if series.dtype == object and isinstance(next(iter(series.dropna()), None), _SEVERAL):
        return _baskets(series.tolist())
    return _values(series)


def _sparse_items(
    names: list[str], kinds: list[Any], source: Source
) -> tuple[list[int], list[int]]:
    """The columns with a role and those of items, if all of the latter are sparse."""
    if source.layout not in (None, "matrix") or not any(hasattr(k, "fill_value") for k in kinds):
        return [], []
    folded = list(map(fold, names))
    for key in ("columns", "ignore"):
        for name in getattr(source, key) or ():
            if fold(name) not in folded:
                raise no_such_column("the DataFrame", name, key, names)
    roles = {fold(date_part(name)[1]) for name in ["transaction", *source.named_columns()]}
    chosen = set(map(fold, source.columns) if source.columns else folded)
    chosen -= {*roles, *map(fold, source.ignore)}
    items = [at for at, name in enumerate(folded) if name in chosen]
    fills = (getattr(kinds[at], "fill_value", 1) for at in items)
    if not all(_is_nothing(fill) or fill == 0 for fill in fills):
        return [], []
    roles |= set(map(fold, worth_loading(names, [], source))) - chosen
    return [at for at, name in enumerate(folded) if name in roles], items


def _sparse(frame: Any, names: list[str], items: list[int]) -> TypedColumn:
    """The cells that are stored, as each row's list of items and quantities."""
    # pandas has no faster public way to the arrays: `iloc` and `sparse.to_coo` take longer.
    arrays = [series.array for _, series in frame.items()]
    rows = [arrays[at].sp_index.indices for at in items]
    codes = np.repeat(np.arange(len(items)), list(map(len, rows)))
    row, values = np.concatenate(rows), np.concatenate([arrays[at].sp_values for at in items])
    stored = np.flatnonzero(values != 0)
    order = stored[np.argsort(row[stored])]
    values = values[order].astype(np.int8) if values.dtype == bool else values[order]
    pairs = [coded_column(codes[order], [names[at] for at in items]), _values(values).cells]
    lengths = np.bincount(row[stored], minlength=len(frame))
    return TypedColumn(
        list_column(lengths, pa.StructArray.from_arrays(pairs, ["item", "quantity"]))
    )
