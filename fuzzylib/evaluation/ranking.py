"""Ranks and tests of several methods over several data sets, after Demšar (2006).

scipy.stats takes half a second to import, so only the job that ranks imports it.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import TypedDict

import numpy as np

from fuzzylib.evaluation.statistics import LEVEL, holm

_DECIMALS = 10
"""Scores that agree to so many decimals are tied."""
_ENUMERATED = 13
"""With ties among no more data sets than this, SciPy tries every choice of signs, slowly."""


class FriedmanTest(TypedDict, total=False):
    """Whether any of the methods differ. It is empty for two methods."""

    statistic: float
    p_value: float


class WilcoxonTest(TypedDict, total=False):
    """One `method` against an `other`, as a row of tests.csv.

    Attributes
    ----------
    wins, ties, losses : how many data sets had each outcome for `method`.
    r_plus, r_minus : the sums of the ranks of its wins and of its losses.
    ratio : the geometric mean of method over other. Ratios are given only of positive scores.
    ahead : the better of the two, or None if the tests do not tell them apart.
    """

    method: str
    other: str
    wins: int
    ties: int
    losses: int
    r_plus: float
    r_minus: float
    p_value: float
    ratio: float
    least_ratio: float
    greatest_ratio: float
    p_holm: float
    ahead: str | None


@dataclass(frozen=True)
class Ranking:
    """The methods on one measure, of which more is better.

    Attributes
    ----------
    ranks : data sets by methods. The best has rank 1, and ties share their ranks.
    pairs : a test of each two methods.
    """

    datasets: list[str]
    methods: list[str]
    ranks: np.ndarray
    friedman: FriedmanTest
    pairs: list[WilcoxonTest]

    @property
    def mean_ranks(self) -> dict[str, float]:
        """From the best method to the worst."""
        means = zip(self.methods, self.ranks.mean(axis=0).tolist(), strict=True)
        return dict(sorted(means, key=lambda pair: pair[1]))

    def groups(self) -> list[list[str]]:
        """Groups within which no two methods differ. Any two that do not differ share a group."""
        apart = {frozenset((pair["method"], pair["other"])) for pair in self.pairs if pair["ahead"]}
        order, groups = list(self.mean_ranks), list[set[str]]()
        for group in map(set, combinations(order, 2)):
            if group in apart or any(group <= known for known in groups):
                continue
            for method in order:
                if not any({method, member} in apart for member in group):
                    group.add(method)
            groups.append(group)
        return [sorted(group, key=order.index) for group in groups]


def rank(datasets: list[str], methods: list[str], scores: np.ndarray) -> Ranking:
    """From scores by data set and method. A pair differs only if Friedman's test agrees."""
    from scipy import stats

    scores = scores.round(_DECIMALS)
    friedman: FriedmanTest = {}
    if len(methods) > 2:
        varies = np.ptp(scores, axis=1).any()
        statistic, p_value = stats.friedmanchisquare(*scores.T) if varies else (0, 1)
        friedman = {"statistic": float(statistic), "p_value": float(p_value)}
    pairs = [
        _wilcoxon(methods[a], methods[b], scores[:, a], scores[:, b])
        for a, b in combinations(range(len(methods)), 2)
    ]
    for pair, p_holm in zip(pairs, holm([pair["p_value"] for pair in pairs]), strict=True):
        differ = max(p_holm, friedman.get("p_value", 0)) <= LEVEL
        better = pair["method"] if pair["r_plus"] > pair["r_minus"] else pair["other"]
        pair["p_holm"] = p_holm
        pair["ahead"] = better if differ else None
    return Ranking(datasets, methods, stats.rankdata(-scores, axis=1), friedman, pairs)


def _wilcoxon(
    method: str, other: str, scores: np.ndarray, other_scores: np.ndarray
) -> WilcoxonTest:
    """Two-sided. The ranks of ties are split between the two sums."""
    from scipy import stats

    gaps = (scores - other_scores).round(_DECIMALS)
    ranks, signs = stats.rankdata(np.abs(gaps)), np.sign(gaps)
    row: WilcoxonTest = {
        "method": method,
        "other": other,
        "wins": int((gaps > 0).sum()),
        "ties": int((gaps == 0).sum()),
        "losses": int((gaps < 0).sum()),
        "r_plus": float(ranks @ (1 + signs) / 2),
        "r_minus": float(ranks @ (1 - signs) / 2),
    }
    untied = signs.all() and len(set(ranks)) == len(ranks)
    if untied or (len(gaps) > _ENUMERATED and signs.any()):
        row["p_value"] = float(stats.wilcoxon(gaps, zero_method="zsplit").pvalue)
    else:
        row["p_value"] = _exact_p_value((ranks * signs)[signs != 0])
    if min(scores.min(), other_scores.min()) > 0:
        ratios = scores / other_scores
        row["ratio"] = float(stats.gmean(ratios))
        row["least_ratio"], row["greatest_ratio"] = float(ratios.min()), float(ratios.max())
    return row


def _exact_p_value(signed_ranks: np.ndarray) -> float:
    """The share of all choices of signs whose sum is as far from 0. It is SciPy's value."""
    sums = np.zeros(1)
    for signed in signed_ranks:
        sums = np.concatenate([sums - signed, sums + signed])
    return float(np.mean(np.abs(sums) >= abs(signed_ranks.sum())))
