"""Comparing methods on equal terms.

Methods define support differently, so equal thresholds do not compare them. On each split every
method is cut to the same number of rules, and those are judged by the same unweighted measures.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from fuzzylib.evaluation.results import HeldOut, Result, Row
from fuzzylib.evaluation.statistics import ENOUGH_FOR_A_TEST, margin, paired_p_value

COMMON = ["heldout_support", "heldout_confidence", "heldout_lift", "coverage", "rule_length"]


class Contest:
    """Each method's held-out rules on the same splits.

    On a split, the number of rules is the least that any method has. A method with none sits
    that split out.
    """

    def __init__(self, splits: Mapping[str, Sequence[HeldOut]], holdout: float) -> None:
        self.holdout = holdout
        counts = [
            min((len(run.shapes) for run in runs if run.shapes), default=0)
            for runs in zip(*splits.values(), strict=True)
        ]
        self.scores: dict[str, dict[int, Row]] = {}
        self.shapes: dict[str, dict[int, set]] = {}
        for method, runs in splits.items():
            entered = {split: run for split, run in enumerate(runs) if run.shapes}
            self.scores[method] = {s: _scores(run, counts[s]) for s, run in entered.items()}
            self.shapes[method] = {s: set(run.shapes[: counts[s]]) for s, run in entered.items()}

    def summary(self, method: str) -> Row:
        """Means over the splits, each with the half-width of its 95% interval."""
        scores = list(self.scores[method].values())
        row: Row = {"splits": len(scores)}
        if not scores:
            return row
        row["rules_compared"] = float(np.mean([score["rules"] for score in scores]))
        for name in COMMON:
            values = [score[name] for score in scores]
            row |= {name: float(np.mean(values)), f"{name}_ci": margin(values, self.holdout)}
        pairs = list(combinations(self.shapes[method].values(), 2))
        return row | {"stability": _mean_jaccard(pairs)}

    def agreement(self) -> list[Row]:
        """How far two methods' rules are about the same items."""
        return [
            {
                "method": a,
                "other": b,
                "agreement": _mean_jaccard(
                    [(self.shapes[a][s], self.shapes[b][s]) for s in splits]
                ),
            }
            for a, b, splits in self._pairs(1)
        ]

    def tests(self) -> list[Row]:
        """Paired tests of each measure, where two methods share enough splits."""
        rows = []
        for a, b, splits in self._pairs(ENOUGH_FOR_A_TEST):
            for name in COMMON:
                gaps = np.array([self.scores[a][s][name] - self.scores[b][s][name] for s in splits])
                rows.append(
                    {
                        "method": a,
                        "other": b,
                        "measure": name,
                        "difference": float(gaps.mean()),
                        "difference_ci": margin(gaps, self.holdout),
                        "p_value": paired_p_value(gaps, self.holdout),
                    }
                )
        return rows

    def _pairs(self, least: int) -> list[tuple[str, str, list[int]]]:
        shared = [
            (a, b, sorted(self.scores[a].keys() & self.scores[b].keys()))
            for a, b in combinations(self.scores, 2)
        ]
        return [pair for pair in shared if len(pair[2]) >= least]


def _scores(run: HeldOut, count: int) -> Row:
    means = {name: values[:count].mean() for name, values in run.measures.items()}
    return means | {"coverage": run.coverage[count - 1], "rules": count}


def _mean_jaccard(pairs: Sequence[tuple[set, set]]) -> float | None:
    return float(np.mean([len(a & b) / len(a | b) for a, b in pairs])) if pairs else None


def own_figures(results: Sequence[Result], timed: bool) -> list[Row]:
    """One row for each result, with the same columns of itemsets by size in all."""
    sizes = {name for result in results for name in result.figures if name.startswith("itemsets_")}
    longest = max((int(name.split("_")[1]) for name in sizes), default=0)
    rows = []
    for result in results:
        row: Row = {}
        for name, value in result.figures.items():
            row[name] = value
            if name == "itemsets":
                row |= {f"itemsets_{size}": 0 for size in range(1, longest + 1)}
        if timed:
            row |= {f"{stage}_seconds": round(cost[0], 5) for stage, cost in result.costs.items()}
            row["peak_mb"] = round(max(cost[1] for cost in result.costs.values()))
        rows.append(row)
    return rows
