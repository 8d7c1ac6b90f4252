"""Step 6 of fuzzy Apriori, step 9 of the hedge paper: one rule for each term of an itemset."""

import math
from collections.abc import Iterator

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.rows import any_member, padded, renamed_in_order
from fuzzylib.errors import LimitError
from fuzzylib.mining.itemsets import SLACK, Itemsets
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.selection import select


def find_rules(itemsets: Itemsets, threads: int = 1) -> Rules:
    """The rules that meet the settings of `itemsets`, best first."""
    return select(generate(itemsets), itemsets, threads)


def number_of_rules(itemsets: Itemsets) -> int:
    """How many rules `generate` would give."""
    return sum(int(kept.sum()) for _, kept, _ in _judge(itemsets))


def generate(itemsets: Itemsets) -> Rules:
    """Every rule on target that reaches both thresholds, in no particular order.

    For now their measures are those that the lattice gives, with the counts of the antecedent,
    `before`, and of the whole rule, `both`.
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
    """A refusal, with the lowest support of two digits that leaves few enough rules."""
    settings, supports = itemsets.settings, np.concatenate(itemsets.supports[1:])
    rules = np.concatenate([kept.sum(axis=1) for _, kept, _ in _judge(itemsets)])
    order = np.argsort(-supports)
    too_low = supports[order[np.searchsorted(rules[order].cumsum(), settings.max_rules, "right")]]
    step = 10 ** (math.floor(math.log10(too_low)) - 1)
    enough = (math.floor(too_low / step + 1e-6) + 1) * step
    working = [f"min_support {enough:.2g}"] * (enough <= 1) + [f"max_rules {rules.sum()}"]
    return LimitError(
        f"there would be {rules.sum():,} rules, and the limit is {settings.max_rules:,}. "
        f"With these terms, {' or '.join(working)} will work."
    )


def _judge(itemsets: Itemsets) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each level from pairs up, three arrays of itemsets by consequents: each rule's
    confidence, whether it is kept, and whether it is redundant.

    A rule is redundant if a kept rule with the same consequent and only part of its antecedent
    is at least as confident. `best` carries the highest such confidence up the lattice.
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
    own: tuple[np.ndarray, np.ndarray],
    below: tuple[np.ndarray, np.ndarray],
    best_below: np.ndarray,
    allowed: np.ndarray,
    min_confidence: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """`own` and `below` are the supports and the `_rounding` of this level and the one below."""
    (supports, rounding), (supports_below, rounding_below) = own, below
    confidences, best = np.empty(subsets.shape), np.empty(subsets.shape)
    kept, redundant = np.empty(subsets.shape, np.bool_), np.empty(subsets.shape, np.bool_)
    for itemset in range(len(subsets)):
        for member in range(subsets.shape[1]):
            antecedent, simpler = subsets[itemset, member], -1.0
            confidence = min(supports[itemset] / supports_below[antecedent], 1.0)
            at_most = confidence * (rounding_below[antecedent] / SLACK)
            is_kept = allowed[itemset, member] and at_most >= min_confidence
            for dropped in range(subsets.shape[1]):
                if dropped != member:
                    place = member - (dropped < member)
                    simpler = max(simpler, best_below[subsets[itemset, dropped], place])
            confidences[itemset, member], kept[itemset, member] = confidence, is_kept
            redundant[itemset, member] = simpler >= confidence / rounding[itemset]
            best[itemset, member] = max(simpler, at_most) if is_kept else simpler
    return confidences, kept, redundant, best


@kernel
def _rounding(
    members: np.ndarray, counts: np.ndarray, partial: np.ndarray, sizes: np.ndarray, units: int
) -> np.ndarray:
    """The most by which each count can be too high, as a factor, from degrees being rounded up.

    Only rows in which a member holds in part can be off, and by so many `units`: one under the
    minimum, and two for each member under the product.
    """
    factors = np.empty(len(counts))
    for itemset, count in enumerate(counts):
        in_part, rows = 0, sizes[members[itemset, 0]]
        for place in range(members.shape[1]):
            member = members[itemset, place]
            in_part, rows = in_part + partial[member], min(rows, sizes[member])
        factors[itemset] = count / max(count - min(in_part, rows) * units, count / 2)
    return factors
