"""The ways in which a file can be read, and the one scorer that ranks them for `read` and `init`.

A reading is a set of keys, such as `layout: matrix`. Its score is the sum of the weights of the
clues that hold. To add a reading, write a function that yields it, give its clues their `WEIGHTS`,
and list the function in `_FINDERS`. The other modules of this package only measure.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fuzzylib.reading.across import Across, first_rows
from fuzzylib.reading.grouping import key_names
from fuzzylib.reading.guessing import roles, words
from fuzzylib.reading.guessing.basket_rows import BasketRows, basket_rows, is_ragged, rise
from fuzzylib.reading.guessing.cells import has_packed_column, list_columns, moving_share
from fuzzylib.reading.guessing.columns import Profile, count_pairs, head, profiles, variety
from fuzzylib.reading.guessing.roles import PossibleKey
from fuzzylib.reading.guessing.scale import (
    COLUMNS_TRIED,
    FEW,
    FEW_ROWS,
    HALF,
    HANDFUL,
    HARDLY_ANY,
    KEYS_TRIED,
    MOST,
    NARROW,
    NEARLY_ALL,
    OVER_HALF,
    SOME,
)
from fuzzylib.reading.header import TextRows
from fuzzylib.reading.identifiers import ORDER, is_named_as_id
from fuzzylib.reading.sheet import Sheet, is_list
from fuzzylib.settings.source import Source

WEIGHTS = {
    # A table, which any file may be. The other weights are set against its 45.
    "one column to mine": 29,
    "several columns to mine": 45,
    # A matrix.
    "columns of amounts": 28,
    "mostly zeros": 19,
    "zeros in each column": 11,
    "whole amounts": 8,
    "an order number beside the amounts": 8,
    "text beside the amounts": -4,
    "only yes and no": 30,
    # A basket in one cell.
    "cells that hold lists": 43,
    "the lists are plainly the subject": 30,
    "many columns beside the lists": -3,
    # A basket across the cells of a row.
    "baskets differ in size": 15,
    "ragged rows": 25,
    "ragged rows of codes, or very few": 10,
    "some items change places": 10,
    "many items change places": 25,
    "most items change places, under no header": 15,
    "codes rise along each row": 50,
    "a header or gaps give each place a meaning": -6,
    # A line for each item of a basket: what the key is,
    "an order number": 30,
    "a person at one time": 25,
    "a person": 15,
    "runs of one value": 13,
    "runs of one moment": 9,
    "many values in the first of few columns": 11,
    "the first of few columns": 3,
    # how the key behaves,
    "the number starts again": 1,
    "the runs are in the first column": 5,
    "each run has one date": 7,
    "each row is an order": -17,
    "the key hardly repeats": -45,
    # what the item is,
    "a product code": 30,
    "a product name": 29,
    "a name": 20,
    "a category or an id": 15,
    "text": 11,
    "a number beside the key": 6,
    # how the item behaves,
    "lines without an item": -5,
    "items hardly recur": -30,
    "every basket holds every item": -35,
    "the item stays the same in a basket": -40,
    # and what else there is.
    "named as a quantity": 15,
    "counts that are often 1": 10,
    "one rating for each person and item": 30,
    "a column describes the items": 5,
    "no room for anything else": 20,
}
CLEAR_LEAD = 5
"""A reading is clearly ahead of another if its score is higher by this much."""
TABLE = WEIGHTS["several columns to mine"]
PLAIN = TABLE + CLEAR_LEAD
"""Lists with this score are clearly ahead of any table, so the rest need not be examined."""
MOST_RIVALS = 2


class Reading(NamedTuple):
    """Keys that read a file, and the weight of the evidence for them."""

    keys: dict[str, Any]
    score: int


def ranked_readings(sheet: Sheet, source: Source, layouts: Sequence[str]) -> list[Reading]:
    """The readings in these layouts that agree with the source's keys, the likeliest first."""
    readings: list[Reading] = []
    for layout, finder in _FINDERS:
        if layout in layouts:
            for keys, score in finder(sheet, source):
                found = {key: value for key, value in keys.items() if value}
                readings.append(Reading({"layout": layout} | found, score))
        if layout == "lists" and any(reading.score >= PLAIN for reading in readings):
            break
    return sorted(readings, key=lambda reading: -reading.score)


