"""The figures and the small tables that a run may write, with the names of their files.

The Snakefile reads this file, so that each can be asked for by name. It should not wait for
Matplotlib, so a figure's function is named here, as `module:function` in `output/figures/`, and is
not imported. The name of a file may hold {method}, {setting} or {measure}.
"""

from enum import StrEnum

Figures = dict[str, list[str]]
"""For each function, the names of the plots that it may yield. The report keeps this order."""

FIGURES_OF_A_METHOD: Figures = {
    "terms:terms_over_data": ["terms-{method}"],
    "structures:rule_graph": ["rule-graph-{method}"],
    "terms:hedge_intervals": ["hedge-intervals-{method}"],
    "structures:fp_tree": ["fp-tree-{method}"],
}
"""Each is given the `FigureSettings`, the `Transactions`, and a method's `Setup` and `Overview`."""

FIGURES_OF_THE_COMPARISON: Figures = {
    "comparisons:held_out": ["held-out"],
    "terms:convergence": ["convergence-{method}"],
    "comparisons:thresholds": ["thresholds"],
    "comparisons:sweeps": ["sweep-{setting}", "time-{setting}"],
    "comparisons:support_against_confidence": ["support-confidence"],
}
"""Each is given the `FigureSettings`, the `Comparison`, and each method's `Overview` by name."""

FIGURES_OF_THE_STUDY: Figures = {
    "studies:critical_differences": ["critical-difference-{measure}"],
    "studies:timings": ["timings"],
}
"""Each is given the `FigureSettings` and the `Study`."""


class ComparisonTable(StrEnum):
    """The tables that set a data set's methods side by side."""

    OWN_FIGURES = "own-figures"
    HELD_OUT = "held-out"
    RULE_SETS = "rule-sets"
    PAIRED_TESTS = "paired-tests"
    AGREEMENT = "agreement"
    SIZES_AND_COSTS = "sizes-and-costs"
    MINERS = "miners"


LEADING_RULES_TABLE = "rules-{method}"
WORKED_STEPS = [
    "importance",
    "term-counts",
    "item-supports",
    "fuzzy-transactions",
    "itemset-supports",
]
"""The steps of a worked example, each of which is written as a table."""
TABLES_OF_A_DATA_SET = [
    *ComparisonTable,
    LEADING_RULES_TABLE,
    *(step + "-{method}" for step in WORKED_STEPS),
]
