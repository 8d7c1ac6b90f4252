"""The layouts with one column for each item: `matrix` for quantities, `table` for measurements."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.core.dependence import Dependence
from fuzzylib.core.ids import Ids
from fuzzylib.core.notation import Notation
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError, NoValuesError
from fuzzylib.reading.cleaning import identifiers_sentence
from fuzzylib.reading.contacts import holds_contacts
from fuzzylib.reading.dates import date_part, holds_dates
from fuzzylib.reading.grouping import KEY_JOINT, Key
from fuzzylib.reading.guessing.words import DATE_NUMBER, says
from fuzzylib.reading.identifiers import numbers_identify, texts_identify
from fuzzylib.reading.lines import Lines
from fuzzylib.reading.numbers import is_numeric, looks_numeric, numbers, parse
from fuzzylib.reading.sheet import Sheet, as_text, is_blank, is_filler, is_list, whole
from fuzzylib.reading.spelling import encode
from fuzzylib.reading.ticks import with_ticks
from fuzzylib.settings.source import Source

_NO_CATEGORY = ["?", "<null>"]


def matrix_lines(sheet: Sheet, key: Key, source: Source) -> Lines:
    """0 or blank means not bought. Rows that share a `transaction` are one basket."""
    named = source.named_columns()
    columns = _item_columns(sheet, key, source, [*named, *(date_part(name)[1] for name in named)])
    item = encode(pa.array([sheet.names[column] for column in columns]))
    sheet.cleaning["item_spellings_merged"] += item.merged
    advice = ". If the column is not an item, name it in `transaction` or `ignore`."
    bought, quantities = [], []
    for column in columns:
        parsed = with_ticks(sheet, column, parse(sheet, column, source))
        values = numbers(sheet, column, parsed, advice)
        missing = np.isnan(values) & ~is_blank(sheet.columns[column])
        sheet.cleaning["missing_values"] += int(missing.sum())
        bought.append(np.flatnonzero(np.abs(values) > 0))
        quantities.append(values[bought[-1]])
    codes, items = np.repeat(item.codes, list(map(len, bought))), item.names.to_pylist()
    row, quantity = key.rows[np.concatenate(bought)], np.concatenate(quantities)
    lines = Lines(row, codes, quantity, key.ids, items, items, sheet.cleaning)
    return lines.drop(lines.row < 0, "lines_without_transaction")


def read_table(sheet: Sheet, key: Key, source: Source, dependence: Dependence) -> Transactions:
    """Every row is a case. Zeros and negatives are values, and text gives categories."""
    stated = sheet.declared or source.stated("header", "header_line", "column_names")
    if not stated and all(map(looks_numeric, sheet.names)):
        raise FuzzyRulesError(
            f"{sheet.origin}: the first row holds numbers, not names. "
            "Set `header: false`, or `header: true` or `header_line` if those are the names."
        )
    columns = _item_columns(sheet, key, source, [])
    context = {sheet.find(name, "context") for name in source.context}
    columns = [*{*columns, *context}]
    unwanted = set(map(fold, source.exclude))
    columns = [sheet.find(sheet.names[column], "columns") for column in columns]
    sheet.cleaning["columns_ignored"] += sum(fold(sheet.names[c]) in unwanted for c in columns)
    columns = [column for column in columns if fold(sheet.names[column]) not in unwanted]
    nominal = context | {sheet.find(name, "nominal") for name in source.nominal}
    asked = nominal | {sheet.find(name, "columns") for name in source.columns or ()}
    dates = {c for c in set(columns) - nominal if holds_dates(sheet, c)}
    if dependence.time and says(dependence.time.column, DATE_NUMBER):  # 20240131 is no amount.
        dates |= _unmeasured(sheet, columns, dependence.time.column) - asked
    sheet.cleaning["date_columns_ignored"] += len(dates)
    contacts = {column for column in set(columns) - asked if holds_contacts(sheet, column)}
    sheet.cleaning["contact_columns_ignored"] += len(contacts)
    columns = sorted(set(columns) - dates - contacts, key=lambda column: fold(sheet.names[column]))
    nominal |= {column for column in columns if sheet.names[column] in sheet.nominal}
    # A subject's number is no amount, so it is a category if it is asked for, and else an id.
    subject = _unmeasured(sheet, columns, dependence.subjects and dependence.subjects.column)
    nominal |= subject & asked

    parsed = ((c, parse(sheet, c, source)) for c in columns if c not in nominal)
    numeric = {column: found for column, found in parsed if is_numeric(found)}
    # NA may be a continent. It is a gap if the file marks the gaps in its numbers so.
    markers = {marker for found in numeric.values() for marker in found.markers} - {"-", "none"}
    gaps = [*_NO_CATEGORY, *(markers if source.missing is None else map(fold, source.missing))]

    items, identifiers = list[str](), list[str]()
    present, values, categories = [], [], {}
    units = {sheet.names[column]: found.unit for column, found in numeric.items() if found.unit}
    for column in columns:
        name = sheet.names[column]
        if column in numeric:
            parsed_column = numeric.pop(column)
            if column in subject or (
                column not in asked and numbers_identify(sheet, column, parsed_column)
            ):
                identifiers.append(name)
                continue
            advice = ". If these are categories, list it in `nominal`."
            cells = numbers(sheet, column, parsed_column, advice)
        else:
            texts = encode(sheet.columns[column], gaps)
            if column not in asked and texts_identify(name, texts):
                identifiers.append(name)
                continue
            sheet.cleaning["category_spellings_merged"] += texts.merged
            cells = np.where(texts.codes < 0, np.nan, texts.codes)
            categories[len(items)] = texts.names.to_pylist()
        items.append(name)
        present.append(np.flatnonzero(~np.isnan(cells)).astype(np.uint32))
        values.append(cells[present[-1]])
        sheet.cleaning["missing_values"] += len(cells) - len(present[-1])
    sheet.cleaning["identifier_columns_ignored"] += len(identifiers)
    identifiers = sorted([*identifiers, *(sheet.names[column] for column in contacts)], key=fold)
    if not any(map(len, present)):
        cause = f". {identifiers_sentence(identifiers)}" if identifiers else ""
        raise NoValuesError(f"{sheet.origin}: no column is left with a value to mine{cause}")
    return Transactions.from_entries(
        np.concatenate(present),
        np.repeat(np.arange(len(items), dtype=np.int32), list(map(len, present))),
        np.concatenate(values),
        spare=True,
        ids=_row_names(sheet, key),
        items=items,
        labels=items,
        quantities=False,
        categories=categories,
        cleaning=dict(+sheet.cleaning),
        identifiers=identifiers,
        notation=Notation(units=units),
        dependence=dependence,
    )


def _unmeasured(sheet: Sheet, columns: list[int], name: str | None) -> set[int]:
    """The column of that name, unless it is the only one or existing rules take it as numbers."""
    if name is None or len(columns) == 1 or fold(name) in map(fold, sheet.measured):
        return set()
    return {column for column in columns if sheet.names[column] == name}


def _row_names(sheet: Sheet, key: Key) -> Ids:
    """Each row of a table stands alone, so keys that differ only in case are not merged."""
    if not key.columns:
        return key.ids
    parts = [pc.utf8_trim_whitespace(whole(as_text(sheet.columns[at]))) for at in key.columns]
    return Ids(pc.binary_join_element_wise(*parts, pa.scalar(KEY_JOINT, pa.large_string())))


def _item_columns(sheet: Sheet, key: Key, source: Source, others: list[str]) -> list[int]:
    """Those that `columns` names, or else all but the key, the ignored and the `others`."""
    unnamed = [column for column, name in enumerate(sheet.names) if not name]
    for column in unnamed:
        filled = ~is_blank(sheet.columns[column])
        if column > 0 and filled.any():
            raise sheet.fault(
                filled.argmax(),
                column,
                f"column {column + 1} has values but no name; see `header_line`",
            )
    skipped = {*key.columns, *unnamed, *(sheet.find(name, "ignore") for name in source.ignore)}
    if source.columns:
        chosen = {sheet.find(name, "columns") for name in source.columns}
    else:
        chosen = {at for at, name in enumerate(sheet.names) if fold(name) not in map(fold, others)}
        chosen -= {*sheet.added, *(at for at in chosen if is_filler(sheet, at))}
    columns = [at for at in sorted(chosen - skipped) if not is_list(sheet.columns[at])]
    used = [*key.columns, *sheet.added, *(sheet.find(name, "context") for name in source.context)]
    sheet.cleaning["columns_ignored"] += len(set(range(len(sheet.names))) - {*columns, *used})
    if not columns:
        raise FuzzyRulesError(
            f"{sheet.origin}: no column is left to mine. Name some in `columns`, or for baskets "
            f"set `transaction` and `item`. The columns are {', '.join(sheet.names[:12])}."
        )
    return columns
