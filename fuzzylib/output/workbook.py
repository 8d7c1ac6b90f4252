"""results.xlsx: one data set's findings, structure, rules, terms, comparison and cleaning."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from fuzzylib.core.terms import Terms
from fuzzylib.evaluation.results import Comparison
from fuzzylib.measures import MEASURES, NumberStyle, Use, measures_for
from fuzzylib.output.excerpts import excerpt, fair_share, measures_shown
from fuzzylib.output.files import Rows
from fuzzylib.output.rule_texts import RuleTexts, TermTexts
from fuzzylib.output.small_tables import heading
from fuzzylib.output.tables import rule_table
from fuzzylib.reading.cleaning import cleaning_sentence
from fuzzylib.rules.ruleset import Rules

MOST_RULES = 50_000
"""Of all methods together. A sheet could take twenty times as many, but not be quick or small."""
MOST_TERMS = 30_000
_SIDES = {"antecedent": "If", "consequent": "Then"}

CellStyle = NumberStyle | Literal["text", "wrapped"]
_NUMBER_FORMATS: dict[CellStyle, str] = {
    "any": "General",
    "whole": "#,##0",
    "percent": "0.0%",
    "fine percent": "0.00%",
    "ratio": "0.00",
    "p": "[<0.001]0.0E+00;0.000",
}
_TOP = {"valign": "top"}
_RIGHT = {"align": "right", "indent": 2}  # The indent keeps a heading clear of its filter's button.
_TEXT = _TOP | {"quote_prefix": True}  # With this prefix, text stays text even after it is edited.
_HEADING = _TOP | {"bold": True, "bg_color": "#E3EEF6"}
_CREATED = datetime(1980, 1, 1, tzinfo=UTC)
"""A workbook must have a date. A fixed one lets the same results give the same bytes."""
_LINE_POINTS, _MOST_LINES = 15, 20
_LINE_FILL = 0.9
"""About how much of each line wrapped text fills."""


class TabColumn(NamedTuple):
    """A column of a `Tab`. Its `width` is in letters."""

    heading: str
    values: pa.Array | pa.ChunkedArray
    style: CellStyle = "text"
    width: int = 14


class Tab(NamedTuple):
    """A sheet to be written. Its first column holds text."""

    name: str
    columns: Sequence[TabColumn]


def write_workbook(
    path: Path,
    findings: Mapping[str, Rules],
    structure: Rows,
    rules: Mapping[str, Rules],
    comparison: Comparison,
) -> None:
    """It shows no timings, so that the same results give the same bytes."""
    facts = comparison.facts
    cleaning = [f"{facts['transactions']:,} transactions of {facts['items']:,} items were mined."]
    cleaning += [cleaning_sentence(reason, count) for reason, count in facts["cleaning"].items()]
    cleaning += facts.get("notes", [])
    tabs = [
        _findings(findings),
        _structure(structure),
        _rules(rules),
        _terms({method: mined.terms for method, mined in rules.items()}),
        _comparison(comparison),
        Tab("Cleaning", [TabColumn("What was read", pa.array(cleaning), "wrapped", 100)]),
        _meanings(),
    ]
    write_tabs(path, tabs)


def write_tabs(path: Path, tabs: Sequence[Tab]) -> None:
    """XlsxWriter works in memory, so that a full disk is reported as for any other file."""
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        for tab in tabs:
            sheet = book.add_worksheet(tab.name)
            for place, column in enumerate(tab.columns):
                _write_column(book, sheet, place, column)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(tab.columns[0].values), len(tab.columns) - 1)
            for row, height in enumerate(_row_heights(tab.columns[0]), 1):
                sheet.set_row(row, height)
    path.write_bytes(content.getvalue())


def _write_column(book: xlsxwriter.Workbook, sheet: Any, place: int, column: TabColumn) -> None:
    """XlsxWriter's general `write` would make a formula or a link of a name, so it is not used."""
    if column.style in _NUMBER_FORMATS:
        heading_format = book.add_format(_HEADING | _RIGHT)
    else:
        heading_format = book.add_format(_HEADING | {"text_wrap": True})
    number_format = book.add_format(
        _TOP | _RIGHT | {"num_format": _NUMBER_FORMATS.get(column.style, "General")}
    )
    text_format = book.add_format(_TEXT | {"text_wrap": column.style == "wrapped"})
    sheet.set_column(place, place, column.width)
    sheet.write_string(0, place, column.heading, heading_format)
    for row, value in enumerate(column.values.to_pylist(), 1):
        if value is None:
            continue
        if isinstance(value, str) or not math.isfinite(value):  # A cell cannot hold infinity.
            sheet.write_string(row, place, str(value), text_format)
        else:
            sheet.write_number(row, place, value, number_format)


def _row_heights(first: TabColumn) -> list[float]:
    """In points. Not every program fits a row to its wrapped text, so the first column decides."""
    lengths = pc.binary_length(first.values).fill_null(0).to_numpy()
    lines = np.ceil(lengths / (_LINE_FILL * first.width))
    return (_LINE_POINTS * np.clip(lines, 1, _MOST_LINES)).tolist()


