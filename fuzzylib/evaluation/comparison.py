"""Comparing methods on equal terms.

Methods define support differently, so equal thresholds do not compare them. On each split a
method's leading rules are judged by the same unweighted measures. Its own scores never depend on
the other methods. Two that are set side by side are cut to the same number of rules.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from fuzzylib.evaluation.results import HeldOut, Row, Summary
from fuzzylib.evaluation.statistics import ENOUGH_FOR_A_TEST, interval, paired_p_value, with_holm
from fuzzylib.measures import MEASURES, Use, measures_for


class HeldOutScores:
    """Each method's held-out rules on the same splits. Means of rules skip a split without any."""

    def __init__(self, splits: Mapping[str, Sequence[HeldOut]], holdout: float) -> None:
        self.splits, self.holdout = splits, holdout

    def summary(self, method: str) -> Row:
        """Means over the splits, each with its 95% interval."""
        runs = [run for run in self.splits[method] if run.rule_items]
        row: Row = {}
        for name in measures_for(Use.EXPLAINS):
            if values := [r.explained[name] for r in self.splits[method] if name in r.explained]:
                row |= interval(name, values, self.holdout, MEASURES[name].range)
        row["splits"] = len(runs)
        if not runs:
            return row
        row["rules_compared"] = float(np.mean([len(run.rule_items) for run in runs]))
        scores = [split_scores(run) for run in runs]
        for name in measures_for(Use.OF_LEADING_RULES):
            values = [score[name] for score in scores]
            row |= interval(name, values, self.holdout, MEASURES[name].range)
        pairs = list(combinations([set(run.rule_items) for run in runs], 2))
        return row | {"stability": _mean_jaccard(pairs)}

    def agreement(self) -> list[Row]:
        """How far two methods' rules are about the same items."""
        rows = []
        for method, other in combinations(self.splits, 2):
            pairs = [
                (set(a.rule_items[:count]), set(b.rule_items[:count]))
                for a, b in zip(self.splits[method], self.splits[other], strict=True)
                if (count := min(len(a.rule_items), len(b.rule_items)))
            ]
            if pairs:
                rows.append({"method": method, "other": other, "agreement": _mean_jaccard(pairs)})
        return rows

    def tests(self) -> list[Row]:
        """Paired tests where two methods share enough splits, corrected within each measure."""
        tested = measures_for(Use.EXPLAINS | Use.OF_LEADING_RULES)
        families: dict[str, list[Row]] = {name: [] for name in tested}
        for method, other in combinations(self.splits, 2):
            runs = zip(self.splits[method], self.splits[other], strict=True)
            scores = [_side_by_side(a, b) for a, b in runs]
            for name, family in families.items():
                gaps = np.array([a[name] - b[name] for a, b in scores if name in a and name in b])
                if len(gaps) >= ENOUGH_FOR_A_TEST:
                    least, most = MEASURES[name].range
                    family.append(
                        {"method": method, "other": other, "measure": name}
                        | interval("difference", gaps, self.holdout, (least - most, most - least))
                        | {"p_value": paired_p_value(gaps, self.holdout)}
                    )
        return [test for family in families.values() for test in with_holm(family)]


def split_scores(run: HeldOut, count: int | None = None) -> Row:
    """What a split explains, and the measures of its first `count` rules, or of all, if any."""
    count = len(run.rule_items) if count is None else count
    row: Row = run.explained | {"rules_compared": count}
    if count:
        row |= {name: float(values[:count].mean()) for name, values in run.measures.items()}
        row["coverage"] = float(run.coverage[count - 1])
    return row


def _side_by_side(one: HeldOut, other: HeldOut) -> tuple[Row, Row]:
    count = min(len(one.rule_items), len(other.rule_items))
    return split_scores(one, count), split_scores(other, count)


def _mean_jaccard(pairs: Sequence[tuple[set, set]]) -> float | None:
    return float(np.mean([len(a & b) / len(a | b) for a, b in pairs])) if pairs else None


def run_rows(summaries: Sequence[Summary], *, timed: bool) -> list[Row]:
    """One row for each run, with the same columns of itemsets by size in all."""
    sizes = {
        name for summary in summaries for name in summary.numbers if name.startswith("itemsets_")
    }
    longest = max((int(name.split("_")[1]) for name in sizes), default=0)
    rows = []
    for summary in summaries:
        row: Row = {}
        for name, value in summary.numbers.items():
            row[name] = value
            if name == "itemsets":
                row |= {f"itemsets_{size}": 0 for size in range(1, longest + 1)}
        if timed:
            row |= {
                f"{stage}_seconds": round(cost.seconds, 5) for stage, cost in summary.costs.items()
            }
            row["peak_mb"] = round(max(cost.peak_mb for cost in summary.costs.values()))
        rows.append(row)
    return rows
