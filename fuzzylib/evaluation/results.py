"""What is remembered of a run for the comparison, the figures and the report."""

from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

import numpy as np

from fuzzylib.common.stopwatch import Cost
from fuzzylib.rules.ruleset import Rules

Row = dict[str, Any]
"""A line of a table whose columns depend on the run. `fuzzylib.measures` describes them."""


class Facts(TypedDict):
    """What was read of a data set, as summary.json holds it.

    `cleaning` counts what was dropped or merged, by reason. `identifiers` were left out.
    `subject` and `time` name those columns, and `notes` has a sentence on each.
    """

    transactions: int
    items: int
    values: int
    nominal_items: int
    cleaning: dict[str, int]
    identifiers: NotRequired[list[str]]
    subject: NotRequired[str]
    time: NotRequired[str]
    notes: NotRequired[list[str]]


@dataclass(frozen=True)
class HeldOut:
    """The leading rules of a training part, judged on the rest. Each array has one value a rule.

    `coverage[k]` is the share of held-out transactions to which one of rules 0 to k applies.
    `rule_items` has each rule's antecedent items and consequent item, whatever their terms.
    `explained` has that measure of the rules, and of the findings if there are any.
    `ratio` is that of the held-out rows to the training rows, if the split was judged.
    """

    measures: dict[str, np.ndarray]
    coverage: np.ndarray
    rule_items: list[tuple[tuple[int, ...], int]]
    explained: dict[str, float] = field(default_factory=dict)
    ratio: float | None = None


@dataclass(frozen=True)
class Summary:
    """One method's run at one point.

    Attributes
    ----------
    numbers : what the method found by its own thresholds, such as how many itemsets and rules.
    costs : seconds and peak megabytes, by stage.
    fingerprint : a hash of the itemsets and their exact counts.
    convergence : for a GA, the mean over items of each generation's best `HISTORY` record.
    """

    numbers: Row
    costs: dict[str, Cost]
    fingerprint: str
    convergence: np.ndarray | None
    held_out: HeldOut | None = None


@dataclass(frozen=True)
class Overview:
    """A `Summary` on all the data, with what the figures and the report show of it.

    Attributes
    ----------
    shown : the first rules that are not redundant.
    scatter : an even sample of all the rules' supports and confidences.
    curves : how many itemsets or rules reach each threshold, by (what, measure).
    notes : what the user should know, such as why there are no rules.
    withheld_rules, withheld_terms : masks of those that rest on too few rows for the report.
    steps : for a small example, the method's intermediate tables by name.
    tree : for a small example, each FP-tree node as its path of (term, degree) and its count.
    """

    summary: Summary
    shown: Rules
    scatter: np.ndarray
    curves: dict[tuple[str, str], np.ndarray]
    notes: list[str]
    cleaning: dict[str, int]
    withheld_rules: np.ndarray
    withheld_terms: np.ndarray
    steps: dict[str, list[Row]] = field(default_factory=dict)
    tree: dict[tuple[tuple[int, float], ...], int] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    """The methods side by side on one data set, with `facts` about it. Tables are lists of rows.

    Attributes
    ----------
    methods, miners : a row for each method; see comparison.csv and the table of the two miners.
    tests, agreement : rows for the pairs of methods.
    sweep, swept : a row for each method and point of the grid, and the settings that it varies.
    convergence : for each GA, one course of its best fitness for each seed.
    splits : a row for each method and split.
    verdict : one sentence on which method is ahead, and how sure that is.
    """

    facts: Facts
    methods: list[Row]
    tests: list[Row]
    agreement: list[Row]
    miners: list[Row]
    sweep: list[Row]
    swept: list[str]
    convergence: dict[str, list[np.ndarray]]
    splits: list[Row]
    verdict: str
