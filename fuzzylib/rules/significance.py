"""Whether a rule could be chance, given fuzzy degrees and how many rules might have been found.

The statistic is the rule's count. If the two sides are independent, every way of pairing their
rows is equally likely. A random permutation is negatively associated, so Hoeffding's bound for a
sum of independent bounded terms with a known variance (1963, theorem 3) holds over the pairings.
It is a valid, cautious p-value for the permutation test, without drawing permutations. For crisp
degrees it is Chernoff's bound for a binomial.

Where rows depend on each other, log p is divided by a bound on the rule's design effect; see
`core.design_effects`. An antecedent is taken to have the largest excess of its terms.
"""

import math
from functools import reduce

import numpy as np

from fuzzylib.core import design_effects
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.matrices import SparseMatrix
from fuzzylib.core.rows import used_among
from fuzzylib.mining.recount import Chance
from fuzzylib.rules.ruleset import Rules

_ENTRIES_AT_ONCE = 1 << 24


def p_values(
    rules: Rules, chance: Chance, large_terms: int, excesses: np.ndarray | None
) -> np.ndarray:
    """P-values corrected for every rule that `large_terms` terms could make.

    The correction is Bonferroni's in layers (Webb 2008): rules of two terms share half of the
    error rate, rules of three a quarter, and so on.
    """
    log_p = log_tail(rules.measures["count"], chance, 1 - rules.measures["consequent_support"])
    if excesses is not None:
        of_antecedents = reduce(np.maximum, map(excesses.take, rules.antecedents.T))
        log_p /= 1 + np.sqrt(of_antecedents * excesses.take(rules.consequents))
    possible = [
        math.log(max(1, size * math.comb(large_terms, size)) * 2 ** (size - 1))
        for size in range(1, rules.antecedents.shape[1] + 2)
    ]
    return np.exp(np.minimum(log_p + np.array(possible)[rules.lengths - 1], 0))


def term_excesses(rules: Rules, database: FuzzyDatabase) -> np.ndarray | None:
    """The excess of each term that the rules use, and a last 0 for their padding. It is None if the
    rows are independent."""
    if not database.dependence:
        return None
    terms, found = database.terms, np.zeros(len(database.terms) + 1)
    used = used_among(len(terms), rules.antecedents, rules.consequents)
    parts = np.cumsum(np.diff(database.starts)[used]) // _ENTRIES_AT_ONCE
    for some in (used[parts == part] for part in np.unique(parts)):
        degrees = SparseMatrix.of((database.holding([term]) for term in some), len(database))
        items = [terms.items[item] for item in terms.table["item"][some]]
        found[some] = design_effects.excesses(database.dependence, degrees, items)
    return found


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
