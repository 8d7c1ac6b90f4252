"""Whether a pattern is beyond chance.

Evidence is -log p, where p is about the share of all shufflings of a column's rows that would fit
the pattern as well. It is mostly found by counting those shufflings.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

_FALSE_FACTS = 1e-4
"""The chance of a false fact of one kind. It is small because such a fact hides real findings."""


def is_beyond_chance(evidence: float, tried: float) -> bool:
    """With Bonferroni's correction for the number of patterns that were `tried`."""
    return evidence > math.log(max(tried, 1)) - math.log(_FALSE_FACTS)


def log_arrangements(counts: ArrayLike) -> float:
    """Of the different orders of a column whose values occur so often: n! / (n₁! n₂! ...)."""
    counts = np.asarray(counts)
    return float(gammaln(counts.sum() + 1) - gammaln(counts + 1).sum())


def log_choices(among: int, chosen: int) -> float:
    """Of the binomial coefficient."""
    return math.lgamma(among + 1) - math.lgamma(chosen + 1) - math.lgamma(among - chosen + 1)
