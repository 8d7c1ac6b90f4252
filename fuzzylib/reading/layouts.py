"""Reading a source, whatever its format and layout. What it leaves open is for `guessing/`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import fold
from fuzzylib.common.progress import log
from fuzzylib.core.notation import Notation
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.profiling.repeats import with_repeats
from fuzzylib.reading.baskets import basket_lines
from fuzzylib.reading.cases import Cases
from fuzzylib.reading.cleaning import (
    DECODED_AS,
    cleaning_sentence,
    dependence_sentences,
    identifiers_sentence,
)
from fuzzylib.reading.context import read_context
from fuzzylib.reading.dates import date_part, with_date_parts
from fuzzylib.reading.dependence import read_dependence
from fuzzylib.reading.formats import load
from fuzzylib.reading.grouping import key_names, transaction_key
from fuzzylib.reading.guessing.choice import is_clearly_a_table, request_for_keys
from fuzzylib.reading.guessing.readings import has_plain_lists
from fuzzylib.reading.lines import LINES_AT_ONCE
from fuzzylib.reading.lists import unfolded
from fuzzylib.reading.lookups import with_lookups
from fuzzylib.reading.roll_up import categories_from_table, roll_up
from fuzzylib.reading.sheet import Sheet, is_list, is_text, no_such_column
from fuzzylib.reading.simulate import simulate
from fuzzylib.reading.ticks import is_tick_matrix
from fuzzylib.reading.where import filtered
from fuzzylib.reading.wide import matrix_lines, read_table
from fuzzylib.settings.source import Source

_AMOUNTS = {"categories", "category", "presence_only"}
_LINES = {"item", "quantity", "price", "label", *_AMOUNTS}
_KEYS = {
    "baskets": _LINES,
    "lists": {"item_separator", *_LINES},
    "matrix": {"columns", "ignore", *_AMOUNTS},
    "table": {"columns", "ignore", "nominal"},
}
"""The keys that only some layouts use."""


def read(source: Source, given: Any = None) -> Transactions:
    """The transactions of a source, or of a DataFrame or list that stands in for its file."""
    if source.simulate is None:
        data = interpret(load_source(source, given), source, may_guess=True)
        for reason, count in data.cleaning.items():
            if reason.startswith(DECODED_AS):
                log.warning(cleaning_sentence(reason, count))
        if data.identifiers:
            log.warning("%s", identifiers_sentence(data.identifiers))
        for sentence in dependence_sentences(data.dependence).values():
            log.info("%s", sentence)
        notation = Notation(source.missing or [], source.decimal, data.notation.units)
        return with_repeats(replace(data, notation=notation))
    for key in source.stated(*sorted(Source.model_fields.keys() - {"simulate", "path", "layout"})):
        raise FuzzyRulesError(f"`{key}` has no meaning with `simulate`")
    return simulate(source.simulate)


def load_source(source: Source, given: Any = None) -> Sheet:
    """With only the columns that will be used, if those are known before the header is."""
    known = source.transaction and source.item and source.quantity and not source.lookup
    wanted = [date_part(name)[1] for name in source.named_columns()] if known else []
    return load(source.path if given is None else given, source, wanted)


def interpret(
    sheet: Sheet, source: Source, *, may_guess: bool = False, is_new: bool = False
) -> Transactions:
    """Every layout of amounts ends as `Lines`, which are cleaned in one way.

    Only with `may_guess` is a file taken for a table unasked. New data for rules about baskets must
    not be, since a zero is a value in a table and no purchase in a basket. Data that `is_new`
    may lack its subject and time.
    """
    layout = plain_layout(sheet, source)
    if layout is None and may_guess and is_clearly_a_table(sheet, source, layouts_with(source)):
        layout = "table"
    if layout is None:
        raise request_for_keys(sheet, source, layouts_with(source))
    _refuse_idle_keys(sheet, source, layout)
    # A sparse matrix arrives as lists.
    layout = "lists" if layout == "matrix" and sheet.layout == "lists" else layout
    source = source.model_copy(update={"layout": layout})
    if layout == "lists":
        sheet, source = unfolded(sheet, source)
    sheet = filtered(with_date_parts(with_lookups(sheet, source), source), source)
    if layout == "baskets" and not key_names(sheet, source):
        raise no_such_column(sheet.origin, "transaction", "transaction", sheet.names)
    key = transaction_key(sheet, source)
    dependence = read_dependence(Cases(sheet, key, source), is_new=is_new)
    if not (dependence.time or is_new):
        _refuse_idle_day_first(sheet, source)
    if layout == "table":
        return read_table(sheet, key, source, dependence)

    origin, context = sheet.origin, read_context(sheet, key, source)
    lines = (matrix_lines if layout == "matrix" else basket_lines)(sheet, key, source)
    is_survey = layout == "matrix" and bool((lines.quantity == 1).all())
    del sheet, key  # The cells of a large file are most of the memory.
    if len(lines.row) > LINES_AT_ONCE:
        pa.default_memory_pool().release_unused()
    # Each step rebinds `lines`, so that only two copies of them are ever held.
    names = [*lines.items, *lines.labels]
    lines = lines.excluding(source.exclude)
    lines = lines.summed("repeated_lines_summed")
    lines = lines.drop(lines.quantity <= 0, "totals_not_positive")
    if source.categories is not None:
        lines = replace(lines, categories=categories_from_table(lines, source, origin))
    if lines.categories is not None:
        lines = roll_up(lines, lines.categories).excluding(source.exclude)
    if source.exclude:
        strangers = set(map(fold, source.exclude)) - set(map(fold, [*names, *lines.items]))
        lines.cleaning["excluded_names_not_found"] += len(strangers)
    if source.presence_only:
        lines = replace(lines, quantity=np.ones(len(lines.row)))
    lines = replace(lines, context=context, dependence=dependence)
    data = lines.transactions(origin, keep_empty=layout != "baskets")
    return replace(data, is_survey=is_survey)


def plain_layout(sheet: Sheet, source: Source) -> str | None:
    """The layout that is stated, or that the format or the cells leave in no doubt."""
    item = source.item or "item"
    if source.layout == "baskets" and sheet.has(item):
        return "lists" if is_list(sheet.columns[sheet.find(item, "item")]) else "baskets"
    if source.layout or sheet.layout:
        sparse = sheet.layout == "lists" and source.stated("columns", "ignore")
        return source.layout or ("matrix" if sparse else sheet.layout)
    if source.item_separator or has_plain_lists(sheet, source):
        return "lists"
    if source.item or sheet.has("item"):
        return "baskets"
    if is_tick_matrix(sheet, source):
        return "matrix"
    # A lone row with words in it describes a case. One of numbers might be amounts bought.
    is_case = sheet.declared and len(sheet) == 1 and any(map(is_text, sheet.columns))
    return "table" if is_case else None


def layouts_with(source: Source) -> list[str]:
    """The layouts in which every key that is set has a meaning."""
    return [layout for layout in _KEYS if not _idle_keys(source, layout)]


def _idle_keys(source: Source, layout: str) -> list[str]:
    return source.stated(*sorted(set().union(*_KEYS.values()) - _KEYS[layout]))


def _refuse_idle_keys(sheet: Sheet, source: Source, layout: str) -> None:
    for key in _idle_keys(source, layout):
        raise FuzzyRulesError(f"{sheet.origin}: `{key}` has no meaning in `layout: {layout}`")
    if layout == "matrix" and source.category and not source.categories:
        raise FuzzyRulesError(f"{sheet.origin}: in a matrix, `category` needs `categories`")


def _refuse_idle_day_first(sheet: Sheet, source: Source) -> None:
    uses_dates = source.where or any(date_part(name)[0] for name in source.named_columns())
    if source.day_first is not None and not uses_dates:
        problem = "`day_first` has no meaning without a `time`, `where` or a part of a date"
        raise FuzzyRulesError(f"{sheet.origin}: {problem}")
