"""Reading whose each transaction is and when it was made: the keys `subject` and `time`."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from fuzzylib.core.dependence import Dependence, Subjects, Timeline
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.cases import Cases
from fuzzylib.reading.context import MOST_CONFLICTS
from fuzzylib.reading.dates import date_part
from fuzzylib.reading.guessing.subject import guess_subject
from fuzzylib.reading.guessing.time import guess_time
from fuzzylib.reading.time_order import column_ranks, joint_ranks

INDEX = "index"
"""The name under which dates are shown that name the rows, and have no name themselves."""
BETWEEN_COLUMNS = " and "
"""A time that is in two columns is shown as `Date and Time`."""


def read_dependence(cases: Cases, *, is_new: bool) -> Dependence:
    """From the columns that are stated, or else from those that clearly play each part.

    New data for existing rules need not have the stated columns, nor cells that can be read.
    """
    sheet, source = cases.sheet, cases.source
    if sheet.row_dates is not None and not sheet.has(INDEX):
        cases = replace(cases, sheet=sheet.with_column(INDEX, sheet.row_dates))
    forgiven = [FuzzyRulesError] if is_new else []
    subjects, time = None, None
    with suppress(*forgiven):
        time = _time(cases)
    with suppress(*forgiven):
        subjects = _subjects(cases, time)
    context = {sheet.names[sheet.find(name, "context")] for name in source.context}
    calendar = sorted(name for name in context if date_part(name)[0])
    # A change over time that many subjects share is no accident of one series.
    if subjects and time and cases.are_rows:
        calendar += [cases.sheet.names[column] for column in time[0]]
    return Dependence(subjects, time and _timeline(cases, *time), calendar=calendar)


def _time(cases: Cases) -> tuple[list[int], np.ndarray] | None:
    """The columns of the time, and each case's rank in it. A basket is as early as any line."""
    sheet, source = cases.sheet, cases.source
    if source.time is None:
        return guess_time(cases)
    columns = [sheet.find(name, "time") for name in source.time_columns]
    if not columns:
        return None
    ranks = cases.least(joint_ranks([column_ranks(sheet, column, source) for column in columns]))
    if ranks.max(initial=-1) < 0:
        raise _blank_column(cases, columns[0], "time")
    return columns, ranks


def _timeline(cases: Cases, columns: list[int], ranks: np.ndarray) -> Timeline:
    name = BETWEEN_COLUMNS.join(cases.sheet.names[column] or INDEX for column in columns)
    return Timeline(name, np.where(ranks < 0, np.nan, ranks))


def _subjects(cases: Cases, time: tuple[list[int], np.ndarray] | None) -> Subjects | None:
    sheet, source = cases.sheet, cases.source
    if source.subject is None:
        return guess_subject(cases, *(time or ([], None)))
    if source.subject_column is None:
        return None
    column = sheet.find(source.subject_column, "subject")
    of_rows = cases.names_in(column).codes
    codes, in_conflict = cases.shared(of_rows)
    if in_conflict.sum() > MOST_CONFLICTS * len(cases):
        case = in_conflict.argmax()
        rows = np.flatnonzero((cases.key.rows == case) & (of_rows >= 0))
        problem = f"transaction '{cases.key.ids[case]}' has a second value"
        row = rows[(of_rows[rows] != of_rows[rows[0]]).argmax()]
        raise sheet.fault(row, column, f"{problem}, and `subject` needs one for each")
    if codes.max(initial=-1) < 0:
        raise _blank_column(cases, column, "subject")
    return Subjects(sheet.names[column], codes)


def _blank_column(cases: Cases, column: int, key: str) -> FuzzyRulesError:
    sheet = cases.sheet
    return FuzzyRulesError(
        f"{sheet.origin}: the column '{sheet.names[column]}' for `{key}` is blank"
    )