def rivals(ranked: list[Reading]) -> list[Reading]:
    """The readings that the leader is not clearly ahead of."""
    close = [other for other in ranked[1:] if ranked[0].score - other.score < CLEAR_LEAD]
    return [other for other in close if other.score > 0][:MOST_RIVALS]


def find_across(rows: TextRows, header_at: int | None, source: Source) -> Across | None:
    """Where the items stand, if they are stated or plainly seen to run across the cells.

    A reader asks this before it makes columns, since ragged rows have none.
    """
    other_keys = source.stated("item", "quantity", "columns", "ignore", "nominal")
    if source.layout != "lists" and (source.layout or other_keys):
        return None
    certain = source.layout == "lists" and not has_packed_column(rows, source)
    found = basket_rows(rows, header_at, source)
    return found.across if found and (certain or _across_score(found) >= PLAIN) else None


def has_plain_lists(sheet: Sheet, source: Source) -> bool:
    """Whether a cell of each row plainly holds its basket."""
    return any(reading.score >= PLAIN for reading in _basket_in_a_cell(sheet, source))


def _total(clues: Mapping[str, Any]) -> int:
    return sum(WEIGHTS[clue] for clue, holds in clues.items() if holds)


def _strongest(clues: Mapping[str, Any]) -> int:
    """For clues that say the same thing, and so must not add up."""
    return max((WEIGHTS[clue] for clue, holds in clues.items() if holds), default=0)


def _table(sheet: Sheet, source: Source) -> Iterator[Reading]:
    keys, columns = roles.set_aside(sheet, source)
    mined = roles.worth_mining(columns)
    keys["ignore"] = roles.to_ignore(sheet, source, keys["ignore"], set(columns) - set(mined))
    keys["nominal"] = [column.name for column in mined if column.holds_codes]
    keys["missing"] = sorted({column.gap_word for column in mined} - {""})
    clues = {"one column to mine": len(mined) == 1, "several columns to mine": len(mined) > 1}
    yield Reading(keys, _total(clues))


def _matrix(sheet: Sheet, source: Source) -> Iterator[Reading]:
    keys, columns = roles.set_aside(sheet, source)
    texts = [column for column in columns if column.amounts is None]
    amounts = [column.amounts for column in columns if column.amounts is not None]
    keys["ignore"] = roles.to_ignore(sheet, source, keys["ignore"], texts)
    negative = any((values < 0).mean() >= HARDLY_ANY for values in amounts)
    if len(amounts) < 2 or len(amounts) < MOST * len(columns) or negative:
        yield Reading(keys, 0)
        return
    zeros = [(values == 0).mean() for values in amounts]
    aside = [*keys["transaction"], *keys["ignore"]]
    keyed = any(words.says(name, ORDER) for name in [*aside, *key_names(sheet, source)])
    sparse = np.median(zeros) > OVER_HALF
    clues = {
        "columns of amounts": True,
        "mostly zeros": sparse,
        "zeros in each column": not sparse and (np.median(zeros) if keyed else min(zeros)) > FEW,
        "whole amounts": not texts and not any((values % 1).any() for values in amounts),
        "an order number beside the amounts": keyed,
        "text beside the amounts": texts,
        "only yes and no": not texts and all(np.isin(values, (0, 1)).all() for values in amounts),
    }
    yield Reading(keys, _total(clues))


