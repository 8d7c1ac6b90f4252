"""Keeping the rows that meet the conditions of `where`."""

import operator
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from fuzzylib.common.names import fold, positions
from fuzzylib.errors import FuzzyRulesError, suggest
from fuzzylib.reading.dates import holds_dates, moments
from fuzzylib.reading.grouping import key_names, transaction_key
from fuzzylib.reading.numbers import looks_numeric, numbers, parse
from fuzzylib.reading.sheet import Sheet, is_blank
from fuzzylib.reading.spelling import encode
from fuzzylib.settings.source import Source

_BOUNDS = {"from": operator.ge, "to": operator.le, "above": operator.gt, "below": operator.lt}
_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?)?")


def filtered(sheet: Sheet, source: Source) -> Sheet:
    kept = np.ones(len(sheet) if source.where else 0, bool)
    for name, condition in source.where.items():
        column = sheet.find(name, "where")
        tests = condition if isinstance(condition, Mapping) else {"is": condition}
        for test, values in tests.items():
            if values is not None:
                passed = _passed(sheet, column, test, values, source)
                kept &= passed[_speakers(sheet, column, source)]
    if kept.all():
        return sheet
    if not kept.any():
        raise FuzzyRulesError(f"{sheet.origin}: no row meets all the conditions of `where`")
    sheet.cleaning["rows_filtered_out"] += int((~kept).sum())
    return sheet.take(np.flatnonzero(kept))


def _speakers(sheet: Sheet, column: int, source: Source) -> np.ndarray:
    """The row whose cell counts for each row. Shops may fill only an order's first line."""
    blank, rows = is_blank(sheet.columns[column]), np.arange(len(sheet))
    if not blank.any() or not key_names(sheet, source):
        return rows
    key = transaction_key(sheet, source).rows
    _, firsts, group = np.unique(key, return_index=True, return_inverse=True)
    speakers = np.where(key < 0, rows, firsts[group])
    return speakers if blank[speakers != rows].all() else rows


def _passed(sheet: Sheet, column: int, test: str, values: Any, source: Source) -> np.ndarray:
    if test in _BOUNDS:
        return _BOUNDS[test](*_comparable(sheet, column, values, source))
    found = np.zeros(len(sheet), bool)
    coded = encode(sheet.columns[column], source.missing)
    names = coded.names.to_pylist()
    known = {"": -1} | positions(names)
    for value in [values] if isinstance(values, str) else values:
        equal = coded.codes == known.get(fold(value), -2)
        if not equal.any() and (looks_numeric(value) or _ISO_DATE.fullmatch(value)):
            with suppress(FuzzyRulesError):  # 17850 is also 17850.0, and a day is all its hours.
                equal = operator.eq(*_comparable(sheet, column, value, source))
        if value and not equal.any():
            problem = f"no row has '{value}' in the column '{sheet.names[column]}' for `where`"
            raise FuzzyRulesError(f"{sheet.origin}: {problem}. {suggest(value, names)}")
        found |= equal
    return ~found if test == "not" else found


def _comparable(sheet: Sheet, column: int, bound: str, source: Source) -> tuple[np.ndarray, Any]:
    """The column and a value, as numbers, or as dates that are cut to the value's precision."""
    is_date = holds_dates(sheet, column) or (
        _ISO_DATE.fullmatch(bound) and not looks_numeric(bound)
    )
    try:
        if is_date and not _ISO_DATE.fullmatch(bound):
            raise ValueError
        value = np.datetime64(bound) if is_date else float(bound)
    except ValueError:
        expected = "a date such as 2024-01-31" if is_date else "a number"
        where = f"`where` compares the column '{sheet.names[column]}' with '{bound}'"
        raise FuzzyRulesError(f"{sheet.origin}: {where}, which is not {expected}") from None
    if isinstance(value, np.datetime64):
        return moments(sheet, column, source).astype(value.dtype), value
    return numbers(sheet, column, parse(sheet, column, source)), value
