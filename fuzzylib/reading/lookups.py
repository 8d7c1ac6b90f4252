"""Lookup tables, whose columns can be named as if they were the data's own."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.cleaning import DECODED_AS
from fuzzylib.reading.dates import date_part
from fuzzylib.reading.formats import is_text_file, load
from fuzzylib.reading.grouping import identifiers
from fuzzylib.reading.numbers import parse
from fuzzylib.reading.sheet import Sheet, as_text, coded_column, is_list, whole
from fuzzylib.reading.spelling import Coded, encode
from fuzzylib.settings.source import Source

LEAST_MATCHED = 0.1
"""A table that knows a smaller share of the data's values was joined on the wrong column."""


def with_lookups(sheet: Sheet, source: Source) -> Sheet:
    """Each table joins the data, or a table before it, and adds the columns that are new."""
    joined: set[str] = set()
    used = {fold(date_part(name)[1]) for name in source.named_columns()}
    for path in source.lookup:
        encoding = source.encoding if is_text_file(path) else None
        table = load(path, Source(layout="table", encoding=encoding))
        sheet.cleaning.update({k: n for k, n in table.cleaning.items() if k.startswith(DECODED_AS)})
        ours, theirs = _joining_columns(sheet, table, source, joined)
        joined.add(fold(sheet.names[ours]))
        rows = _partners(sheet, ours, table, theirs, used)
        for column, name in enumerate(table.names):
            if name and not sheet.has(name) and not is_list(table.columns[column]):
                cells = as_text(table.columns[column])
                stored = None
                if fold(name) in map(fold, [source.price or "", *source.where]):
                    parsed = parse(table, column, source)
                    stored = np.append(parsed.values, np.nan)[rows]
                sheet = sheet.with_column(name, coded_column(rows, whole(cells)), stored)
    for name in source.join:
        if fold(name) not in joined:
            raise FuzzyRulesError(f"{sheet.origin}: `join` names '{name}', which joins no table")
    return sheet


def refuse_if_unmatched(matched: np.ndarray, names: list[str], ours: str, theirs: str) -> None:
    """`matched` says for each of the data's `names` whether the table knows it."""
    if matched.mean() < LEAST_MATCHED:
        raise FuzzyRulesError(
            f"{theirs} holds only {matched.sum():,} of the {len(matched):,} values of {ours}, "
            f"and lacks '{names[matched.argmin()]}'. Check that these are the columns to join."
        )


def _joining_columns(
    sheet: Sheet, table: Sheet, source: Source, joined: set[str]
) -> tuple[int, int]:
    """Those that `join` pairs, or a name that both have, or the item and the first column."""
    for ours, theirs in source.join.items():
        if fold(ours) not in joined and sheet.has(ours) and table.has(theirs):
            return sheet.find(ours, "join"), table.find(theirs, "join")
    if shared := [at for at, name in enumerate(table.names) if name and sheet.has(name)]:
        key = max(shared, key=lambda column: len(encode(table.columns[column]).names))
        return sheet.find(table.names[key], "lookup"), key
    if not sheet.has(item := source.item or "item"):
        raise FuzzyRulesError(
            f"{table.origin} shares no column with {sheet.origin}. "
            f"Pair them with `join`, as in {{{sheet.names[0]}: {table.names[0]}}}."
        )
    return sheet.find(item, "item"), 0


def _partners(sheet: Sheet, ours: int, table: Sheet, theirs: int, used: set[str]) -> np.ndarray:
    """For each row of the data, its row in the table, or -1."""
    sought, known = identifiers(sheet, ours), identifiers(table, theirs)
    rows = np.flatnonzero(known.codes >= 0)
    row_of = np.full(len(known.names) + 1, -1)
    row_of[known.codes[rows[::-1]]] = rows[::-1]
    repeats = rows[row_of[known.codes[rows]] != rows]
    for column in range(len(table.names)) if len(repeats) else ():
        if fold(table.names[column]) in used:
            cells = encode(table.columns[column]).codes
            if (differs := cells[repeats] != cells[row_of[known.codes[repeats]]]).any():
                row = repeats[differs.argmax()]
                problem = f"'{known.names[known.codes[row]]}' already has another value"
                raise table.fault(row, column, problem)
    partner = pc.index_in(_spelled(sought), _spelled(known)).fill_null(-1).to_numpy()
    refuse_if_unmatched(
        partner >= 0,
        sought.names.to_pylist(),
        f"column '{sheet.names[ours]}' in {sheet.origin}",
        f"{table.origin}: column '{table.names[theirs]}'",
    )
    partners = np.append(row_of[partner], -1)[sought.codes]
    sheet.cleaning["rows_not_in_lookup"] += int(((partners < 0) & (sought.codes >= 0)).sum())
    return partners


def _spelled(codes: Coded) -> pa.Array:
    """A column with gaps often leaves pandas as 17850.0, while its partner has 17850."""
    return pc.replace_substring_regex(pc.utf8_lower(codes.names), r"^(\d+)\.0$", r"\1")
