"""What each column of a file looks like, and how its values go with those of the others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.contacts import holds_contacts
from fuzzylib.reading.dates import holds_dates
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.scale import (
    CELLS_FOR_INIT,
    FEW,
    FEW_CODES,
    FEW_ROWS,
    HANDFUL,
    HARDLY_ANY,
    MOST_CATEGORIES,
    MOST_CODES,
    ROWS_FOR_CODES,
)
from fuzzylib.reading.identifiers import ORDER, is_named_as_id, numbers_identify, texts_identify
from fuzzylib.reading.numbers import Parsed, is_numeric, parse
from fuzzylib.reading.sheet import Sheet, is_filler, is_list, matches
from fuzzylib.reading.spelling import Coded, encode
from fuzzylib.reading.ticks import with_ticks
from fuzzylib.settings.source import Source


@dataclass(frozen=True, eq=False)
class Profile:
    """One column. Each fact is worked out when it is first asked for."""

    sheet: Sheet
    at: int
    source: Source

    @property
    def name(self) -> str:
        return self.sheet.names[self.at]

    def is_named(self, pattern: str) -> bool:
        return words.says(self.name, pattern)

    @property
    def is_chosen(self) -> bool:
        """Whether the user has asked for it by name."""
        return fold(self.name) in map(fold, [*self.source.nominal, *(self.source.columns or ())])

    @cached_property
    def coded(self) -> Coded:
        return encode(self.sheet.columns[self.at], self.source.missing)

    @property
    def codes(self) -> np.ndarray:
        return self.coded.codes

    @property
    def distinct(self) -> int:
        return len(self.coded.names)

    @cached_property
    def filled(self) -> float:
        return float((self.codes >= 0).mean())

    @cached_property
    def parsed(self) -> Parsed:
        try:
            return parse(self.sheet, self.at, self.source)
        except FuzzyRulesError:  # A doubt about the decimal mark matters only if it is mined.
            return parse(self.sheet, self.at, self.source.model_copy(update={"decimal": "."}))

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The values that are there, or None for a column of text."""
        if self.name in self.sheet.nominal or not is_numeric(self.parsed):
            return None
        return self.parsed.values[~np.isnan(self.parsed.values)]

    @cached_property
    def amounts(self) -> np.ndarray | None:
        """The cells as a matrix would take them, or None if more than a few are words."""
        parsed = with_ticks(self.sheet, self.at, self.parsed)
        if parsed.unreadable.mean() > FEW and not self.is_chosen:
            return None
        return np.nan_to_num(parsed.values)

    @cached_property
    def has_fractions(self) -> bool:
        return self.numbers is not None and bool((self.numbers % 1).any())

    @cached_property
    def is_temporal(self) -> bool:
        return holds_dates(self.sheet, self.at)

    @cached_property
    def is_contact(self) -> bool:
        return holds_contacts(self.sheet, self.at)

    @property
    def is_time(self) -> bool:
        """Whether it holds dates or times, or their numbers."""
        return self.is_temporal or (self.is_named(words.TIME) and not self.has_fractions)

    @cached_property
    def is_identifier(self) -> bool:
        """What a table leaves out as one, text with too many values, or a count of the rows."""
        rows = len(self.sheet)
        if self.numbers is None:
            too_many = self.distinct > MOST_CATEGORIES or self.distinct == rows > 2
            return too_many or texts_identify(self.name, self.coded)
        if self.distinct == rows and not self.has_fractions:
            counts_rows = len(self.numbers) >= 2 * HANDFUL and (np.diff(self.numbers) == 1).all()
            if self.is_named(ORDER) or (counts_rows and self.sheet.layout is None):
                return True
        return numbers_identify(self.sheet, self.at, self.parsed)

    @cached_property
    def gap_word(self) -> str:
        """A lone word such as `unknown` that stands in for measurements again and again, or ""."""
        strays = self.codes[self.parsed.unreadable]
        if self.numbers is None or self.distinct <= MOST_CODES or len(strays) < 2:
            return ""
        texts = self.coded.names.take(np.unique(strays))
        return texts[0].as_py() if len(texts) == 1 and not matches(texts, r"\d").any() else ""

    @property
    def holds_codes(self) -> bool:
        """A few whole numbers over many rows are labels, as are numbers beside `5+` or `XL`."""
        if self.numbers is None or self.has_fractions or self.gap_word:
            return False
        if is_named_as_id(self.name) or self.parsed.unreadable.sum() > 1:
            return self.distinct <= MOST_CATEGORIES
        return len(self.sheet) >= ROWS_FOR_CODES and 1 < len(np.unique(self.numbers)) <= FEW_CODES

    def describes(self, item: "Profile") -> bool:
        """Whether it varies, but not within an item, as a price or a description does."""
        return self.distinct >= FEW_CODES and variety(item.codes, self.codes) < HARDLY_ANY


def head(sheet: Sheet, cells: int = CELLS_FOR_INIT) -> Sheet:
    """The rows that are examined."""
    return sheet.first(max(cells // len(sheet.names), FEW_ROWS))


def profiles(sheet: Sheet, source: Source) -> list[Profile]:
    """Of the columns that have a name, and hold neither lists nor mere punctuation."""
    plain = (at for at, name in enumerate(sheet.names) if name and not is_list(sheet.columns[at]))
    return [Profile(sheet, at, source) for at in plain if not is_filler(sheet, at)]


def count_pairs(first: np.ndarray, second: np.ndarray) -> int:
    """How many different pairs of codes the rows hold, where neither is blank."""
    both = (first >= 0) & (second >= 0)
    return len(np.unique(first[both].astype(np.int64) << 32 | second[both]))


def variety(groups: np.ndarray, values: np.ndarray) -> float:
    """The share of each group's further rows that bring a value that is new to the group.

    It is 0 for what belongs to the group, as a date does to an order, and near 1 for its items.
    It is NaN if no group has a second row with a value.
    """
    both = (groups >= 0) & (values >= 0)
    rows, firsts = both.sum(), len(np.unique(groups[both]))
    return (count_pairs(groups, values) - firsts) / (rows - firsts) if rows > firsts else np.nan
