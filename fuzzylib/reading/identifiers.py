"""Columns that tell rows apart and say nothing about them: ids, names of people, free text.

A rule about one is a statement about a single person or record, so a table leaves them out unless
they are asked for. The evidence is the same in any order of the rows.
"""

import re

import numpy as np

from fuzzylib.common.names import bare
from fuzzylib.reading.numbers import Parsed
from fuzzylib.reading.sheet import Sheet, matches
from fuzzylib.reading.spelling import Coded, encode

# Patterns for a column's name, in lower case and without punctuation.
CODE = "(id|no|nr|num|number|code|key|ref|nummer|numero)"
_ORDER = (
    "(transaction|trans|txn|trx|tid|invoice|basket|order|receipt|ticket|bill|cart|sale|visit"
    "|session|bon|beleg|rechnungs?|bestell(ung)?|facture|commande|factura|pedido|transaksi)"
)
ORDER = rf"{CODE}?{_ORDER}|.*{_ORDER}s?{CODE}"
_OF_ROWS = rf"{ORDER}|(row)?index|row|no|nr|unnamed0|"
"""These may also name an amount, so the numbers must run on. `#` is the empty name."""
_SERIAL = re.compile(rf"(?i:[\W_]{CODE})\W*$|[a-z](No|Nr|Num|Number|Code|Ref)$|(?i:nummer)$")
"""For the name as it is written, so that `Employee No` is one and `casino` is not."""
_POSTCODE = r".*(zip|zipcode|postcode|postalcode|plz)"
_PERSON = (
    "name|(customer|client|contact|employee|owner|staff|patient|student|person|manager|doctor"
    "|salesperson|salesrep)(name)?"
)
_ID = re.compile(r"(?i:(^|[\W_])(id|key|uuid)$|^id[\W_])|[a-z](Id|ID|Key)$")
"""For the name as it is written, so that `userId` is one and `paid` is not."""
_FULL_NAME = r"^\p{Lu}[\pL'.-]*,?( \p{Lu}[\pL'.-]*)+"

_MOST_GROUPS = 15
"""An id with no more values, each of ten rows on average, is that of a group such as a shop."""
_ROWS_IN_A_GROUP = 10
_MOST_KINDS = 5
_FEWEST_TEXTS = 10
"""So few different texts may be categories, even if none repeats."""
_NEARLY_ALL, _MOST = 0.9, 0.7


def is_named_as_id(name: str) -> bool:
    return bool(_ID.search(name))


def are_people(name: str, texts: Coded) -> bool:
    """People's names, under a heading as bare as `Name` or `Customer`."""
    # A few values, each in many rows, are kinds of people, such as Home Office.
    are_kinds = len(texts.names) <= min(_MOST_KINDS, len(texts.codes) / _ROWS_IN_A_GROUP)
    if are_kinds or not re.fullmatch(_PERSON, bare(name)):
        return False
    return matches(texts.names, _FULL_NAME).mean() > _MOST


def texts_identify(name: str, texts: Coded) -> bool:
    """Whether a column of text holds ids, postcodes or people's names, or seldom repeats."""
    distinct, filled = len(texts.names), int((texts.codes >= 0).sum())
    if _name_says_so(name, distinct, len(texts.codes)) or are_people(name, texts):
        return True
    return distinct >= _FEWEST_TEXTS and distinct > filled / 2


def numbers_identify(sheet: Sheet, column: int, parsed: Parsed) -> bool:
    """Whether a column of numbers holds ids, postcodes, or serial numbers such as 1042 and A17."""
    name, has_words = sheet.names[column], parsed.unreadable.any()
    is_serial, is_of_rows = _SERIAL.search(name), re.fullmatch(_OF_ROWS, bare(name))
    is_named = is_named_as_id(name) or re.fullmatch(_POSTCODE, bare(name))
    if not (has_words or is_serial or is_of_rows or is_named) or (parsed.values % 1 > 0).any():
        return False
    cells = encode(sheet.columns[column])
    distinct, rows = len(cells.names), len(sheet)
    if _name_says_so(name, distinct, rows):
        return True
    if has_words and distinct > rows / 2:
        words = cells.names.take(np.unique(cells.codes[parsed.unreadable]))
        if matches(words, r"^\pL.*\d").mean() > 1 / 2:
            return True
    if distinct <= _NEARLY_ALL * rows or np.isnan(parsed.values).all():
        return False
    least, most = np.nanmin(parsed.values), np.nanmax(parsed.values)
    runs_on, of_one_length = most - least < 2 * rows, len(f"{least:.0f}") == len(f"{most:.0f}")
    return bool((is_serial or is_of_rows) and runs_on) or bool(is_serial and of_one_length)


def _name_says_so(name: str, distinct: int, rows: int) -> bool:
    if re.fullmatch(_POSTCODE, bare(name)):
        return True
    return is_named_as_id(name) and distinct > min(_MOST_GROUPS, rows / _ROWS_IN_A_GROUP)
