"""The consequents that make a *sound* sentence of a claim: one whose own printed counts plainly
show it, and show it better than any vaguer sentence does."""

import math

import numpy as np

from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.findings.claims import Claim
from fuzzylib.findings.counts import Contingency
from fuzzylib.findings.design import Design
from fuzzylib.findings.interest import is_striking
from fuzzylib.findings.regression import AVOIDED, Regression

_LEAST_RATIO = 1.1
"""The confidence must be so many times the share in the other rows."""
_STEP = 0.05
"""It must also be so much higher than that share, and than the confidence of a vaguer sentence."""
_LEAST_LOG_RATIO = math.log(20)
"""The counts must be twenty times as likely under the rule as by chance."""
_NEARLY_ALL = 0.9
"""An earlier finding that takes in this share of the matches counts as a vaguer sentence. What
holds in more of the rows is better said of the few others."""
_MANY_SUBJECTS = 20
"""Among so many, the hits must be of several subjects, and not mostly of one."""


def sound_consequents(regression: Regression, claim: Claim) -> dict[int, Contingency]:
    """With their counts. Striking ones come first, and then the least likely by chance."""
    design, tally = regression.design, regression.design.tally

    if claim.avoids:
        return _sound_avoidance(design, claim)

    def tables(matching: np.ndarray) -> list[Contingency]:
        return tally.tables(matching, claim.consequents, claim.counted, claim.size_classes)

    own = tables(claim.matching)
    if not any(are_plain := list(map(_is_plain, own))):
        return {}
    vaguer = map(tables, _vaguer(regression, claim))
    sound = {
        consequent: table
        for consequent, is_plain, table, *others in zip(
            claim.consequents, are_plain, own, *vaguer, strict=True
        )
        if is_plain
        and table.log_likelihood_ratio >= _LEAST_LOG_RATIO
        and all(table.confidence > _visibly_above(other.confidence) for other in others)
        and _rests_on_many(design, claim, consequent)
    }

    def rank(consequent: int) -> tuple[bool, float, bool]:
        """On a tie, "is bought" is simpler than an amount."""
        table = sound[consequent]
        is_dull = not is_striking(design, regression.goal, claim, table)
        return is_dull, -round(table.log_likelihood_ratio, 6), not design.is_presence[consequent]

    return {consequent: sound[consequent] for consequent in sorted(sound, key=rank)}


def _sound_avoidance(design: Design, claim: Claim) -> dict[int, Contingency]:
    """The item must be far rarer than in baskets with as many other items, and than in all the
    other baskets, with which the sentence compares it."""
    for classes in (claim.size_classes, design.tally.one_class):
        (table,) = design.tally.tables(
            claim.matching, claim.consequents[:1], claim.counted, classes
        )
        if not table.confidence < AVOIDED * table.elsewhere:
            return {}
    return (
        {claim.consequents[0]: table} if _rests_on_many(design, claim, claim.consequents[0]) else {}
    )


def _vaguer(regression: Regression, claim: Claim) -> list[np.ndarray]:
    """The matches of each sentence that leaves out a condition or only its amount, and of each
    earlier finding that covers this one."""
    design, tally = regression.design, regression.design.tally
    earlier = map(tally.mask, regression.earlier)
    masks = [mask for mask in earlier if mask[claim.matching].mean() >= _NEARLY_ALL]
    for condition in claim.antecedent:
        without = tally.mask(other for other in claim.antecedent if other != condition)
        if len(claim.antecedent) > 1:
            masks.append(without)
        if design.is_amount[condition] and not design.is_inverted[condition]:
            masks.append(without & design.data.has_value(design.items[condition]))
    return masks


def _is_plain(table: Contingency) -> bool:
    least = max(_LEAST_RATIO * table.elsewhere, _visibly_above(table.elsewhere))
    has_others = table.matches <= _NEARLY_ALL * table.rows
    return table.hits >= FEWEST_ROWS and has_others and table.confidence >= least


def _visibly_above(share: float) -> float:
    """Near 0 or 1, a third of the way to that end is as visible as a whole step elsewhere."""
    return share + min(_STEP, share / 3, (1 - share) / 3)


def _rests_on_many(design: Design, claim: Claim, consequent: int) -> bool:
    if design.data.dependence.subjects is None:
        return True
    subjects = design.data.dependence.subjects.codes
    is_named = subjects >= 0
    if np.count_nonzero(np.bincount(subjects[is_named])) < _MANY_SUBJECTS:
        return True
    hits = claim.matching & (design.tally.mask([consequent]) != claim.avoids)
    of_each, unnamed = np.bincount(subjects[hits & is_named]), (hits & ~is_named).sum()
    # Rows without a subject might all be of one, unless most rows lack theirs.
    several = np.count_nonzero(of_each) + (unnamed if is_named.mean() < 1 / 2 else 0)
    return bool(several >= FEWEST_ROWS and 2 * of_each.max(initial=0) <= hits.sum())