def _basket_in_a_cell(sheet: Sheet, source: Source) -> Iterator[Reading]:
    """In a wide file, or where a key repeats, a comma is likelier part of a remark or a name."""
    if source.item and not sheet.has(source.item):
        return
    for at in list_columns(sheet, source):
        name = sheet.names[at]
        named = source.item or words.says(name, words.ITEM_LISTS)
        is_subject = named or sum(map(bool, sheet.names)) <= NARROW
        plain = is_list(sheet.columns[at]) or (is_subject and not roles.key_repeats(sheet, source))
        clues = {
            "cells that hold lists": True,
            "the lists are plainly the subject": plain,
            "many columns beside the lists": len(sheet.names) > 2 * NARROW,
        }
        yield Reading({"item": name}, _total(clues))


def _basket_across_cells(sheet: Sheet, source: Source) -> Iterator[Reading]:
    """Rows that `find_across` left as columns may still be a rival to the table."""
    if not any(map(is_list, sheet.columns)):
        found = basket_rows(first_rows(sheet), 0, source)
        if found and (score := _across_score(found)) > 0:
            yield Reading({}, score)


def _across_score(found: BasketRows) -> int:
    """Unlike a table's value, an item may stand in any place, and seldom stands twice in a row."""
    if not found.could_be_items:
        return 0
    baskets, codes = found.baskets, found.are_numbers
    ragged = found.ragged and not found.across.start
    sizes = {sum(map(bool, basket)) for basket in baskets}
    # Values on one scale change places too, whether they are measurements or named columns' words.
    one_scale = not is_ragged(baskets) if codes else len(sizes) == 1 and found.names_places
    moving = 0 if one_scale else moving_share(baskets)
    one_size = len(sizes) == 1 and not found.across.start
    clues = {
        "baskets differ in size": ragged or (len(sizes) > 1 and (moving or not found.has_gaps)),
        "ragged rows": ragged,
        "ragged rows of codes, or very few": ragged and (codes or len(baskets) < 2 * HANDFUL),
        "some items change places": moving > FEW,
        "many items change places": moving >= SOME,
        "most items change places, under no header": one_size and moving >= HALF,
        "codes rise along each row": one_size and codes and rise(baskets),
        "a header or gaps give each place a meaning": found.names_places or found.has_gaps,
    }
    return _total(clues)


def _lines_of_baskets(sheet: Sheet, source: Source) -> Iterator[Reading]:
    """For each of the likeliest keys, its likeliest item, and what goes with the two."""
    sheet = head(sheet)
    columns = [column for column in profiles(sheet, source)[:COLUMNS_TRIED] if column.distinct]
    narrow = len(columns) <= NARROW
    keys = sorted(_key_scores(columns, source), key=lambda scored: -scored[1])
    for key, key_score in keys[:KEYS_TRIED]:
        others = roles.without(columns, [*key.names, *source.named_columns()])
        if source.item:
            items = {Profile(sheet, sheet.find(source.item, "item"), source): PLAIN}
        else:
            items = dict(_item_scores(others, key, narrow))
        if not items:
            continue
        item = max(items, key=lambda column: (items[column], column.distinct))
        others = roles.without(others, [item.name])
        quantity, quantity_score = _quantity(others, key, item, narrow)
        clues = {
            "a column describes the items": any(column.describes(item) for column in others),
            "no room for anything else": narrow,
        }
        found = {"transaction": key.names, "item": item.name, "quantity": quantity}
        found["label"] = roles.label_of(item, others)
        yield Reading(found, key_score + items[item] + quantity_score + _total(clues))


