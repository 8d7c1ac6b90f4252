"""The columns that could play each part: a basket's key, an item's label, or none at all."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.contacts import holds_addresses
from fuzzylib.reading.dates import date_part, with_date_parts
from fuzzylib.reading.grouping import key_names, transaction_key
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.columns import Profile, profiles, variety
from fuzzylib.reading.guessing.scale import (
    FEW,
    FEW_ROWS,
    HALF,
    HANDFUL,
    HARDLY_ANY,
    LARGEST_BASKET,
    MOST,
    NEARLY_ALL,
    SOME,
)
from fuzzylib.reading.identifiers import ORDER, are_people
from fuzzylib.reading.sheet import Sheet, is_list, matches
from fuzzylib.reading.spelling import encode
from fuzzylib.settings.source import Source


@dataclass(frozen=True)
class PossibleKey:
    """Columns that could say which lines make one basket, and each row's basket or -1."""

    column: Profile
    """The one that a guessed key starts with."""
    names: list[str]
    baskets: np.ndarray

    @property
    def count(self) -> int:
        return int(self.baskets.max()) + 1

    @property
    def repeats(self) -> bool:
        """A very few repeats may be mere duplicates of a row."""
        return bool(self.count < (1 - HARDLY_ANY) * (self.baskets >= 0).sum())

    @property
    def comes_in_runs(self) -> bool:
        """Whether equal values stand together, in groups of a basket's size."""
        rows, runs = len(self.baskets), 1 + np.count_nonzero(np.diff(self.baskets))
        most_baskets = rows * (NEARLY_ALL if rows < FEW_ROWS else MOST)
        has_size = max(1, rows / LARGEST_BASKET) < self.count <= most_baskets
        return bool(has_size and self.count >= NEARLY_ALL * runs)

    def fixes(self, column: Profile) -> bool:
        """Whether the column has one value in each basket."""
        return variety(self.baskets, column.codes) < HARDLY_ANY


def could_group_lines(column: Profile) -> bool:
    """Whether its shape allows it to say which lines make one basket, in any order of the lines."""
    if column.has_fractions or column.distinct == len(column.sheet):
        return False
    alone = PossibleKey(column, [column.name], column.codes)
    return column.distinct > HANDFUL or alone.comes_in_runs


def key_of(column: Profile, names: list[str]) -> PossibleKey:
    keyed = Source(transaction=names, day_first=column.source.day_first)
    baskets = transaction_key(with_date_parts(column.sheet, keyed), keyed).rows
    return PossibleKey(column, names, baskets)


def possible_keys(columns: list[Profile], source: Source) -> Iterator[PossibleKey]:
    """Each column of codes, an order number with its shop or day, a person with a time."""
    if source.transaction and columns:
        yield key_of(columns[0], source.transaction)
        return
    times = [column for column in columns if column.is_time]
    if len(times) > 1:
        yield key_of(times[0], [time.name for time in times[:2]])
    for column in without(columns, [source.item or ""]):
        if column.has_fractions or column.filled <= HALF:
            continue
        if holds_addresses(column.sheet, column.at):
            continue
        alone = PossibleKey(column, [column.name], column.codes)
        if column.is_named(ORDER):
            yield from _with_its_scope(alone, columns, times)
        elif column.is_named(words.PERSON) and times:
            yield from _visit(column, times[0])
        yield alone


def _with_its_scope(
    key: PossibleKey, columns: list[Profile], times: list[Profile]
) -> list[PossibleKey]:
    """Receipt numbers may start again in each shop, or on each day."""
    scoped = key
    places = [column.name for column in columns if column.is_named(words.PLACE)]
    for names in (places, list(filter(None, map(_days, times)))):
        scopes = (key_of(key.column, [name]).baskets for name in names)
        if names and all(variety(scoped.baskets, scope) > FEW for scope in scopes):
            wider = key_of(key.column, [*scoped.names, names[0]])
            if wider.count < MOST * len(key.baskets):
                scoped = wider
    return [] if scoped is key else [scoped]


def _visit(person: Profile, time: Profile) -> list[PossibleKey]:
    """What one person bought at one time or, failing that, on one day."""
    for name in filter(None, [time.name, _days(time)]):
        visit = key_of(person, [person.name, name])
        if visit.count < NEARLY_ALL * len(visit.baskets):
            return [visit]
    return []


