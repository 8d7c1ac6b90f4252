"""Cells that come with a type. Numbers stay numbers, and all else becomes the text it shows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.reading.across import across_sheet, first_rows, rows_of
from fuzzylib.reading.guessing.readings import find_across
from fuzzylib.reading.sheet import (
    Sheet,
    as_text,
    coded_column,
    distinct_cells,
    is_list,
    is_text,
    list_column,
    whole,
)
from fuzzylib.reading.splitting import lengths_of
from fuzzylib.settings.source import Source


class TypedColumn(NamedTuple):
    """A sheet's column and, if it is text, the value of each cell that was a number."""

    cells: pa.Array
    stored: np.ndarray | None = None


def typed_sheet(
    origin: str, names: Sequence[str], columns: Sequence[TypedColumn], source: Source, **fields: Any
) -> Sheet:
    """A sheet of a format that declares its columns, which may be a padded basket's items."""
    sheet = sheet_of(origin, names, columns, lambda row: f"row {row + 1}", declared=True, **fields)
    if len(names) < 2 or sheet.layout or not len(sheet) or any(map(is_list, sheet.columns)):
        return sheet
    # Only numbered columns, such as 0, 1, 2 or `item 1`, can be the places in a basket.
    if source.layout != "lists" and not all(name[-1:].isdigit() for name in names[-2:]):
        return sheet
    if not (across := find_across(first_rows(sheet), 0, source)):
        return sheet
    lists = across_sheet(rows_of(sheet.columns), across, origin, sheet.locate)
    return replace(lists, declared=True, index=[name for name in sheet.index if lists.has(name)])


def sheet_of(
    origin: str,
    names: Sequence[str],
    columns: Sequence[TypedColumn],
    locate: Callable[[int], str],
    **fields: Any,
) -> Sheet:
    return Sheet(
        origin,
        [name.strip() for name in names],
        [column.cells for column in columns],
        locate,
        stored={
            at: column.stored for at, column in enumerate(columns) if column.stored is not None
        },
        favours_point=True,
        **fields,
    )


def typed_text(cell: Any) -> str:
    """A cell as it would be typed. Beyond 15 digits, a spreadsheet's numbers are not exact."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell)) if abs(cell) < 1e15 else f"{cell:.14E}"
    if isinstance(cell, bytes):
        return cell.hex()
    return "" if cell is None else str(cell)


def column_of_objects(cells: Sequence[Any]) -> TypedColumn:
    """From Python values of mixed types."""
    is_number = [isinstance(cell, Real | Decimal) and not isinstance(cell, bool) for cell in cells]
    pairs = zip(cells, is_number, strict=True)
    stored = np.array([float(cell) if number else np.nan for cell, number in pairs])
    blank = sum(cell is None or (isinstance(cell, str) and not cell) for cell in cells)
    if sum(is_number) + blank == len(cells) and not (np.abs(stored) >= 1e15).any():
        return TypedColumn(pa.array(stored, from_pandas=True))
    texts = pa.array(map(typed_text, cells), pa.large_string())
    return TypedColumn(texts, stored if any(is_number) else None)


def column_of_arrow(column: pa.Array) -> TypedColumn:
    kind = column.type
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name.startswith("pandas."):  # Periods and intervals.
            codes, distinct = column.to_pandas().factorize()
            return TypedColumn(coded_column(codes, list(map(str, distinct))))
        return column_of_arrow(whole(column).storage)
    if pa.types.is_dictionary(kind):
        column = whole(column)
        if kind == pa.dictionary(pa.int32(), pa.large_string()):
            return TypedColumn(column)
        values = column_of_arrow(column.dictionary)
        codes = column.indices.cast(pa.int32()).fill_null(-1).to_numpy()
        if values.stored is None and is_text(values.cells):
            return TypedColumn(coded_column(codes, as_text(values.cells)))
        return column_of_arrow(column.dictionary_decode())
    if pa.types.is_map(kind):
        pairs = pa.large_list(pa.struct([kind.key_field, kind.item_field]))
        return column_of_arrow(column.cast(pairs))
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        lists = whole(column)
        return TypedColumn(list_column(lengths_of(lists), _members(lists.flatten())))
    if pa.types.is_decimal(kind):
        texts = whole(column.cast(pa.large_string()))
        stored = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
        return TypedColumn(pc.replace_substring_regex(texts, r"\.0+$", ""), stored)
    if kind in (pa.float16(), pa.float32()):
        return _as_written(column)
    if not is_text(column):
        return TypedColumn(column)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        with suppress(pa.ArrowException):  # Only the different ones are written out.
            encoded = whole(column.dictionary_encode())
            texts = encoded.dictionary.cast(pa.large_string())
            return TypedColumn(pa.DictionaryArray.from_arrays(encoded.indices, texts))
    if not pa.types.is_duration(kind):
        with suppress(pa.ArrowException):  # Binary ids and nested values have no cast.
            texts = column.cast(pa.large_string())
            if "binary" not in str(kind) or pc.all(pc.utf8_is_printable(texts)).as_py():
                return TypedColumn(texts)
    if pa.types.is_nested(kind):
        return column_of_objects(column.to_pylist())
    encoded = whole(column.dictionary_encode())
    texts = list(map(typed_text, encoded.dictionary.to_pylist()))
    return TypedColumn(coded_column(encoded.indices.fill_null(-1).to_numpy(), texts))


def _members(cells: pa.Array) -> pa.Array:
    """What a column's lists hold: items, or pairs of an item and its quantity."""
    if not pa.types.is_struct(cells.type):
        return column_of_arrow(cells).cells
    fields = [column_of_arrow(field).cells for field in cells.flatten()]
    return pa.StructArray.from_arrays(fields, [field.name for field in cells.type])


def _as_written(column: pa.Array) -> TypedColumn:
    """A short float as the decimal that it stands for: 0.7, and not 0.699999988."""
    values = column.to_numpy(zero_copy_only=False)
    if values.dtype == np.float16:
        distinct, codes = np.unique(values, return_inverse=True)
        return TypedColumn(pa.array(distinct.astype(str).astype(float)[codes]))
    codes, distinct = distinct_cells(column)
    exact = distinct.cast(pa.string()).cast(pa.float64())
    if (np.abs(values) >= 2**24).any() and pc.all(pc.equal(pc.floor(exact), exact)).as_py():
        # Whole numbers this large have lost digits, which their text must show if they are codes.
        texts = [f"{n:.7E}" if n and abs(n) >= 2**24 else typed_text(n) for n in exact.to_pylist()]
        stored = exact.to_numpy(zero_copy_only=False)[codes]
        return TypedColumn(pa.array(texts, pa.large_string()).take(codes), stored)
    return TypedColumn(exact.take(codes))
