"""Whether a sentence only says again what the list has said.

After "long flippers go with heavy birds", a reader learns nothing from "short flippers go with
light birds", nor from the same with another cut. Both would add to the regression.
"""

from collections.abc import Sequence

import numpy as np

from fuzzylib.findings.claims import Claim, Finding
from fuzzylib.findings.design import Design, Goal
from fuzzylib.profiling.correlation import pearson

_MOST_OF_A_PAIR, _MOST_OF_NOMINAL_PAIR = 2, 1
"""No more findings link the same two columns, unless the user asked for each category."""
_MOST_AVOIDED = 2
"""Goods that are bought on their own avoid everything, and so many examples will do."""
_ALIKE, _NEARLY_THE_SAME = 0.5, 0.8
"""Two measurements are so if their ranks correlate so closely."""


def restates(
    design: Design, goal: Goal, claim: Claim, consequent: int, earlier: Sequence[Finding]
) -> bool:
    """It does unless one of its conditions has something new to say of the goal, beside the
    `earlier` findings about that."""
    if claim.avoids and any(finding.avoids for finding in earlier):  # One example will do.
        return True
    items = design.items[list(claim.antecedent)].tolist()
    is_wanted = goal.is_outcome or goal.is_asked
    if is_wanted and not any(set(items) <= set(_items(design, finding)) for finding in earlier):
        return False  # Sex and class each tell who survived, and together they tell more.
    used = {item for finding in earlier for item in _items(design, finding)[:-1]}
    for condition, item in zip(claim.antecedent, items, strict=True):
        if any(_likeness(design, item, other) > _NEARLY_THE_SAME for other in used - {item}):
            continue
        links = [
            (old, finding.consequent)
            for finding in earlier
            for old in finding.antecedent
            if design.items[old] == item
        ]
        is_nominal_pair = {item, goal.item} <= design.data.categories.keys() and not goal.is_outcome
        most = _MOST_OF_NOMINAL_PAIR if is_nominal_pair else _MOST_OF_A_PAIR
        has_room = goal.is_asked or len(links) < most
        if has_room and all(_differ(design, (condition, consequent), link) for link in links):
            return False
    return True


def _differ(design: Design, link: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether two links, each from a condition of one item to a consequent of another, are two
    things to know."""
    conditions, consequents = zip(link, other, strict=True)
    if design.is_apart[conditions[0]] != design.is_apart[conditions[1]]:
        return True  # One is about the column's gaps, and the other about its values.
    sides, outcome_sides = ([*map(design.side, pair)] for pair in (conditions, consequents))
    has_kinds, outcome_has_kinds = (design.has_kinds(design.items[at]) for at in link)
    if outcome_has_kinds:  # Another category, unless it is the other half of the same split.
        is_binary = design.items[link[0]] in design.data.categories and not has_kinds
        return consequents[0] != consequents[1] and not is_binary
    if has_kinds:  # One category raises it, and another lowers it.
        return conditions[0] != conditions[1] and outcome_sides[0] * outcome_sides[1] < 0
    # Both columns are in order, so only a link that turns, as a U does, is news.
    return sides[0] * sides[1] * outcome_sides[0] * outcome_sides[1] < 0


def is_one_avoidance_too_many(new: Finding, found: Sequence[Finding]) -> bool:
    same = [old for old in found if old.avoids and old.antecedent == new.antecedent]
    return new.avoids and len(same) >= _MOST_AVOIDED


def echoes(design: Design, new: Finding, old: Finding) -> bool:
    """Whether it starts from the same columns as the old finding, or has only like columns.

    After "wide hips go with weight" it is no news that a wide chest goes with thick thighs.
    """
    new_items, old_items = _items(design, new), _items(design, old)
    return new_items[:-1] == old_items[:-1] or all(
        any(_likeness(design, item, other) > _ALIKE for other in old_items) for item in new_items
    )


def _items(design: Design, finding: Finding) -> list[int]:
    """The consequent's is last."""
    return design.items[[*finding.antecedent, finding.consequent]].tolist()


def _likeness(design: Design, item: int, other: int) -> float:
    """The size of Spearman's correlation. Goods and nominal items are like themselves alone."""
    if item == other or design.data.quantities or {item, other} & design.data.categories.keys():
        return float(item == other)
    ranks = np.array([design.ranks(item), design.ranks(other)])
    ranks = ranks[:, ranks.all(axis=0)]
    return abs(pearson(*(ranks - ranks.sum(axis=1, keepdims=True) / max(ranks.shape[1], 1))))
