"""Whether a true finding is worth a reader's time.

In a large file nearly everything is beyond chance. A finding is *slight* if it explains little of
its goal, or its counts are not striking. Slight findings fill a list only up to `FEW_FINDINGS`, so
a weak link is told where there is little else, and never pads a list that has better.
"""

from fuzzylib.findings.claims import Claim
from fuzzylib.findings.counts import Contingency
from fuzzylib.findings.design import Design, Goal

FEW_FINDINGS = 5
_LEAST_SHARE = 0.03
"""A finding in a table should explain this share of its goal, over the goal's weight."""
_LEAST_RATIO = 1.2
"""The confidence should be so many times the share in the other rows."""
_ODDS_IN_BASKETS, _ODDS_OF_OUTCOMES, _ODDS_IN_TABLES = 1.5, 2.0, 2.5
"""The least odds ratio."""
_LEAST_MATCHES = 0.005
"""A finding in a table should be about this share of the rows."""


def explains_little(design: Design, goal: Goal, gain: float) -> bool:
    if design.data.quantities or goal.is_asked:
        return False
    return goal.weight * gain < _LEAST_SHARE * design.total_squares(goal)


def is_striking(design: Design, goal: Goal, claim: Claim, table: Contingency) -> bool:
    if claim.avoids:  # It is sound only if it is striking.
        return True
    if design.data.quantities:
        odds = _ODDS_IN_BASKETS
    elif table.matches < _LEAST_MATCHES * table.rows:
        return False
    else:
        odds = _ODDS_OF_OUTCOMES if goal.weight > 1 else _ODDS_IN_TABLES
    here, elsewhere = table.confidence, table.elsewhere
    return here >= _LEAST_RATIO * elsewhere and here * (1 - elsewhere) >= odds * elsewhere * (
        1 - here
    )
