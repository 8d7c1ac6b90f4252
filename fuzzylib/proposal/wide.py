"""Readings of a file with a row for each case or basket: as a table, a matrix or lists."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.proposal.columns import ITEM_CODE, ITEM_NAME, Profile, Reading
from fuzzylib.reading.identifiers import ORDER, are_people, numbers_identify, texts_identify
from fuzzylib.reading.lists import is_lists, list_columns
from fuzzylib.reading.sheet import Sheet, is_list, matches
from fuzzylib.reading.ticks import with_ticks
from fuzzylib.settings.source import Source

TABLE = 4.5
"""The evidence for a table, which any file may be. Other readings must do better."""
_NEARLY, _NARROWLY, _BETTER = TABLE - 0.2, TABLE + 0.2, TABLE + 1
_MOST_CATEGORIES, _MOST_CODES = 50, 15


def table_reading(sheet: Sheet, columns: list[Profile], source: Source) -> Reading:
    keys, rest = _without_identifiers(sheet, columns, source)
    nominal = [column for column in rest if _is_coded(column)]
    varied = any(column.distinct > 1 for column in rest)
    left = [
        c for c in rest if c not in nominal and not _is_chosen(c, source) and _is_idle(c, varied)
    ]
    mined = [column for column in rest if column not in left]
    keys["ignore"] += [column.name for column in left]
    keys["nominal"] = [column.name for column in nominal]
    keys["missing"] = sorted({_gap_word(column) for column in mined} - {""})
    return Reading(_tidy("table", keys, sheet, source), (0, TABLE - 1.6, TABLE)[min(len(mined), 2)])


def matrix_reading(sheet: Sheet, columns: list[Profile], source: Source) -> Reading:
    """A matrix is mostly 0 or blank, or is counts with gaps in every column or a basket's key."""
    keys, rest = _without_identifiers(sheet, columns, source)
    absent, counted, ticked = [], True, True
    for column in rest:
        parsed = with_ticks(sheet, column.at, column.parsed)
        if parsed.unreadable.mean() > 0.1 and not _is_chosen(column, source):
            keys["ignore"].append(column.name)
            continue
        values = np.nan_to_num(parsed.values)
        absent.append((values == 0).mean() if (values >= 0).mean() > 0.98 else -1)
        counted, ticked = counted and not (values % 1).any(), ticked and values.max() <= 1
    keyed = any(column.is_named(ORDER) for column in columns if column not in rest)
    words = len(rest) - len(absent)
    if len(absent) < max(2, 4 * words) or not 0 <= min(absent) < 1:
        evidence = 0.0
    elif np.median(absent) > 0.6:
        evidence = _BETTER if keyed or (counted and not words) else _NEARLY if words else _NARROWLY
    elif counted and not words and (np.median(absent) if keyed else min(absent)) > 0.1:
        evidence = _BETTER if keyed or ticked else _NARROWLY
    else:
        evidence = _NEARLY if keyed and max(absent) > 0 and not words else 0.0
    return Reading(_tidy("matrix", keys, sheet, source), evidence)


def list_readings(sheet: Sheet, columns: list[Profile], source: Source) -> Iterator[Reading]:
    """One for each column whose cells are baskets. In a wide file it is likelier a mere remark."""
    key = _without_identifiers(sheet, columns, source)[0].get("transaction")
    plain = is_lists(sheet, source)
    for at in list_columns(sheet, source):
        named = Profile(sheet, at, source).is_named(f"{ITEM_CODE}|{ITEM_NAME}")
        evidence = _NEARLY - 0.3 * (len(sheet.names) > 6) + 1.5 * named + 3 * plain
        keys = {"transaction": key != sheet.names[at] and key, "item": sheet.names[at]}
        yield Reading(_tidy("lists", keys, sheet, source), evidence)


def _tidy(layout: str, keys: dict[str, Any], sheet: Sheet, source: Source) -> dict[str, Any]:
    if "ignore" in keys:
        keys["ignore"] = [] if source.columns else [n for n in sheet.names if n in keys["ignore"]]
    return {"layout": layout} | {key: value for key, value in keys.items() if value}


def _without_identifiers(
    sheet: Sheet, columns: list[Profile], source: Source
) -> tuple[dict[str, Any], list[Profile]]:
    """The keys that set aside identifiers and contact details, and the columns that are left."""
    settled = {fold(name) for name in source.named_columns() if name not in source.where}
    settled |= set(map(fold, source.ignore))
    columns = [column for column in columns if fold(column.name) not in settled]
    left = [c for c in columns if not _is_chosen(c, source) and (c.is_contact or _is_identifier(c))]
    lists = [name for name, cells in zip(sheet.names, sheet.columns, strict=True) if is_list(cells)]
    keys: dict[str, Any] = {"ignore": [*(column.name for column in left), *lists]}
    unique = [c for c in left if c.distinct == len(sheet) and not c.is_contact]
    unique = [c for c in unique if not are_people(c.name, c.coded)]
    if unique and not source.transaction:
        keys = {"transaction": unique[0].name, **keys}
        keys["ignore"].remove(unique[0].name)
    return keys, [column for column in columns if column not in left]


def _is_chosen(column: Profile, source: Source) -> bool:
    return fold(column.name) in map(fold, [*source.nominal, *(source.columns or ())])


def _is_identifier(column: Profile) -> bool:
    """What reading would leave out as one, and also text with too many values to read about and a
    number that counts the rows. Those two are guesses, which the config shows."""
    rows = len(column.sheet)
    if column.numbers is None:
        too_many = column.distinct > _MOST_CATEGORIES or column.distinct == rows > 2
        return too_many or texts_identify(column.name, column.coded)
    counts_rows = rows > 9 and len(column.numbers) == rows and (np.diff(column.numbers) == 1).all()
    names_rows = column.is_named(ORDER) and column.distinct == rows
    if not column.has_fractions and (names_rows or (counts_rows and column.sheet.layout is None)):
        return True
    return numbers_identify(column.sheet, column.at, column.parsed)


def _is_coded(column: Profile) -> bool:
    """A few whole numbers over many rows are labels, as are numbers beside `5+` or `XL`."""
    if column.numbers is None or column.has_fractions or _gap_word(column):
        return False
    if column.is_named_as_identifier or column.parsed.unreadable.sum() > 1:
        return column.distinct <= _MOST_CATEGORIES
    return len(column.sheet) >= 50 and 1 < len(np.unique(column.numbers)) <= 4


def _is_idle(column: Profile, others_vary: bool) -> bool:
    """Dates, blanks, numbers among many words, or a constant, which every rule would conclude."""
    if column.is_temporal or not column.distinct:
        return True
    is_mixed = column.numbers is not None and column.parsed.unreadable.mean() > 0.1
    is_constant = column.distinct == 1 and column.filled == 1
    return others_vary and bool(is_constant or (is_mixed and not _gap_word(column)))


def _gap_word(column: Profile) -> str:
    """A lone word such as `unknown` that stands in for measurements again and again, or ""."""
    if column.numbers is None or column.distinct <= _MOST_CODES or len(column.strays) != 1:
        return ""
    is_word = column.parsed.unreadable.sum() > 1 and not matches(column.strays, r"\d").any()
    return column.strays[0].as_py() if is_word else ""
