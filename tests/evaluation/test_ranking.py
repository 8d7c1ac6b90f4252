"""The statistics over data sets, against the worked examples of Demšar (2006, JMLR 7)."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from fuzzylib.evaluation.ranking import rank
from fuzzylib.evaluation.statistics import with_holm
from fuzzylib.evaluation.verdicts import dataset_verdict, study_verdict

# His Table 6. He ranks two scores of 0.975 apart, so the first has a further digit here.
AUC = {
    "C4.5": "763 599 954 628 882 936 661 583 775 1000 940 619 972 957",
    "m": "768 591 971 661 888 931 668 583 838 1000 962 666 981 978",
    "cf": "771 590 968 654 886 916 609 563 866 1000 965 614 975.1 946",
    "m+cf": "798 569 967 657 898 931 685 625 875 1000 962 669 975 970",
}
SCORES = np.array([own.split() for own in AUC.values()], float).T / 1000


def ranked(scores, methods="abcdefg"):
    scores = np.array(scores, float)
    return rank(list(map(str, range(len(scores)))), list(methods)[: scores.shape[1]], scores)


def verdict(scores, from_files=(), fitted=()):
    return study_verdict({"explained": ranked(scores)}, from_files, fitted)


def test_mean_ranks_and_friedmans_test():
    found = ranked(SCORES, AUC)
    published = {"C4.5": 3.143, "m": 2.000, "cf": 2.893, "m+cf": 1.964}
    assert found.mean_ranks == pytest.approx(published, abs=5e-4)
    # His 9.28 has no correction for ties, of which there are three pairs and one set of four.
    ties = 1 - (3 * (2**3 - 2) + 4**3 - 4) / (14 * (4**3 - 4))
    assert found.friedman["statistic"] * ties == pytest.approx(9.28, abs=5e-3)
    assert found.friedman["p_value"] == pytest.approx(0.01672, abs=1e-5)  # As R gives it.


def test_wilcoxons_test():
    found = ranked(SCORES[:, :2], AUC)
    (pair,) = found.pairs
    assert (pair["r_plus"], pair["r_minus"], pair["ahead"]) == (12, 93, "m")
    assert (pair["wins"], pair["ties"], pair["losses"], found.friedman) == (2, 2, 10, {})
    assert pair["p_value"] == pytest.approx(0.011, abs=5e-4)  # His z is (12 - 52.5) / 15.93.


@pytest.mark.parametrize("seed", range(4))
def test_few_data_sets_with_ties_get_scipys_exact_p_value(seed):
    scores = np.random.default_rng(seed).integers([1, 0], [5, 4], (7, 2))
    exact = {"zero_method": "zsplit", "method": stats.PermutationMethod()}
    expected = stats.wilcoxon(*scores.T, **exact).pvalue
    assert ranked(scores).pairs[0]["p_value"] == pytest.approx(expected)


def test_holms_correction():
    """He rejects the hypotheses with 0.016 and 0.019, and keeps the one with 0.607."""
    tests = with_holm([{"p_value": p} for p in (0.607, 0.016, 0.019)])
    assert [test["p_holm"] for test in tests] == pytest.approx([0.607, 0.048, 0.048])
    assert [test["p_holm"] for test in with_holm([{"p_value": 0.7}] * 2)] == [1, 1]


def test_ratios_are_given_only_of_positive_scores():
    first, second, _ = ranked([[2, 1, 0], [8, 1, 1]]).pairs
    assert [first[n] for n in ("ratio", "least_ratio", "greatest_ratio")] == pytest.approx(
        [4, 2, 8]
    )
    assert "ratio" not in second


@pytest.mark.parametrize("seed", range(5))
def test_bars_join_exactly_the_methods_that_do_not_differ(seed):
    rng = np.random.default_rng(seed)
    found = ranked(rng.normal(np.arange(6) / 2, rng.random(6) * 2, (16, 6)))
    joined = {frozenset(two) for group in found.groups() for two in combinations(group, 2)}
    assert joined == {frozenset((p["method"], p["other"])) for p in found.pairs if not p["ahead"]}
    assert 0 < len(joined) < 15


def test_equal_methods_are_seldom_told_apart():
    rng = np.random.default_rng(0)
    trials = [ranked(rng.normal(size=(12, 4))) for _ in range(200)]
    assert sum(any(pair["ahead"] for pair in found.pairs) for found in trials) <= 10


def test_a_studys_verdict_claims_what_the_tests_show():
    steps = np.arange(1, 11)[:, None]
    assert "a is ahead" in (sure := verdict(steps * [3, 2, 1]))
    assert "over every other method is significant" in sure
    assert "may be chance (Wilcoxon" in verdict(steps[:5] * [3, 2, 1])
    assert "may be chance (Friedman" in verdict([[3, 2, 1], [3, 1, 2]])
    assert "significant except over b" in verdict(steps * ([[3, 2, 1]] * 6 + [[2, 3, 1]] * 4))
    assert "a, b and c share the best mean rank" in verdict(np.ones((4, 3)))
    assert "terms of b come from a file" in verdict(steps * [3, 2, 1], from_files={"b"})
    assert "fitted" not in verdict(steps * [3, 2, 1], fitted={"unranked"})
    assert "terms of a and c are fitted towards" in verdict(steps * [3, 2, 1], fitted={"c", "a"})


def test_a_data_sets_verdict_claims_what_the_tests_show():
    def said(scores, *p_values):
        plain = {"relearned": True, "fitted_to_explained": False}
        rows = [{"method": m, "explained": scores[m], **plain} for m in scores]
        tests = [
            {"method": a, "other": b, "measure": "explained", "p_holm": p}
            | {"difference": scores[a] - scores[b]}
            for (a, b), p in zip(combinations(scores, 2), p_values, strict=False)
        ]
        return dataset_verdict(rows, tests)

    scores = {"a": 0.3, "b": 0.4, "c": 0.1}
    assert said(scores).startswith("b is ahead: its findings explain 40% of the held-out data")
    assert "needs 5 or more splits" in said(scores)
    assert "may be chance" in said(scores, 0.2, 0.001, 0.06)
    assert "significant except over a" in said(scores, 0.2, 0.001, 0.01)
    assert "every other method" in said(scores, 0.05, 0.9, 0.01)
    assert "are level" in said({"a": 0.3, "b": 0.3})
    assert said({"a": 0.0, "b": -0.1}).startswith("No method's findings")
    assert "the only method" in said({"a": 0.3})
