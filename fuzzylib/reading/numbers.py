"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.reading.sheet import Sheet, distinct_cells, is_text, mask
from fuzzylib.settings.source import Source

MISSING = ["", "?", "<null>", "na", "n/a", "#n/a", "nan", "null", "none", "-"]
_DECORATION = r"^([-+]?)[$€£¥]\s*|[\s\xa0]*[$€£¥%]$"
_GROUPING = " '\u2019\xa0\u202f"


def _pattern(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_GROUPING}]\d{{3}})+"
    return rf"^[+-]?(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+-]?\d+)?$"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_EITHER = re.compile("|".join(_PATTERNS.values()))


class Parsed(NamedTuple):
    """A column's values, NaN where missing or unreadable, and which cells are which."""

    values: np.ndarray
    unreadable: np.ndarray
    markers: Sequence[str] = ()
    """The words for a missing value that the column uses."""
    unit: str = ""


def looks_numeric(cell: str) -> bool:
    return bool(_EITHER.match(cell.strip().lower()))


def decimal_shown(
    names: Sequence[str], rows: Sequence[Sequence[str]], source: Source
) -> str | None:
    """The decimal mark, if the file's columns of numbers show one and only one.

    Codes such as 10.1 and lists such as 1,2 are no evidence, so only columns count that hold
    nothing but numbers and are not identifiers.
    """
    named = [*(source.transaction or ["transaction"]), source.item or "item", source.label or ""]
    identifiers = set(map(fold, [*named, *source.nominal])) - {""}
    shown: set[str] = set()
    for name, column in zip(names, zip_longest(*rows, fillvalue=""), strict=False):
        cells = {cell.strip().lower() for cell in column} - set(MISSING)
        if fold(name) not in identifiers and all(map(looks_numeric, cells)):
            for cell in cells:
                marks = [mark for mark, pattern in _PATTERNS.items() if re.match(pattern, cell)]
                shown.update(marks if len(marks) == 1 and cell[-1].isdigit() else ())
    return shown.pop() if len(shown) == 1 else None


def parse(sheet: Sheet, column: int, source: Source | None) -> Parsed:
    """Read a column as numbers. The source's `decimal` overrules the evidence of the cells."""
    gaps = [fold(gap) for gap in source.missing or ()] if source else []
    cells, stored = sheet.columns[column], sheet.stored.get(column)
    if stored is not None:
        cells = pc.if_else(np.isnan(stored), cells, None)
    parsed = _parse_cells(sheet, column, cells, source.decimal if source else None, gaps)
    if stored is not None:
        values = np.where(np.isnan(stored), parsed.values, stored)
        parsed = _finite(values, parsed.unreadable)._replace(
            markers=parsed.markers, unit=parsed.unit
        )
    for gap in gaps:
        with suppress(ValueError):  # A gap that is a number is one however it is spelled.
            parsed.values[parsed.values == float(gap.replace(",", "."))] = np.nan
    return parsed


def _parse_cells(
    sheet: Sheet, column: int, cells: pa.Array, decimal: str | None, gaps: list[str]
) -> Parsed:
    codes = None
    if pa.types.is_dictionary(cells.type):
        codes, cells = distinct_cells(cells)
    if is_text(cells) and (decimal or sheet.decimal or (sheet.favours_point and ".")) == ".":
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            # Most columns are plain, and Arrow reads those at once.
            cells = pc.if_else(pc.equal(cells, ""), None, cells).cast(pa.float64())
    if not is_text(cells):
        values = cells.to_numpy(zero_copy_only=False)
        parsed = _finite(values, np.zeros(len(values), bool))
        return parsed if codes is None else Parsed(parsed.values[codes], parsed.unreadable[codes])

    codes, texts = distinct_cells(cells) if codes is None else (codes, cells)
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
    missing = mask(pc.is_in(texts, pa.array([*MISSING, *gaps])))
    markers, unit = texts.filter(missing).to_pylist(), _shared_unit(texts.filter(~missing))
    texts = _undecorated(texts, unit)
    readings = {mark: _read(texts, mark) for mark in _PATTERNS}
    readable = {mark: int((~np.isnan(values)).sum()) for mark, values in readings.items()}
    if decimal is None:
        shown = max(readable, key=readable.__getitem__) if readable["."] != readable[","] else None
        decimal = shown or sheet.decimal
        if decimal is None or (decimal == "," and sheet.favours_point):
            # Where points are the rule, 1,234 needs evidence, and no evidence makes 1.234 large.
            mark = ("." if decimal else ",") if sheet.favours_point else ""
            _refuse_if_ambiguous(sheet, column, codes, texts, readings, mark)
    values = readings[decimal or "."]
    parsed = _finite(values, np.isnan(values) & ~missing)
    return Parsed(parsed.values[codes], parsed.unreadable[codes], markers, unit.strip())


