"""What each column of a file looks like, and how its values go with those of the others."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import bare
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.contacts import holds_addresses, holds_contacts
from fuzzylib.reading.dates import holds_dates
from fuzzylib.reading.identifiers import CODE, is_named_as_id
from fuzzylib.reading.numbers import Parsed, is_numeric, parse
from fuzzylib.reading.sheet import Sheet, is_list
from fuzzylib.reading.spelling import Coded, encode
from fuzzylib.settings.source import Source

# Patterns for a column's name, in lower case and without punctuation.
PERSON = rf".*(customer|cust|client|member|household|user|buyer|kunden?|cliente|card)({CODE}|name)?"
PLACE = rf"(sales)?(store|shop|branch|outlet|till|register|terminal|filiale|kasse)({CODE}|name)?"
TIME = rf"(order|sales?|transaction)?(time|date|day|datum|fecha){CODE}?"
GOODS = "(item|product|prod|article|artikel|produkt|produit|producto|produk|barang|goods)s?"
NAME = "(name|description|desc|title|label|bezeichnung)"
ITEM_CODE = rf".*({GOODS}|stock){CODE}|{CODE}{GOODS}|.*sku|upc|ean|asin|barcode"
ITEM_NAME = rf".*{GOODS}({NAME}|purchased|bought|list)?"
QUANTITY = (
    r".*(quantity|qty|menge|anzahl|quantité|quantite|cantidad|quantidade|jumlah)"
    r"(sold|ordered|bought|purchased|pcs|kg|units?)?",
    r"(quantity|qty).*|units|units?(sold|sales)|(sales|total)units|count|pieces|pcs|amount",
)
"""The likelier first."""
PRICE = r".*(unitprice|priceeach|itemprice|productprice|priceperunit)|price|preis|prix|precio"


class Reading(NamedTuple):
    """Keys that read a file, and the weight of the evidence for them."""

    keys: dict[str, Any]
    evidence: float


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
        return bool(re.fullmatch(pattern, bare(self.name)))

    @property
    def is_named_as_identifier(self) -> bool:
        return is_named_as_id(self.name)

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
    def strays(self) -> pa.Array:
        """The different cells that are not numbers."""
        return self.coded.names.take(np.unique(self.codes[self.parsed.unreadable]))

    @cached_property
    def has_fractions(self) -> bool:
        return self.numbers is not None and bool((self.numbers % 1).any())

    @cached_property
    def is_temporal(self) -> bool:
        return holds_dates(self.sheet, self.at)

    @cached_property
    def is_contact(self) -> bool:
        return holds_contacts(self.sheet, self.at)

    @cached_property
    def is_address(self) -> bool:
        return holds_addresses(self.sheet, self.at)


def profiles(sheet: Sheet, source: Source) -> list[Profile]:
    """Of the columns that have a name and do not hold lists."""
    plain = (at for at, name in enumerate(sheet.names) if name and not is_list(sheet.columns[at]))
    return [Profile(sheet, at, source) for at in plain]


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
