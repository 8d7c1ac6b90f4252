"""One sentence on which method is ahead. It calls a lead significant only where a test does.

It ends with the reasons for doubt: terms that came from a file, or were fitted towards the measure.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from fuzzylib.common.names import enumerated
from fuzzylib.evaluation.ranking import Ranking
from fuzzylib.evaluation.results import Row
from fuzzylib.evaluation.statistics import ENOUGH_FOR_A_TEST, LEVEL
from fuzzylib.measures import Use, measures_for

_EXPLAINING = measures_for(Use.EXPLAINS)


def dataset_verdict(methods: Sequence[Row], tests: Sequence[Row]) -> str:
    """By the methods' findings or, if some method looked for none, by their leading rules."""
    measure = next((name for name in _EXPLAINING if all(name in row for row in methods)), None)
    if measure is None:
        return "The methods were not all judged on held-out data, so none is said to be ahead."
    best, *others = sorted(methods, key=lambda row: -row[measure])
    leader, what = best["method"], _explainers(measure)
    if best[measure] <= 0:
        return f"No method's {what} explain any of the held-out data."
    share = f"explain {_percent(best[measure])} of the held-out data"
    from_files = with_terms_from_files(methods)
    called, doubt = partial(_called, from_files), _doubts(from_files, fitted_to_explained(methods))
    if not others:
        return f"The {what} of {called(leader)}, the only method, {share}{doubt}."
    if level := [r["method"] for r in others if _percent(r[measure]) == _percent(best[measure])]:
        return f"{called(leader, *level)} are level: their {what} {share}{doubt}."
    of_leader = [
        test
        for test in tests
        if test["measure"] == measure and leader in (test["method"], test["other"])
    ]
    beaten = {
        test["other"] if test["difference"] > 0 else test["method"]
        for test in of_leader
        if test["p_holm"] <= LEVEL
    } - {leader}
    sureness = f"but a test of that needs {ENOUGH_FOR_A_TEST} or more splits"
    if of_leader:
        close = called(*(row["method"] for row in others if row["method"] not in beaten))
        sureness = _sureness(close, beaten, "corrected t-tests")
    return (
        f"{called(leader)} is ahead: its {what} {share} against {_percent(others[0][measure])} "
        f"for {called(others[0]['method'])}, {sureness}{doubt}."
    )


def study_verdict(
    rankings: Mapping[str, Ranking], from_files: Collection[str], fitted: Collection[str]
) -> str:
    """`from_files` are the methods whose terms were not relearned on each split, and `fitted` those
    whose terms are fitted towards `explained`."""
    measure = next((name for name in _EXPLAINING if name in rankings), None)
    if measure is None:
        return "No two methods have held-out splits on the same two data sets, so none is ranked."
    ranking, called = rankings[measure], partial(_called, from_files)
    (leader, best), *others = ranking.mean_ranks.items()
    opening = f"By what their {_explainers(measure)} explain of {len(ranking.datasets)} data sets"
    doubt = _doubts(
        [method for method in ranking.methods if method in from_files],
        [method for method in ranking.methods if method in fitted],
    )
    if level := [method for method, mean in others if mean == best]:
        return f"{opening}, {called(leader, *level)} share the best mean rank, {best:.2f}{doubt}."
    beaten = [
        pair["other"] if pair["method"] == leader else pair["method"]
        for pair in ranking.pairs
        if pair["ahead"] == leader
    ]
    close = called(*(method for method, _ in others if method not in beaten))
    sureness = _sureness(close, beaten, "Wilcoxon's tests")
    if (p_value := ranking.friedman.get("p_value", 0)) > LEVEL:
        sureness = f"but that may be chance (Friedman's test, p = {p_value:.2g})"
    return (
        f"{opening}, {called(leader)} is ahead with a mean rank of {best:.2f} "
        f"among {len(ranking.methods)} methods, {sureness}{doubt}."
    )


def with_terms_from_files(methods: Sequence[Row]) -> list[str]:
    return [row["method"] for row in methods if not row["relearned"]]


def fitted_to_explained(methods: Sequence[Row]) -> list[str]:
    return [row["method"] for row in methods if row["fitted_to_explained"]]


def whose_rules(from_files: Sequence[str]) -> str:
    """A sentence for captions, which starts with a space, or nothing."""
    if not from_files:
        return ""
    return f" Of {enumerated(from_files)}, only the terms are used; fuzzyrules mined the rules."


def _explainers(measure: str) -> str:
    return "findings" if measure == "explained" else "leading rules"


def _called(from_files: Collection[str], *methods: str) -> str:
    """A method with terms from a file may bear another tool's name, but its rules are ours."""
    return enumerated(
        [f"fuzzyrules on the terms of {m}" if m in from_files else m for m in methods]
    )


def _sureness(close: str, beaten: Collection[str], tests: str) -> str:
    """The leader is significantly ahead of the `beaten` methods, and not of the `close` ones."""
    how = f"({tests} with Holm's correction, at the {LEVEL:.0%} level)"
    if not beaten:
        return f"but that may be chance {how}"
    if close:
        return f"and its lead is significant except over {close} {how}"
    return f"and its lead over every other method is significant {how}"


def _doubts(from_files: Sequence[str], fitted: Sequence[str]) -> str:
    """Clauses to end a verdict with, or nothing."""
    reasons = [
        (fitted, "are fitted towards this measure, on the training rows"),
        (from_files, "come from a file, and may have seen held-out rows"),
    ]
    return "".join(
        f"; the terms of {enumerated(methods)} {reason}" for methods, reason in reasons if methods
    )


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"