def numbers(sheet: Sheet, column: int, parsed: Parsed, advice: str = "") -> np.ndarray:
    """The values of a column that must be numeric, or an error at its first bad cell."""
    if parsed.unreadable.any():
        row = int(parsed.unreadable.argmax())
        cell = str(sheet.columns[column][row].as_py()).strip()[:40]
        raise sheet.fault(row, column, f"'{cell}' is not a finite number{advice}")
    return parsed.values


def amounts(sheet: Sheet, name: str, key: str, source: Source) -> np.ndarray:
    """The numbers in the column that the config's `key` names."""
    column = sheet.find(name, key)
    return numbers(sheet, column, parse(sheet, column, source))


def is_numeric(parsed: Parsed) -> bool:
    """A column that is at least half numbers is numeric, and its stray words are errors."""
    return bool((~np.isnan(parsed.values)).sum() >= parsed.unreadable.sum())


def _shared_unit(texts: pa.Array) -> str:
    """The unit that every cell ends in, with the space before it, or ""."""
    unit = re.search(r"\d(\s\D{1,12})$", texts[0].as_py()) if len(texts) else None
    return unit[1] if unit and pc.all(pc.ends_with(texts, unit[1])).as_py() else ""


def _undecorated(texts: pa.Array, unit: str) -> pa.Array:
    """Without currency signs or the unit, and with the minus in front."""
    if unit:
        texts = pc.replace_substring(texts, unit, "")
    texts = pc.replace_substring(
        pc.replace_substring_regex(texts, _DECORATION, r"\1"), "\u2212", "-"
    )
    return pc.replace_substring_regex(texts, r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2")


def _finite(values: np.ndarray, unreadable: np.ndarray) -> Parsed:
    # Beyond this size, sums of squares overflow.
    huge = (values > 1e150) | (values < -1e150)
    values = np.add(values, 0.0, dtype=float)  # A copy, in which minus zero is zero.
    values[huge] = np.nan
    return Parsed(values, unreadable | huge)


def _read(texts: pa.Array, decimal: str) -> np.ndarray:
    numeric = pc.if_else(pc.match_substring_regex(texts, _PATTERNS[decimal]), texts, None)
    thousands = "," if decimal == "." else "."
    digits = pc.replace_substring_regex(numeric, f"[{thousands}{_GROUPING}]", "")
    plain = pc.replace_substring(digits, ",", ".")
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _refuse_if_ambiguous(
    sheet: Sheet,
    column: int,
    codes: np.ndarray,
    texts: pa.Array,
    readings: dict[str, np.ndarray],
    mark: str,
) -> None:
    doubtful = np.abs(readings["."] - readings[","]) > 0
    doubtful &= mask(pc.match_substring(texts, mark))
    if doubtful.any():
        row = int(doubtful[codes].argmax())
        point, comma = (reading[codes[row]] for reading in readings.values())
        raise sheet.fault(
            row,
            column,
            f"'{texts[codes[row]]}' may mean {point:g} or {comma:g}. "
            'Set `decimal: "."` for the first or `decimal: ","` for the second.',
        )
