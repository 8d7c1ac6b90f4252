"""Whether a sentence only says again what an earlier finding about its column has said.

After "long flippers go with heavy birds", a reader learns nothing from "short flippers go with
light birds", nor from the same with another cut. Both would add to the regression.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fuzzylib.findings.design import Antecedent, Design

_MOST_OF_A_PAIR = 2
"""No more findings link the same two columns, unless the user asked for each category."""


class Said(NamedTuple):
    antecedent: Antecedent
    consequent: int


def restates(design: Design, new: Said, earlier: Sequence[Said], *, is_asked: bool) -> bool:
    """It does unless one of its conditions has something new to say of the consequent's item."""
    for condition in new.antecedent:
        links = [
            (old, said.consequent)
            for said in earlier
            for old in said.antecedent
            if design.items[old] == design.items[condition]
        ]
        has_room = is_asked or len(links) < _MOST_OF_A_PAIR
        if has_room and all(_differ(design, (condition, new.consequent), link) for link in links):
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
