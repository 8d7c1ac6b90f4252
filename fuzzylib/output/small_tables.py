"""The small tables that people read, as the report and the LaTeX files both show them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fuzzylib.common.names import AND
from fuzzylib.evaluation.results import Comparison, Overview, Row
from fuzzylib.evaluation.verdicts import whose_rules, with_terms_from_files
from fuzzylib.measures import MEASURES, Use, measures_for
from fuzzylib.output.catalogue import WORKED_STEPS, ComparisonTable
from fuzzylib.rules.own_measure import own_columns
from fuzzylib.rules.ruleset import Rules

_LABELS = {"dataset": "Data set", "datasets": "Data sets"}
"""The headings of columns that hold no measure, where the name alone would read badly."""
RULE_SET_CAPTION = (
    "Measures are unweighted, and against chance under the t-norm in use. Conv.: conviction, where "
    "it is finite. CF: certainty factor. Covered: the share of transactions in which some rule "
    "holds. GM3M: how near the terms are to a uniform partition, from 0 to 1."
)
BLANK = "\N{EN DASH}"
TOP_RULES = 10
INTERVAL = ("_ci", "_low", "_high")
"""The endings of the columns that hold a measure's 95% interval."""
_FAR_APART = 30
"""Numbers that differ by this factor are not given the same decimals."""


@dataclass(frozen=True)
class SmallTable:
    """A titled table. A measure's interval is shown in the measure's cells, not in columns."""

    title: str
    caption: str
    rows: list[Row]

    @property
    def columns(self) -> list[str]:
        names = dict.fromkeys(name for row in self.rows for name in row)
        inside = {name + ending for name in names for ending in INTERVAL}
        return [name for name in names if name not in inside]

    @property
    def headings(self) -> list[str]:
        return [heading(name) for name in self.columns]

    @property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(r.get(n), str | bool) for r in self.rows) for n in self.columns]

    @property
    def cells(self) -> list[list[str]]:
        columns = [_written(self.rows, name) for name in self.columns]
        return [list(row) for row in zip(*columns, strict=True)]

    @property
    def best(self) -> set[tuple[int, int]]:
        """The row and column of each cell that is set in bold."""
        return set()


def heading(name: str) -> str:
    """Of a measure, or of any other column."""
    if name in MEASURES:
        return MEASURES[name].heading
    if name in _LABELS:
        return _LABELS[name]
    if name.startswith("itemsets_"):
        return f"Size {name.removeprefix('itemsets_')}"
    if "=" in name:  # The column is a term, whose name is the user's.
        return name
    return re.sub("[_.]", " ", name).capitalize()


def number(value: Any) -> str:
    """Three significant digits, or all those of a whole number."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"


def decimals_for(size: float) -> int:
    """As many as give three significant digits."""
    return max(0, 2 - math.floor(math.log10(size)))


def _written(rows: Sequence[Row], name: str) -> list[str]:
    """A column's cells, with the same decimals in all unless their sizes are far apart."""
    values = [row.get(name) for row in rows]
    sizes = [abs(value) for value in values if isinstance(value, float) and value]
    has_fractions = not all(size.is_integer() for size in sizes)
    aligned = has_fractions and max(sizes) < _FAR_APART * min(sizes)
    decimals = decimals_for(max(sizes)) if aligned else 0

    def digits(value: Any) -> str:
        if name.startswith("min_"):
            return f"{value:g}"
        return f"{value:,.{decimals}f}" if aligned else number(value)

    def cell(value: Any, low: float | None, high: float | None) -> str:
        if value is None:
            return BLANK
        shown = heading(value) if name == "measure" else digits(value)
        return shown if low is None else f"{shown} [{digits(low)}, {digits(high)}]"

    return [cell(*(row.get(name + end) for end in ("", "_low", "_high"))) for row in rows]


def with_intervals(rows: Sequence[Row], names: Sequence[str]) -> list[Row]:
    """The named columns of the rows, each with those of its interval."""
    names = [base + ending for base in names for ending in ("", *INTERVAL)]
    return [{name: row[name] for name in names if name in row} for row in rows]


