"""The columns that could say which lines make up one basket."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.proposal.columns import PERSON, PLACE, TIME, Profile, variety
from fuzzylib.reading.dates import with_date_parts
from fuzzylib.reading.identifiers import ORDER
from fuzzylib.reading.keys import transaction_key
from fuzzylib.reading.sheet import Sheet, matches
from fuzzylib.settings.source import Source

FEW_ROWS = 30
"""In fewer rows than this, nothing need repeat for its name to count."""
NAMED = 2.0
"""A key with this much evidence has more than its shape to speak for it."""


class Candidate(NamedTuple):
    """A possible key: its columns, each row's basket or -1, and the weight of the evidence."""

    names: list[str]
    baskets: np.ndarray
    evidence: float

    @property
    def distinct(self) -> int:
        return int(self.baskets.max()) + 1


def candidate(sheet: Sheet, source: Source, names: list[str], evidence: float = 3.0) -> Candidate:
    keyed = Source(transaction=names, day_first=source.day_first)
    return Candidate(names, transaction_key(with_date_parts(sheet, keyed), keyed).rows, evidence)


def candidates(sheet: Sheet, columns: list[Profile], source: Source) -> Iterator[Candidate]:
    """An order's number is best. Then come a customer's visit, and whatever comes in runs."""
    if source.transaction:
        yield candidate(sheet, source, source.transaction)
        return
    rows, narrow = len(sheet), len(columns) <= 3
    times = [c for c in columns if c.is_temporal or (c.is_named(TIME) and not c.has_fractions)]
    codes = [c for c in columns if c not in times and not c.has_fractions and c.filled > 0.5]
    codes = [c for c in codes if not c.is_address and fold(c.name) != fold(source.item or "")]
    one_row_each = any(c.is_named(ORDER) and c.distinct == rows > FEW_ROWS for c in codes)
    for column in codes:
        alone = Candidate([column.name], column.codes, 0)
        repeats, leads = column.distinct < column.filled * rows, column is columns[0]
        if column.is_named(ORDER) and (repeats or narrow):
            rare = rows > FEW_ROWS and column.distinct > 0.97 * rows  # Perhaps mere duplicates.
            yield from _with_its_scope(alone._replace(evidence=3.0 - rare), columns, times)
        elif column.is_named(PERSON):
            penalty = 0.2 * column.is_contact + 1.7 * one_row_each
            yield from _visits(column, times, evidence=2.5 - penalty)
            yield from [alone._replace(evidence=1.5 - penalty)] * repeats
        elif _comes_in_runs(alone) and not column.is_contact:
            dated = any(t.distinct > 1 and variety(column.codes, t.codes) < 0.05 for t in times)
            yield alone._replace(evidence=1.3 + 0.5 * leads + 0.7 * dated)
        elif narrow and leads and column.distinct < 0.7 * rows:
            yield from _visits(column, times, evidence=1.5)
            yield alone._replace(evidence=1.0 if column.distinct > FEW_ROWS else 0.3)
    # With nothing better, what was sold at one moment was sold together.
    for count in range(1, min(len(times), 2) + 1):
        moment = candidate(sheet, source, [time.name for time in times[:count]], 0.8 + count / 10)
        yield from [moment] * _comes_in_runs(moment)


def part_of(column: Profile, part: str) -> str | None:
    """The name of a part of this column's dates, if they can be read without asking."""
    if not column.is_temporal:
        return None
    try:
        return candidate(column.sheet, column.source, [f"{part} of {column.name}"]).names[0]
    except FuzzyRulesError:
        return None


def _comes_in_runs(key: Candidate) -> bool:
    """Whether equal values stand together, in groups of a basket's size."""
    rows, runs = len(key.baskets), 1 + np.count_nonzero(np.diff(key.baskets))
    least = 1.1 if rows < FEW_ROWS else 1.3
    return bool(
        key.distinct > 1 and runs <= 1.1 * key.distinct and least <= rows / key.distinct < 100
    )


def _with_its_scope(
    key: Candidate, columns: list[Profile], times: list[Profile]
) -> list[Candidate]:
    """Receipt numbers may start again in each shop, or on each day."""
    sheet, source, scoped = columns[0].sheet, columns[0].source, key
    places = [column.name for column in columns if column.is_named(PLACE)]
    for names in (places, list(filter(None, map(_days, times)))):
        scopes = (candidate(sheet, source, [name]).baskets for name in names)
        if names and all(variety(scoped.baskets, scope) > 0.1 for scope in scopes):
            wider = candidate(sheet, source, [*scoped.names, names[0]], key.evidence + 0.1)
            scoped = wider if wider.distinct < 0.8 * len(sheet) else scoped
    return [key] if scoped is key else [scoped, key]


def _days(time: Profile) -> str | None:
    """The column if it holds whole days, or else the days of its moments."""
    has_clock = matches(time.coded.names[:100], r"\d:\d\d").any()
    return part_of(time, "date") if has_clock else time.name


def _visits(person: Profile, times: list[Profile], evidence: float) -> list[Candidate]:
    """What one person bought at one time or, failing that, on one day."""
    rows = len(person.sheet)
    for name in filter(None, [times[0].name, _days(times[0])] if times else ()):
        visit = candidate(person.sheet, person.source, [person.name, name], evidence)
        if visit.distinct < 0.9 * rows or rows < FEW_ROWS:
            return [visit]
    return []