def _key_scores(columns: list[Profile], source: Source) -> Iterator[tuple[PossibleKey, int]]:
    """An order's number is best. Then come a customer's visit, and whatever comes in runs."""
    times = [column for column in columns if column.is_time and column.distinct > 1]
    row_is_order = any(c.is_named(ORDER) and c.distinct == len(c.sheet) > FEW_ROWS for c in columns)
    for key in roles.possible_keys(columns, source):
        column, is_joined = key.column, len(key.names) > 1
        order = source.transaction or column.is_named(ORDER)
        person = not order and column.is_named(words.PERSON)
        runs = not (order or person or column.is_time or column.is_contact) and key.comes_in_runs
        leads = column.at == columns[0].at and not column.is_time
        first_of_few = leads and len(columns) <= NARROW and key.repeats
        kinds = {
            "an order number": order,
            "a person at one time": person and is_joined,
            "a person": person,
            "runs of one value": runs,
            "runs of one moment": column.is_time and key.comes_in_runs,
            "many values in the first of few columns": first_of_few and key.count > FEW_ROWS,
            "the first of few columns": first_of_few,
        }
        clues = {
            "the number starts again": order and is_joined,
            "the runs are in the first column": runs and leads,
            "each run has one date": runs and any(key.fixes(time) for time in times),
            "each row is an order": person and row_is_order,
            "the key hardly repeats": not key.repeats,
        }
        if kind := _strongest(kinds):
            yield key, kind + _total(clues)


def _item_scores(
    columns: list[Profile], key: PossibleKey, narrow: bool
) -> Iterator[tuple[Profile, int]]:
    """Items differ within a basket and recur across baskets. A name only adds weight."""
    rows, rated = len(key.baskets), any(column.is_named(words.RATING) for column in columns)
    for column in columns:
        if column.has_fractions or column.is_temporal or column.is_contact or column.filled < HALF:
            continue
        named = column.is_named(words.ITEM)
        free = column.distinct > 2 and not column.is_named(f"{words.PERSON}|{words.QUANTITY}")
        kinds = {
            "a product code": column.is_named(words.ITEM_CODE),
            "a product name": column.is_named(words.ITEM_NAME),
            "a name": column.is_named(words.DESCRIPTION),
            "a category or an id": named or (free and is_named_as_id(column.name)),
            "text": free and column.numbers is None,
            "a number beside the key": free and (narrow or rated) and column.at <= len(key.names),
        }
        telling = rows >= FEW_ROWS or not named
        pairs, changes = count_pairs(key.baskets, column.codes), variety(key.baskets, column.codes)
        clues = {
            "lines without an item": column.filled < NEARLY_ALL,
            "items hardly recur": telling and column.distinct > NEARLY_ALL * rows,
            "every basket holds every item": telling and pairs > MOST * key.count * column.distinct,
            "the item stays the same in a basket": changes < (FEW if named else OVER_HALF),
        }
        if kind := _strongest(kinds):
            yield column, kind + _total(clues)


def _quantity(
    columns: list[Profile], key: PossibleKey, item: Profile, narrow: bool
) -> tuple[str | None, int]:
    """The column of amounts, if there is one, and its score."""
    numeric = [column for column in columns if column.numbers is not None and column.numbers.size]
    whole = [column for column in numeric if not column.has_fractions]
    named = [column for column in numeric if column.is_named(words.QUANTITY)]
    named += [column for column in numeric if column.is_named(words.UNITS)]
    named += [column for column in whole if column.is_named("amount")]  # With cents it is money.
    if named:
        return named[0].name, WEIGHTS["named as a quantity"]
    by_person = len(key.names) == 1 and words.says(key.names[0], words.PERSON)
    for column in numeric:
        if by_person and column.is_named(words.RATING):
            if variety(key.baskets, item.codes) > NEARLY_ALL:
                return column.name, WEIGHTS["one rating for each person and item"]
        elif is_named_as_id(column.name) or column.is_named(f"{words.TIME}|{words.MONEY}"):
            continue
        elif narrow and len(key.names) == 1 and column.at > item.at:
            return column.name, 0
        elif column in whole and roles.counts_units(column, key, item):
            return column.name, WEIGHTS["counts that are often 1"]
    return None, 0


_FINDERS = (
    ("lists", _basket_in_a_cell),
    ("baskets", _lines_of_baskets),
    ("table", _table),
    ("matrix", _matrix),
    ("lists", _basket_across_cells),
)
"""Each finder with its layout. On a tie the earlier wins."""
