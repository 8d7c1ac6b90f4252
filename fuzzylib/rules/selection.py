"""From many rules to those that matter: filters, significance, order and `top_k`."""

import numpy as np

from fuzzylib.mining.itemsets import Itemsets, reaches, term_supports
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.significance import p_values

_DIGITS = 10
"""Measures that agree to so many places are tied, however they were computed."""


def select(rules: Rules, itemsets: Itemsets, threads: int) -> Rules:
    settings, wanted = itemsets.settings, itemsets.settings.rules

    def tested(rules: Rules) -> Rules:
        supports = term_supports(itemsets.database, itemsets.importance)
        large = int(reaches(supports, settings).sum())
        found = p_values(rules, itemsets.database, large, settings.product, threads)
        return rules.with_measures(p_value=found)

    if wanted.min_lift is not None:
        rules = rules[rules.measures["lift"] >= wanted.min_lift * (1 - 10.0**-_DIGITS)]
    # The test reads the data again, so it waits for `top_k` unless it decides who gets there.
    decisive = wanted.max_p is not None or wanted.rank_by == "p_value"
    if decisive:
        rules = tested(rules)
        rules = rules[rules.measures["p_value"] <= (wanted.max_p or 1)]
    rules = ranked(rules, wanted.rank_by, wanted.top_k)
    return tested(rules) if wanted.significance and not decisive else rules


def ranked(rules: Rules, by: str, top_k: int | None = None) -> Rules:
    """Best first. Ties go by confidence, support, fewer terms, then the order of the terms."""

    def badness(rules: Rules, name: str) -> np.ndarray:
        values = rules.measures[name]
        return values if name == "p_value" else -np.round(values, _DIGITS)

    if top_k is not None and top_k < len(rules):
        first = badness(rules, by)
        rules = rules[first <= np.partition(first, top_k - 1)[top_k - 1]]
    names = dict.fromkeys([by, "confidence", "support"])
    keys = [*(badness(rules, name) for name in names), rules.lengths]
    keys += [*rules.antecedents.T, rules.consequents]
    return rules[_lexical_order(keys)[:top_k]]


def _lexical_order(keys: list[np.ndarray]) -> np.ndarray:
    """As `np.lexsort` with the first key leading, but later keys sort only what is still tied."""
    order = np.argsort(keys[0])
    same = keys[0][order[1:]] == keys[0][order[:-1]]
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    order[tied] = order[tied][np.lexsort([key[order[tied]] for key in reversed(keys)])]
    return order
