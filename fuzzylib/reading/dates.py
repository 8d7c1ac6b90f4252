"""Dates as people write them, and their parts, such as `weekday of InvoiceDate`."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.reading.numbers import MISSING
from fuzzylib.reading.sheet import (
    Sheet,
    as_text,
    coded_column,
    distinct_cells,
    equal,
    is_text,
    lowered,
    mask,
    matches,
)
from fuzzylib.settings.source import Source

_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTH = "(?:" + "|".join(month[:3] for month in _MONTHS.lower().split()) + r")[a-z]*\.?"
_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/](?:\d\d){{1,2}}|\d\d?\. ?\d\d?\. ?\d{{4}}"
    rf"|\d\d\.\d\d\.\d\d|\d\d?[-/ ]{_MONTH}[-/ ,]+(?:\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}}"
)
_CLOCK = (
    r"(?P<hour>\d+):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|[a-z]{2,3}t|[+-]\d\d:?(?:\d\d)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_MOMENT = rf"^{_WEEKDAY}(?P<day>{_DAY}|\d{{8}})?(?:[t, ]*{_CLOCK})?$"
_TEMPORAL = rf"^(?:{_WEEKDAY}(?:{_DAY})|(?:(?:{_DAY}|-?\d+ days?)[t, +]+)?{_CLOCK})$"
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_PLAIN = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%d %b %y", "%b %d %Y")

PARTS: dict[str, Callable[[datetime], str]] = {
    "date": lambda moment: moment.date().isoformat(),
    "year": lambda moment: str(moment.year),
    "quarter": lambda moment: f"Q{(moment.month + 2) // 3}",
    "month": lambda moment: _MONTHS.split()[moment.month - 1],
    "weekday": lambda moment: _WEEKDAYS.split()[moment.weekday()],
    "hour": lambda moment: f"{moment.hour:02}",
}


def looks_temporal(cell: str) -> bool:
    """Whether a cell is a date, a time of day or a duration."""
    return bool(re.match(_TEMPORAL, fold(cell)))


def holds_dates(sheet: Sheet, column: int) -> bool:
    """Whether a column is one of dates, times of day or durations."""
    if not is_text(sheet.columns[column]) or sheet.names[column] in (*sheet.dates, *sheet.nominal):
        return sheet.names[column] in sheet.dates
    texts = lowered(distinct_cells(sheet.columns[column])[1])
    texts = texts.filter(~mask(pc.is_in(texts, pa.array(MISSING))))[:1000]
    return len(texts) > 0 and matches(texts, _TEMPORAL).mean() > 0.9


def date_part(name: str) -> tuple[str, str]:
    """The part and the column of a name such as `month of Date`. Any other name has no part."""
    part, _, column = name.strip().partition(" of ")
    return (fold(part), column) if column and fold(part) in PARTS else ("", name)


def with_date_parts(sheet: Sheet, source: Source) -> Sheet:
    """With a column for each part of a date that the source names."""
    for name in source.named_columns():
        part, of = date_part(name)
        if part and not sheet.has(name):
            column = sheet.find(of, name)
            times = moments(sheet, column, source, clock=part == "hour")
            times = times.astype("datetime64[h]" if part == "hour" else "datetime64[D]")
            distinct, codes = np.unique(times, return_inverse=True)
            known = distinct[~np.isnat(distinct)].astype("datetime64[s]").tolist()
            cells = coded_column(np.where(np.isnat(times), -1, codes), [*map(PARTS[part], known)])
            sheet = sheet.with_column(name.strip(), cells)
    return sheet


def moments(sheet: Sheet, column: int, source: Source, clock: bool = False) -> np.ndarray:
    """Each cell as the date and time that it shows, whatever its time zone, or NaT if blank.

    With `clock`, cells need a time of day, and not a date.
    """
    codes, cells = distinct_cells(sheet.columns[column])
    texts = lowered(cells)
    blank = mask(pc.is_in(texts, pa.array([*MISSING, "nat", *map(fold, source.missing or ())])))
    found = pc.extract_regex(texts, _MOMENT)
    day, hour, minute, second, half = (field.fill_null("") for field in found.flatten())

    def fault(wrong: np.ndarray, problem: str) -> Exception:
        row = wrong[codes].argmax()
        return sheet.fault(row, column, f"'{as_text(cells)[codes[row]]}' {problem}")

    if (absent := equal(hour if clock else day, "") & ~blank).any():
        raise fault(absent, "has no time of day" if clock else "is not a date")
    if clock:
        days = np.zeros(len(texts), "datetime64[s]")
    else:
        days = _days(day, blank, source.day_first, fault)
    hours, minutes, seconds = (
        pc.utf8_lpad(digits, 1, "0").cast(pa.int64()).to_numpy()
        for digits in (hour, minute, second)
    )
    hours = np.where(equal(half, ""), hours, hours % 12 + np.where(equal(half, "pm"), 12, 0))
    times = days + (hours * 3600 + minutes * 60 + seconds).astype("timedelta64[s]")
    return np.where(blank, np.datetime64("NaT", "s"), times)[codes]


def _days(
    day: pa.Array,
    blank: np.ndarray,
    day_first: bool | None,
    fault: Callable[[np.ndarray, str], Exception],
) -> np.ndarray:
    """Whether the day or the month comes first is settled by the column as a whole."""
    codes, days = distinct_cells(day)
    texts = [re.sub(r"(?<=[a-z]{3})[a-z]+", "", re.sub(r"\W+", " ", d)) for d in days.to_pylist()]
    orders = {None: [_DAY_FIRST, _MONTH_FIRST], True: [_DAY_FIRST], False: [_MONTH_FIRST]}
    readings = [
        np.array([_day(text, (*order, *_PLAIN)) for text in texts], "datetime64[s]")[codes]
        for order in orders[day_first]
    ]
    readings.sort(key=lambda reading: np.isnat(reading).sum())
    if (unread := np.isnat(readings[0]) & ~blank).any():
        order = "" if day_first is None else " in the order of `day_first`"
        raise fault(unread, f"is not a date{order}")
    doubtful = (readings[0] != readings[-1]) & ~blank
    if doubtful.any() and not np.isnat(readings[-1][~blank]).any():
        raise fault(
            doubtful, "may start with the day or the month. Set `day_first`: true or false."
        )
    return readings[0]


def _day(text: str, formats: tuple[str, ...]) -> datetime | None:
    for date_format in formats:
        with suppress(ValueError):
            return datetime.strptime(text, date_format)
    return None