def _stacked(noun: str, tables: Mapping[str, pa.Table], total: int) -> Tab:
    """The methods' tables, one below the other. Its name and first heading say if it is cut."""
    named = [
        table.add_column(1, "method", pa.repeat(method, len(table)))
        for method, table in tables.items()
    ]
    table = pa.concat_tables(named, promote_options="default")
    name, first = f"{noun}s", noun
    if len(table) < total:
        first += f" (only {len(table):,} of {total:,}; each method's {name.lower()}.csv has all)"
        name += " (not all)"
    columns = [TabColumn(first, table.column(0), "wrapped", 100)]
    for key, values in zip(table.column_names[1:], table.columns[1:], strict=True):
        if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
            style = MEASURES[key].style if key in MEASURES else "any"
            columns.append(TabColumn(heading(key), values, style, 15))
        else:
            width = 36 if key in (*_SIDES, "item") else 16
            columns.append(TabColumn(_SIDES.get(key) or heading(key), values, "text", width))
    return Tab(name, columns)


def _findings(findings: Mapping[str, Rules]) -> Tab:
    if not any(map(len, findings.values())):
        said = next(
            (found.why_empty for found in findings.values()), "The config turns findings off."
        )
        return Tab("Findings", [TabColumn("Finding", pa.array([said]), "wrapped", 100)])
    names = ["sentence", *measures_for(Use.FINDINGS), *_SIDES]
    tables = {method: rule_table(found).select(names) for method, found in findings.items()}
    return _stacked("Finding", tables, sum(map(len, tables.values())))


def _structure(facts: Rows) -> Tab:
    shown = facts or [{"sentence": "No column was found to restate another."}]
    sentences, kinds, columns = (
        pa.array([fact.get(key) for fact in shown], pa.string())
        for key in ("sentence", "kind", "columns")
    )
    first = TabColumn("How the file is built", sentences, "wrapped", 100)
    return Tab(
        "Structure", [first, TabColumn("Kind", kinds), TabColumn("Columns", columns, width=60)]
    )


def _rules(rules: Mapping[str, Rules]) -> Tab:
    counts, tables = list(map(len, rules.values())), {}
    for method, mined in rules.items():
        shown = excerpt(mined, fair_share(counts, MOST_RULES))
        wording = RuleTexts(shown)
        tables[method] = pa.table(
            {
                "sentence": wording.sentences(),
                **{
                    name: pa.array(shown.measures[name], pa.float64())
                    for name in measures_shown(shown)
                },
                "redundant": pc.if_else(
                    pa.array(shown.measures["redundant"], pa.bool_()), "yes", "no"
                ),
                "antecedent": wording.antecedents(),
                "consequent": wording.of(wording.texts, shown.consequents),
            }
        )
    return _stacked("Rule", tables, sum(counts))


def _terms(terms: Mapping[str, Terms]) -> Tab:
    """Those that were mined or, of too many, those with the most support."""
    counts, tables = [int(learned.table["kept"].sum()) for learned in terms.values()], {}
    for (method, learned), count in zip(terms.items(), counts, strict=True):
        ranked = np.lexsort([-learned.table["support"], ~learned.table["kept"]])
        chosen = np.sort(ranked[: min(count, fair_share(counts, MOST_TERMS))])
        wording, table = TermTexts(learned, chosen), learned.table[chosen]
        ends = {"from": table["least"], "to": table["most"]}
        texts = {"phrase": wording.phrases, "item": wording.items, "name": wording.names}
        tables[method] = pa.table(
            {name: pa.array(column, pa.large_string()) for name, column in texts.items()}
            | {name: pa.array(end, mask=~np.isfinite(end)) for name, end in ends.items()}
            | {"support": table["support"]}
        )
    return _stacked("Term", tables, sum(counts))


def _comparison(comparison: Comparison) -> Tab:
    rows = comparison.methods
    compared = measures_for(Use.OWN_FIGURES | Use.HELD_OUT | Use.RULE_SETS)
    names = [name for name in compared if any(name in row for row in rows)]
    meanings = [MEASURES[name].meaning for name in names]
    columns = [TabColumn("Meaning", pa.array([*meanings, comparison.verdict]), "wrapped", 70)]
    columns.append(TabColumn("Measure", pa.array([*names, "verdict"]), "text", 22))
    for row in rows:
        values = pa.array([*(_shortened(row.get(name)) for name in names), None], pa.float64())
        columns.append(TabColumn(row["method"], values, "any", 20))
    return Tab("Comparison", columns)


def _shortened(value: Any) -> float | None:
    """One column holds counts and shares, so no single format would suit them all."""
    return float(f"{value:.4g}") if isinstance(value, float) else value


def _meanings() -> Tab:
    shown = {
        "Findings": measures_for(Use.FINDINGS),
        "Rules": [*measures_for(Use.RULES), "redundant"],
    }
    rows = [
        (MEASURES[name].meaning, sheet, heading(name))
        for sheet, names in shown.items()
        for name in names
    ]
    meaning, sheet, column = map(pa.array, zip(*rows, strict=True))
    columns = [TabColumn("Meaning", meaning, "wrapped", 90), TabColumn("Sheet", sheet)]
    return Tab("Meanings", [*columns, TabColumn("Column", column)])
