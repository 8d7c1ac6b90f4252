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
MONTHS = _MONTHS.split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTH = "(?:" + "|".join(month[:3] for month in _MONTHS.lower().split()) + r")[a-z]*\.?"
_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/](?:\d\d){{1,2}}|\d\d?\. ?\d\d?\. ?\d{{4}}"
    rf"|\d\d\.\d\d\.\d\d|\d\d?[-/ ]{_MONTH}[-/ ,]+(?:\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}}"
)
_CLOCK = (
    r"(?P<hour>\d{1,9}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|[a-z]{2,3}t|[+-]\d\d:?(?:\d\d)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_MOMENT = rf"^{_WEEKDAY}(?P<day>{_DAY}|\d{{8}})?(?:[t, ]*{_CLOCK})?$"
_TEMPORAL = rf"^(?:{_WEEKDAY}(?:{_DAY})|(?:(?:{_DAY}|-?\d+ days?)[t, +]+)?{_CLOCK})$"
_DATED = rf"^{_WEEKDAY}(?:{_DAY})(?:[t, ]*{_CLOCK})?$"
_DOTTED_CLOCK = r"^([01]?\d|2[0-4])\.([0-5]\d)\.([0-5]\d)$"
_CELLS_EXAMINED = 1000
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_PLAIN = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%d %b %y", "%b %d %Y")

PARTS: dict[str, Callable[[datetime], str]] = {
    "date": lambda moment: moment.date().isoformat(),
    "year": lambda moment: str(moment.year),
    "quarter": lambda moment: f"Q{(moment.month + 2) // 3}",
    "month": lambda moment: MONTHS[moment.month - 1],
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
    texts = texts.filter(~mask(pc.is_in(texts, pa.array(MISSING))))[:_CELLS_EXAMINED]
    return len(texts) > 0 and matches(texts, _TEMPORAL).mean() > 0.9


def share_of_dates(texts: pa.Array) -> float:
    """How many of some cells in lower case are dates, with or without a time of day."""
    return float(matches(texts[:_CELLS_EXAMINED], _DATED).mean()) if len(texts) else 0.0


def are_clocks(texts: pa.Array) -> bool:
    """Whether cells in lower case are times of day. 18.00.00 is one, but 18.01.24 may be a date."""
    texts = texts[:_CELLS_EXAMINED]
    if not len(texts) or matches(texts, f"^{_CLOCK}$|{_DOTTED_CLOCK}").mean() <= 0.9:
        return False
    return not matches(texts, r"^\d\d\.(0[1-9]|1[0-2])\.\d\d$").all()


def blank_cells(texts: pa.Array, source: Source) -> np.ndarray:
    """Which cells in lower case stand for no date."""
    return mask(pc.is_in(texts, pa.array([*MISSING, "nat", *map(fold, source.missing or ())])))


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


def moments(
    sheet: Sheet, column: int, source: Source, clock: bool = False, strict: bool = True
) -> np.ndarray:
    """Each cell as the date and time that it shows, whatever its time zone, or NaT if blank.

    With `clock`, cells need a time of day, and not a date. Unless `strict`, nothing is an error:
    what cannot be read is NaT, and a doubt about day and month goes to the shorter span.
    """
    codes, cells = distinct_cells(sheet.columns[column])
    texts = lowered(cells)
    blank = blank_cells(texts, source)
    if clock:
        texts = pc.replace_substring_regex(texts, _DOTTED_CLOCK, r"\1:\2:\3")
    else:
        with suppress(pa.ArrowInvalid):  # Most dates are ISO 8601, and Arrow reads those at once.
            times = pc.if_else(blank, None, pc.utf8_upper(texts)).cast(pa.timestamp("ns"))
            return times.to_numpy(zero_copy_only=False)[codes]
    found = pc.extract_regex(texts, _MOMENT)
    day, hour, minute, second, half = (field.fill_null("") for field in found.flatten())

    def fault(wrong: np.ndarray, problem: str) -> Exception:
        row = wrong[codes].argmax()
        return sheet.fault(row, column, f"'{as_text(cells)[codes[row]]}' {problem}")

    absent = equal(hour if clock else day, "") & ~blank
    if strict and absent.any():
        raise fault(absent, "has no time of day" if clock else "is not a date")
    blank = blank | absent
    if clock:
        days = np.zeros(len(texts), "datetime64[s]")
    else:
        readings = _day_readings(day, source.day_first)
        days = _only_reading(readings, blank, source.day_first, fault) if strict else readings[0]
    hours, minutes, seconds = (
        pc.utf8_lpad(digits, 1, "0").cast(pa.int64()).to_numpy()
        for digits in (hour, minute, second)
    )
    hours = np.where(equal(half, ""), hours, hours % 12 + np.where(equal(half, "pm"), 12, 0))
    times = days + (hours * 3600 + minutes * 60 + seconds).astype("timedelta64[s]")
    return np.where(blank, np.datetime64("NaT", "s"), times)[codes]


def _day_readings(day: pa.Array, day_first: bool | None) -> list[np.ndarray]:
    """With the day first and with the month first. The one that reads more cells leads, or else
    the one that spans less time."""
    codes, days = distinct_cells(day)
    texts = [re.sub(r"(?<=[a-z]{3})[a-z]+", "", re.sub(r"\W+", " ", d)) for d in days.to_pylist()]
    orders = {None: [_DAY_FIRST, _MONTH_FIRST], True: [_DAY_FIRST], False: [_MONTH_FIRST]}
    readings = [_days(texts, (*order, *_PLAIN))[codes] for order in orders[day_first]]

    def demerit(reading: np.ndarray) -> tuple[int, int]:
        known = reading[~np.isnat(reading)].astype(np.int64)
        return -len(known), np.ptp(known) if len(known) else 0

    return sorted(readings, key=demerit)


def _only_reading(
    readings: list[np.ndarray],
    blank: np.ndarray,
    day_first: bool | None,
    fault: Callable[[np.ndarray, str], Exception],
) -> np.ndarray:
    """Whether the day or the month comes first must be settled by the column as a whole."""
    if (unread := np.isnat(readings[0]) & ~blank).any():
        order = "" if day_first is None else " in the order of `day_first`"
        raise fault(unread, f"is not a date{order}")
    doubtful = (readings[0] != readings[-1]) & ~blank
    if doubtful.any() and not np.isnat(readings[-1][~blank]).any():
        raise fault(
            doubtful, "may start with the day or the month. Set `day_first`: true or false."
        )
    return readings[0]


def _days(texts: list[str], formats: tuple[str, ...]) -> np.ndarray:
    """Each by the first format that fits. `strptime` is slow if the format keeps changing."""
    days = np.full(len(texts), np.datetime64("NaT", "s"))
    for date_format in formats:
        for at in np.flatnonzero(np.isnat(days)):
            with suppress(ValueError):
                days[at] = datetime.strptime(texts[at], date_format)
    return days
