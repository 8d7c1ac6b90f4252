"""Step 6 of fuzzy Apriori, step 9 of the hedge paper: one rule for each term of an itemset."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fuzzylib.errors import LimitError
from fuzzylib.mining.itemsets import SLACK, Itemsets
from fuzzylib.mining.lattice import Level
from fuzzylib.rules.measures import measure
from fuzzylib.rules.ruleset import Rules, padded
from fuzzylib.rules.selection import select


def find_rules(itemsets: Itemsets, threads: int = 1) -> Rules:
    """The rules that meet the settings of `itemsets`, best first."""
    return select(generate(itemsets), itemsets, threads)


def generate(itemsets: Itemsets) -> Rules:
    """Every rule on target that reaches both thresholds, in no particular order."""
    database, settings, levels = itemsets.database, itemsets.settings, itemsets.lattice.levels
    antecedents, consequents, found = [], [np.empty(0, np.int64)], 0
    columns: list[list[np.ndarray]] = [[np.empty(0)] * 5]
    for level, (confidence, kept, redundant) in zip(levels[1:], _judge(itemsets), strict=True):
        if settings.rules.drop_redundant:
            kept &= ~redundant
        found += int(kept.sum())
        if found > settings.max_rules:
            raise LimitError(
                f"there would be more than {settings.max_rules:,} rules. Raise min_support or "
                "min_confidence, set max_length or rules.drop_redundant, or raise max_rules."
            )
        itemset, member = np.nonzero(kept)
        below, antecedent = levels[level.size - 2], level.subsets[itemset, member]
        antecedents.append(itemsets.lattice.terms[below.members[antecedent]])
        consequents.append(itemsets.lattice.terms[level.members[itemset, member]])
        support = itemsets.supports[level.size - 1][itemset]
        counts = [below.counts[antecedent], level.counts[itemset]]
        columns.append([support, confidence[kept], redundant[kept], *counts])

    consequent = np.concatenate(consequents)
    support, confidence, redundant, before, both = map(np.concatenate, zip(*columns, strict=True))
    measures = {
        # A value within rounding of its threshold is on it, and is reported so.
        "support": np.maximum(support, settings.support),
        "confidence": np.maximum(confidence, settings.confidence),
        **measure(database, before, consequent, both),
        "redundant": redundant.astype(bool),
    }
    return Rules(database.terms, padded(antecedents), consequent, measures)


def _judge(itemsets: Itemsets) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each level from pairs up, three arrays of itemsets by consequents: each rule's
    confidence, whether it is kept, and whether it is redundant.

    A rule is redundant if a kept rule with the same consequent and only part of its antecedent
    is at least as confident. `best` carries the highest such confidence up the lattice.
    """
    levels = itemsets.lattice.levels
    best = np.full((len(levels[0]), 1), -1.0)
    for below, level in pairwise(levels):
        support, antecedent = itemsets.supports[below.size], itemsets.supports[below.size - 1]
        confidence = np.minimum(support[:, None] / antecedent[level.subsets], 1)
        at_most = confidence * (_rounding(itemsets, below) / SLACK)[level.subsets]
        kept = at_most >= itemsets.settings.confidence
        kept &= itemsets.frequent[below.size][:, None] & itemsets.allowed_consequents(level)

        simpler = np.full(confidence.shape, -1.0)
        for dropped in range(level.size):
            others = np.arange(level.size) != dropped
            simpler[:, others] = np.maximum(simpler[:, others], best[level.subsets[:, dropped]])
        best = np.maximum(simpler, np.where(kept, at_most, -1))
        yield confidence, kept, simpler >= confidence / _rounding(itemsets, level)[:, None]


def _rounding(itemsets: Itemsets, level: Level) -> np.ndarray:
    """The most by which each count can be too high, as a factor, from degrees being rounded up.

    Only rows in which a member holds in part can be off: by one unit under the minimum, and by
    two for each member under the product.
    """
    database, members = itemsets.database, itemsets.lattice.terms[level.members]
    rows = np.minimum(database.partial[members].sum(1), np.diff(database.starts)[members].min(1))
    units = rows * (2 * level.size if itemsets.settings.product else 1)
    return level.counts / np.maximum(level.counts - units, level.counts / 2)
