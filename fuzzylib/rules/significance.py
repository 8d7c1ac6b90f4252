"""Whether a rule could be chance, given fuzzy degrees and how many rules might have been found.

The statistic is the rule's count. If the two sides are independent, every way of pairing their
rows is equally likely. A random permutation is negatively associated, so Hoeffding's bound for a
sum of independent bounded terms with a known variance (1963, theorem 3) holds over the pairings.
It is a valid, cautious p-value for the permutation test, without drawing permutations. For crisp
degrees it is Chernoff's bound for a binomial.
"""

import math

import numpy as np

from fuzzylib.mining.recount import Chance
from fuzzylib.rules.ruleset import Rules


def p_values(rules: Rules, chance: Chance, large_terms: int) -> np.ndarray:
    """P-values corrected for every rule that `large_terms` terms could make.

    The correction is Bonferroni's in layers (Webb 2008): rules of two terms share half of the
    error rate, rules of three a quarter, and so on.
    """
    log_p = log_tail(rules.measures["count"], chance, 1 - rules.measures["consequent_support"])
    possible = [
        math.log(max(1, size * math.comb(large_terms, size)) * 2 ** (size - 1))
        for size in range(1, rules.antecedents.shape[1] + 2)
    ]
    return np.exp(np.minimum(log_p + np.array(possible)[rules.lengths - 1], 0))


def log_tail(count: np.ndarray, chance: Chance, headroom: np.ndarray) -> np.ndarray:
    """The logarithm of Hoeffding's bound on the probability of a count at least this high.

    `headroom` is the most by which one trial can exceed its mean.
    """
    excess, variance = (count - chance.mean) / chance.trials, chance.variance / chance.trials
    with np.errstate(divide="ignore", invalid="ignore"):
        # The worst case is a binomial with this chance of success, in which `rate` succeeded.
        usual = variance / (headroom**2 + variance)
        rate = np.minimum(usual + headroom * excess / (headroom**2 + variance), 1)
        misses = np.where(rate < 1, (1 - rate) * np.log((1 - rate) / (1 - usual)), 0)
        bound = -chance.trials * (rate * np.log(rate / usual) + misses)
    return np.where((excess > 0) & (variance > 0), bound, 0)
