"""Rules from itemsets: one rule for each term of an itemset, with that term as its consequent.

    confidence(X -> y) = min(support(X and y) / support(X), 1)

The ratio can pass 1 only under weights. This is step 6 of the book's fuzzy Apriori, and step 9 of
the hedge paper; docs/methods.md names both sources.
"""

import math
from collections.abc import Iterator

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.rows import any_member, padded, renamed_in_order
from fuzzylib.errors import LimitError
from fuzzylib.mining.itemsets import SLACK, Itemsets
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.selection import select

_NOISE_IN_STEPS = 1e-6
"""Keeps a support that is a whole number of steps from being rounded down by one."""


def find_rules(itemsets: Itemsets, threads: int = 1) -> Rules:
    """The rules that meet the settings of `itemsets`, best first."""
    return select(generate(itemsets), itemsets, threads)


def number_of_rules(itemsets: Itemsets) -> int:
    """How many rules `generate` would give."""
    return sum(int(kept.sum()) for _, kept, _ in _judge(itemsets))


def generate(itemsets: Itemsets) -> Rules:
    """Every rule that the settings allow and that reaches both thresholds, in no particular order.

    The rules have only the measures that the lattice gives, and `select` adds the rest. Among them,
    `before` is the count of the antecedent and `both` is that of the whole rule.
    """
    settings, levels = itemsets.settings, itemsets.lattice.levels
    terms = itemsets.lattice.terms
    antecedents, consequents, found = [], [np.empty(0, np.int64)], 0
    columns: list[list[np.ndarray]] = [
        [np.empty(0, kind) for kind in (float, float, bool, int, int)]
    ]
    for level, (confidence, kept, redundant) in zip(levels[1:], _judge(itemsets), strict=True):
        found += int(kept.sum())
        if found > settings.max_rules:
            raise _too_many(itemsets)
        places, below = np.flatnonzero(kept), levels[level.size - 2]
        itemset, antecedent = places // level.size, level.subsets.take(places)
        antecedents.append(renamed_in_order(below.members, terms).take(antecedent, axis=0))
        consequents.append(terms.take(level.members.take(places)))
        support = itemsets.supports[level.size - 1].take(itemset)
        counts = [below.counts.take(antecedent), level.counts.take(itemset)]
        columns.append([support, confidence.take(places), redundant.take(places), *counts])

    support, confidence, redundant, before, both = map(np.concatenate, zip(*columns, strict=True))
    measures = {
        # A value within rounding of its threshold is on it, and is reported so.
        "support": np.maximum(support, settings.support),
        "confidence": np.maximum(confidence, settings.confidence),
        "redundant": redundant,
        "before": before,
        "both": both,
    }
    return Rules(
        itemsets.database.terms, padded(antecedents), np.concatenate(consequents), measures
    )


def _too_many(itemsets: Itemsets) -> LimitError:
    """The error for too many rules. It names a support, to two digits, that leaves few enough."""
    settings, supports = itemsets.settings, np.concatenate(itemsets.supports[1:])
    rules = np.concatenate([kept.sum(axis=1) for _, kept, _ in _judge(itemsets)])
    order = np.argsort(-supports)
    too_low = supports[order[np.searchsorted(rules[order].cumsum(), settings.max_rules, "right")]]
    step = 10 ** (math.floor(math.log10(too_low)) - 1)
    enough = (math.floor(too_low / step + _NOISE_IN_STEPS) + 1) * step
    working = f"max_rules {rules.sum()}"
    if enough <= 1:
        working = f"min_support {enough:.2g} or {working}"
    return LimitError(
        f"there would be {rules.sum():,} rules, and the limit is {settings.max_rules:,}. "
        f"With these terms, {working} will work."
    )


def _judge(itemsets: Itemsets) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each level from pairs up: each rule's confidence, and whether it is kept and redundant.

    The three arrays have a row for each itemset, and a column for each member as the consequent.

    A rule is redundant if a kept rule with the same consequent and only part of its antecedent is
    at least as confident. `best` carries the highest such confidence up the lattice.
    """
    database, settings, levels = itemsets.database, itemsets.settings, itemsets.lattice.levels
    terms = itemsets.lattice.terms
    tautologies, sizes = database.tautologies[terms], np.diff(database.starts)[terms]
    best, below = np.full((len(terms), 1), -1.0), None
    for level, supports, frequent in zip(levels, itemsets.supports, itemsets.frequent, strict=True):
        units = 2 * level.size if settings.product else 1
        rounding = _rounding(level.members, level.counts, database.partial[terms], sizes, units)
        if below is not None:
            allowed = itemsets.allowed_consequents(level) & frequent[:, None]
            if tautologies.any():
                allowed[any_member(level.members, tautologies)] = False
            confidence, kept, redundant, best = _judge_level(
                level.subsets, (supports, rounding), below, best, allowed, settings.confidence
            )
            wanted = kept & ~redundant if settings.rules.drop_redundant else kept
            yield confidence, wanted, redundant
        below = supports, rounding


@kernel
def _judge_level(
    subsets: np.ndarray,
    level: tuple[np.ndarray, np.ndarray],
    below: tuple[np.ndarray, np.ndarray],
    best_below: np.ndarray,
    allowed: np.ndarray,
    min_confidence: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`level` and `below` are the supports and the `_rounding` of this level and the one below."""
    (supports, rounding), (supports_below, rounding_below) = level, below
    confidences, best = np.empty(subsets.shape), np.empty(subsets.shape)
    kept, redundant = np.empty(subsets.shape, np.bool_), np.empty(subsets.shape, np.bool_)
    for itemset in range(len(subsets)):
        for member in range(subsets.shape[1]):
            antecedent, simpler = subsets[itemset, member], -1.0
            confidence = min(supports[itemset] / supports_below[antecedent], 1.0)
            # The rule is kept if its confidence could reach the threshold without rounding.
            at_most = confidence * (rounding_below[antecedent] / SLACK)
            is_kept = allowed[itemset, member] and at_most >= min_confidence
            for dropped in range(subsets.shape[1]):
                if dropped != member:
                    # Dropping an earlier member moves the consequent one place to the left.
                    place = member - 1 if dropped < member else member
                    simpler = max(simpler, best_below[subsets[itemset, dropped], place])
            confidences[itemset, member], kept[itemset, member] = confidence, is_kept
            redundant[itemset, member] = simpler >= confidence / rounding[itemset]
            best[itemset, member] = max(simpler, at_most) if is_kept else simpler
    return confidences, kept, redundant, best


@kernel
def _rounding(
    members: np.ndarray, counts: np.ndarray, partial: np.ndarray, sizes: np.ndarray, units: int
) -> np.ndarray:
    """The largest factor by which each count can be too high, since degrees are rounded up.

    Only a row in which some member's degree is below 1 can be too high. It is so by at most `units`
    out of ONE: by one under the minimum, and by two for each member under the product.
    """
    factors = np.empty(len(counts))
    for itemset, count in enumerate(counts):
        in_part, rows = 0, sizes[members[itemset, 0]]
        for place in range(members.shape[1]):
            member = members[itemset, place]
            in_part, rows = in_part + partial[member], min(rows, sizes[member])
        factors[itemset] = count / max(count - min(in_part, rows) * units, count / 2)
    return factors
