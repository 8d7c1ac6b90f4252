"""results.xlsx: one data set's findings, rules, terms, comparison and cleaning."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.core.terms import Terms
from fuzzylib.evaluation.results import Comparison
from fuzzylib.output import explanations
from fuzzylib.output.excerpts import excerpt, fair_share, measures_shown
from fuzzylib.output.finding_sentences import NOTHING
from fuzzylib.output.rule_texts import RuleTexts, TermTexts
from fuzzylib.output.small_tables import heading
from fuzzylib.output.tables import rule_table
from fuzzylib.output.xlsx import Column, Sheet, write_xlsx
from fuzzylib.reading.cleaning import cleaning_sentence
from fuzzylib.rules.ruleset import Rules

MOST_RULES = 50_000
"""Of all methods together. A sheet could take twenty times as many, but not be quick or small."""
MOST_TERMS = 30_000
_STYLES = {"group": "whole", "matches": "whole", "hits": "whole", "support": "fine percent"}
_STYLES |= {"confidence": "percent", "chance": "percent", "lift": "ratio", "p_value": "p"}
_SIDES = {"antecedent": "If", "consequent": "Then"}


def write_workbook(
    path: Path, findings: Mapping[str, Rules], rules: Mapping[str, Rules], comparison: Comparison
) -> None:
    """It shows no timings, so that the same results give the same bytes."""
    facts = comparison.facts
    cleaning = [f"{facts['transactions']:,} transactions of {facts['items']:,} items were mined."]
    cleaning += [cleaning_sentence(reason, count) for reason, count in facts["cleaning"].items()]
    sheets = [
        _findings(findings),
        _rules(rules),
        _terms({method: own.terms for method, own in rules.items()}),
        _comparison(comparison),
        Sheet("Cleaning", [Column("What was read", pa.array(cleaning), "wrapped", 100)]),
        _meanings(),
    ]
    write_xlsx(path, sheets)


def _sheet(noun: str, tables: Mapping[str, pa.Table], total: int) -> Sheet:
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
    columns = [Column(first, table.column(0), "wrapped", 100)]
    for key, values in zip(table.column_names[1:], table.columns[1:], strict=True):
        if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
            columns.append(Column(heading(key), values, _STYLES.get(key, "any"), 15))
        else:
            width = 36 if key in (*_SIDES, "item") else 16
            columns.append(Column(_SIDES.get(key) or heading(key), values, "text", width))
    return Sheet(name, columns)


def _findings(findings: Mapping[str, Rules]) -> Sheet:
    if not any(map(len, findings.values())):
        said = NOTHING if findings else "The config turns findings off."
        return Sheet("Findings", [Column("Finding", pa.array([said]), "wrapped", 100)])
    names = ["sentence", *explanations.OF_FINDINGS, *_SIDES]
    tables = {method: rule_table(own).select(names) for method, own in findings.items()}
    return _sheet("Finding", tables, sum(map(len, tables.values())))


def _rules(rules: Mapping[str, Rules]) -> Sheet:
    counts, tables = list(map(len, rules.values())), {}
    for method, own in rules.items():
        own = excerpt(own, fair_share(counts, MOST_RULES))
        wording = RuleTexts(own)
        tables[method] = pa.table(
            {
                "sentence": wording.sentences(),
                **{
                    name: pa.array(own.measures[name], pa.float64()) for name in measures_shown(own)
                },
                "redundant": pc.if_else(
                    pa.array(own.measures["redundant"], pa.bool_()), "yes", "no"
                ),
                "antecedent": wording.antecedents(),
                "consequent": wording.of(wording.texts, own.consequents),
            }
        )
    return _sheet("Rule", tables, sum(counts))


def _terms(terms: Mapping[str, Terms]) -> Sheet:
    """Those that were mined or, of too many, those with the most support."""
    counts, tables = [int(own.table["kept"].sum()) for own in terms.values()], {}
    for (method, own), count in zip(terms.items(), counts, strict=True):
        ranked = np.lexsort([-own.table["support"], ~own.table["kept"]])
        chosen = np.sort(ranked[: min(count, fair_share(counts, MOST_TERMS))])
        wording, table = TermTexts(own, chosen), own.table[chosen]
        ends = {"from": table["least"], "to": table["most"]}
        texts = {"phrase": wording.phrases, "item": wording.items, "name": wording.names}
        tables[method] = pa.table(
            {name: pa.array(column, pa.large_string()) for name, column in texts.items()}
            | {name: pa.array(end, mask=~np.isfinite(end)) for name, end in ends.items()}
            | {"support": table["support"]}
        )
    return _sheet("Term", tables, sum(counts))


def _comparison(comparison: Comparison) -> Sheet:
    rows = comparison.methods
    names = [
        name
        for name in explanations.OF_COMPARISONS
        if any(name in row for row in rows) and not name.endswith(("_seconds", "_mb"))
    ]
    meanings = [explanations.OF_COMPARISONS[name] for name in names]
    columns = [Column("Meaning", pa.array([*meanings, comparison.verdict]), "wrapped", 70)]
    columns.append(Column("Measure", pa.array([*names, "verdict"]), "text", 22))
    for row in rows:
        values = pa.array([*(_shortened(row.get(name)) for name in names), None], pa.float64())
        columns.append(Column(row["method"], values, "any", 20))
    return Sheet("Comparison", columns)


def _shortened(value: Any) -> float | None:
    """One column holds counts and shares, so no single format would suit them all."""
    return float(f"{value:.4g}") if isinstance(value, float) else value


def _meanings() -> Sheet:
    rows = [
        (meaning, sheet, heading(name))
        for sheet, own in (("Findings", explanations.OF_FINDINGS), ("Rules", explanations.OF_RULES))
        for name, meaning in own.items()
    ]
    meaning, sheet, column = map(pa.array, zip(*rows, strict=True))
    columns = [Column("Meaning", meaning, "wrapped", 90), Column("Sheet", sheet)]
    return Sheet("Meanings", [*columns, Column("Column", column)])