def _days(time: Profile) -> str | None:
    """The column if it holds whole days, or else the days of its moments."""
    has_clock = matches(time.coded.names, r"\d:\d\d").any()
    return part_of(time, "date") if has_clock else time.name


def part_of(column: Profile, part: str) -> str | None:
    """The name of a part of this column's dates, if they can be read without asking."""
    if not column.is_temporal:
        return None
    try:
        return key_of(column, [f"{part} of {column.name}"]).names[0]
    except FuzzyRulesError:
        return None


def key_repeats(sheet: Sheet, source: Source) -> bool:
    """Whether the key that is already known gives its transactions several rows."""
    keys = [sheet.find(name, "transaction") for name in key_names(sheet, source) if sheet.has(name)]
    distinct = (len(encode(sheet.columns[key]).names) for key in keys)
    return max(distinct, default=len(sheet)) <= NEARLY_ALL * len(sheet)


def counts_units(column: Profile, key: PossibleKey, item: Profile) -> bool:
    """Quantities are positive and often 1. Unlike a line's number they recur within a basket, and
    unlike a price they differ within an item."""
    values = column.numbers
    if values is None or (values > 0).mean() < NEARLY_ALL or (values == 1).mean() < SOME:
        return False
    return variety(item.codes, column.codes) > 0 and 0 < variety(key.baskets, column.codes) < MOST


def label_of(item: Profile, others: list[Profile]) -> str | None:
    """Text that goes with a coded item, and tells most items apart."""
    coded = matches(item.coded.names, r"\d|^\S{1,3}$").mean() >= HALF
    if not (coded or item.is_named(words.ITEM_CODE)):
        return None
    labels = []
    for column in others:
        is_text = column.numbers is None and not (column.is_temporal or column.is_contact)
        if is_text and column.distinct > HALF * item.distinct:
            # A name is trusted unless it often differs within an item. Other text must be seen
            # to stay the same.
            named, changes = column.is_named(words.LABEL), variety(item.codes, column.codes)
            if changes < FEW or (named and not changes > SOME):
                labels.append((named, column.distinct, -column.at, column.name))
    return max(labels)[-1] if labels else None


def without(columns: list[Profile], names: list[str]) -> list[Profile]:
    taken = {fold(date_part(name)[1]) for name in names}
    return [column for column in columns if fold(column.name) not in taken]


def set_aside(sheet: Sheet, source: Source) -> tuple[dict[str, Any], list[Profile]]:
    """The keys that set aside identifiers and contact details, and the columns that are left."""
    settled = [name for name in source.named_columns() if name not in source.where]
    settled = list(map(fold, [*settled, *source.ignore]))
    columns = [column for column in profiles(sheet, source) if fold(column.name) not in settled]
    aside = [c for c in columns if not c.is_chosen and (c.is_contact or c.is_identifier)]
    unique = [c for c in aside if c.distinct == len(sheet) and not c.is_contact]
    key = [c.name for c in unique if not source.transaction and not are_people(c.name, c.coded)][:1]
    lists = [name for name, cells in zip(sheet.names, sheet.columns, strict=True) if is_list(cells)]
    ignore = [*(column.name for column in aside if column.name not in key), *lists]
    return {"transaction": key, "ignore": ignore}, [c for c in columns if c not in aside]


def worth_mining(columns: list[Profile]) -> list[Profile]:
    """Without dates, blanks, numbers among many words, and constants, which any rule implies."""
    others_vary = any(column.distinct > 1 for column in columns)

    def is_idle(column: Profile) -> bool:
        if column.is_temporal or not column.distinct:
            return True
        is_mixed = column.numbers is not None and column.parsed.unreadable.mean() > FEW
        is_constant = column.distinct == 1 and column.filled == 1
        return others_vary and bool(is_constant or (is_mixed and not column.gap_word))

    return [
        column
        for column in columns
        if column.is_chosen or column.holds_codes or not is_idle(column)
    ]


def to_ignore(sheet: Sheet, source: Source, names: list[str], more: Iterable[Profile]) -> list[str]:
    """The `ignore` key, in the order of the file. `columns` leaves no need for it."""
    unwanted = {*names, *(column.name for column in more)}
    return [] if source.columns else [name for name in sheet.names if name in unwanted]
