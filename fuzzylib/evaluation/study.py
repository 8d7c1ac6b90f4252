"""The `Study`: the methods side by side over several data sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean, stdev

import numpy as np

from fuzzylib.evaluation.ranking import Ranking, rank
from fuzzylib.evaluation.results import Comparison, Row
from fuzzylib.evaluation.verdicts import fitted_to_explained, study_verdict, with_terms_from_files
from fuzzylib.measures import RANKED_IN_A_STUDY, Use, measures_for

_OF_LEADING_RULES = measures_for(Use.OF_LEADING_RULES)
_AVERAGED = [
    *RANKED_IN_A_STUDY,
    *(name for name in _OF_LEADING_RULES if name not in RANKED_IN_A_STUDY),
    "rules_compared",
    *measures_for(Use.OF_TRAINING_RULES),
]


@dataclass(frozen=True)
class Study:
    """`summary` and `timings` have a row for each data set and method.

    `rankings` has each ranked measure that two methods have on the same two data sets.
    `from_files` are the methods whose terms come from a file.
    """

    summary: list[Row]
    timings: list[Row]
    rankings: dict[str, Ranking]
    verdict: str
    from_files: list[str]

    @property
    def ranks(self) -> list[Row]:
        return [
            {
                "measure": measure,
                "method": method,
                "mean_rank": mean,
                "datasets": len(ranking.datasets),
            }
            for measure, ranking in self.rankings.items()
            for method, mean in ranking.mean_ranks.items()
        ]

    @property
    def tests(self) -> list[Row]:
        rows: list[Row] = []
        for measure, ranking in self.rankings.items():
            labels = {"measure": measure, "test": "wilcoxon", "datasets": len(ranking.datasets)}
            rows += [{**labels, **pair} for pair in ranking.pairs]
            if ranking.friedman:
                rows.append({**labels, "test": "friedman", **ranking.friedman})
        return rows


def study_of(comparisons: Mapping[str, Comparison]) -> Study:
    summary, timings, from_files, fitted = [], [], [], []
    for dataset, comparison in comparisons.items():
        size = {
            "transactions": comparison.facts["transactions"],
            "items": comparison.facts["items"],
        }
        for main in comparison.methods:
            labels = {"dataset": dataset, "method": main["method"]} | size
            splits = [row for row in comparison.splits if row["method"] == main["method"]]
            summary.append(labels | _over_splits(main, splits))
            seconds = sum(main[f"{stage}_seconds"] for stage in ("learn", "fuzzify", "mine"))
            timings.append(labels | {"transactions": main["transactions"], "seconds": seconds})
        from_files += with_terms_from_files(comparison.methods)
        fitted += fitted_to_explained(comparison.methods)
    from_files = list(dict.fromkeys(from_files))
    rankings = {name: found for name in RANKED_IN_A_STUDY if (found := _ranking(summary, name))}
    verdict = study_verdict(rankings, from_files, fitted)
    return Study(summary, timings, rankings, verdict, from_files)


def _over_splits(main: Row, splits: Sequence[Row]) -> Row:
    """Means and standard deviations. Without splits there is only the run on all the data.

    A split with no rules scores 0, since to leave it out would reward a method for failing.
    Only its rule length is left out, because that is no score.
    """
    nothing = {name: 0.0 for name in _OF_LEADING_RULES if name != "rule_length"}
    runs = [nothing | split for split in splits if "rules_explained" in split]
    without_rules = [run for run in runs if not run["rules"]]
    row: Row = {"splits": len(runs), "splits_without_rules": len(without_rules)}
    for name in _AVERAGED:
        if values := [run[name] for run in runs or [main] if name in run]:
            row |= {name: fmean(values), f"{name}_sd": stdev(values) if len(values) > 1 else None}
    return row


def _ranking(summary: Sequence[Row], measure: str) -> Ranking | None:
    """Ranks need the same methods on every data set, so this takes the largest such block."""
    scores: dict[str, dict[str, float]] = {}
    for row in summary:
        if measure in row:
            scores.setdefault(row["dataset"], {})[row["method"]] = row[measure]
    lineups = list(dict.fromkeys(tuple(by_method) for by_method in scores.values()))
    blocks = []
    for one, other in product(lineups, repeat=2):
        methods = [method for method in one if method in other]
        datasets = [name for name, by_method in scores.items() if by_method.keys() >= set(methods)]
        if len(methods) > 1 and len(datasets) > 1:
            blocks.append((datasets, methods))
    if not blocks:
        return None
    datasets, methods = max(blocks, key=lambda block: len(block[0]) * len(block[1]))
    return rank(datasets, methods, np.array([[scores[d][m] for m in methods] for d in datasets]))