def training_note(rows: Sequence[Row]) -> str:
    """What the held-out transactions had no part in."""
    if not (from_files := with_terms_from_files(rows)):
        return "Terms and rules come from the training part alone."
    return (
        f"Rules are mined on the training part. The terms of {', '.join(from_files)} come from a "
        "file and were not relearned, so they may have seen held-out transactions."
    )


def comparison_tables(comparison: Comparison) -> dict[str, SmallTable]:
    rows = comparison.methods
    sizes = [name for name in rows[0] if name.startswith("itemsets_")]

    def columns_for(use: Use) -> list[Row]:
        return with_intervals(rows, ["method", *measures_for(use)])

    tables: dict[str, SmallTable] = {
        ComparisonTable.OWN_FIGURES: SmallTable(
            "Each method by its own thresholds",
            "Methods define support differently, so these counts do not rank them. Significant: "
            "corrected p of 0.05 or less. Resolution: the share of variance that terms explain.",
            columns_for(Use.OWN_FIGURES),
        ),
        ComparisonTable.HELD_OUT: SmallTable(
            "The leading rules on held-out transactions",
            f"{training_note(rows)} Unweighted means over the splits, with 95% intervals. Means "
            "over fewer rules tend to be higher. Lift is 1 at chance. "
            "Explained: the share of the held-out data that twenty findings predict, or twenty "
            "rules. Coverage: the share of transactions to which a rule applies. "
            "Stability: the overlap, by items, between the rules of different splits and seeds.",
            columns_for(Use.HELD_OUT) if any("rules_explained" in row for row in rows) else [],
        ),
        ComparisonTable.RULE_SETS: SmallTable(
            "Each method's whole rule set",
            f"Means over all the rules, on all the data. {RULE_SET_CAPTION}",
            columns_for(Use.RULE_SETS),
        ),
        ComparisonTable.PAIRED_TESTS: SmallTable(
            "Paired tests on the same splits",
            "Method minus other, by the corrected resampled t-test. Means over rules are at "
            "equal numbers of rules. Holm's p is corrected for all the pairs of one measure.",
            comparison.tests,
        ),
        ComparisonTable.AGREEMENT: SmallTable(
            "Agreement between methods",
            "The Jaccard index of the compared rules, taken by their items whatever the terms.",
            comparison.agreement,
        ),
        ComparisonTable.SIZES_AND_COSTS: SmallTable(
            "Itemsets by size, time and memory",
            "Times leave out start-up and compiling. Memory is that of the whole process.",
            with_intervals(rows, ["method", *sizes, "learn_seconds", "mine_seconds", "peak_mb"]),
        ),
        ComparisonTable.MINERS: SmallTable(
            "The two miners on one fuzzy database",
            "The terms decide what is found. The miner decides only the time and the memory.",
            comparison.miners,
        ),
    }
    return finished(tables, with_terms_from_files(rows))


def finished(tables: Mapping[str, SmallTable], from_files: Sequence[str]) -> dict[str, SmallTable]:
    """Those that have rows, each saying whose rules it counts if that could be mistaken."""
    note = whose_rules(from_files)
    return {
        str(name): replace(table, caption=(table.caption + note).strip())
        for name, table in tables.items()
        if table.rows
    }


def step_tables(overviews: Mapping[str, Overview]) -> dict[str, SmallTable]:
    return {
        f"{step}-{method}": SmallTable(f"{method}: {step.replace('-', ' ')}", "", rows)
        for method, overview in overviews.items()
        for step in WORKED_STEPS
        if (rows := overview.steps.get(step))
    }


def top_rules(method: str, rules: Rules) -> SmallTable:
    leading, terms = rules.leading(TOP_RULES), rules.terms
    shown = ["support", "confidence", "lift", *own_columns(rules)]
    rows = [
        {
            "antecedent": AND.join(map(terms.text_of, antecedent[antecedent >= 0])),
            "consequent": terms.text_of(leading.consequents[rule]),
            **{name: leading.measures[name][rule] for name in shown},
        }
        for rule, antecedent in enumerate(leading.antecedents)
    ]
    return SmallTable(f"Leading rules of {method}", "", rows)
