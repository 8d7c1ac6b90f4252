"""Whether a true finding is worth a reader's time.

In a large file nearly everything is beyond chance. A finding is *slight* if it explains little of
its goal, or its counts are not striking. Slight findings only fill up a very short list, so a
weak link is told where there is little else, and never pads a list that has better.

Where a table has an outcome, such as Churn, findings about its other columns are *background*.
There are only a few of those, and each has one condition and is about something new.
"""

from fuzzylib.findings.claims import Claim
from fuzzylib.findings.counts import Contingency
from fuzzylib.findings.design import Design, Goal

_USUAL_COUNT, _MOST_WITH_SLIGHT, _MOST_BACKGROUND = 20, 5, 3
"""Whoever asks for a longer list than usual gets more of both in proportion."""
_LEAST_SHARE, _LEAST_SHARE_OF_OUTCOMES = 0.03, 0.005
"""A finding in a table should explain this share of its goal."""
_LEAST_RATIO = 1.2
"""The confidence should be so many times the share in the other rows."""
_ODDS_IN_BASKETS, _ODDS_OF_OUTCOMES, _ODDS_IN_TABLES = 1.5, 2.0, 2.5
"""The least odds ratio."""
_LEAST_MATCHES = 0.005
"""A finding in a table should be about this share of the rows."""


def most_with_slight(count: int) -> int:
    return min(count, _MOST_WITH_SLIGHT * max(count, _USUAL_COUNT) // _USUAL_COUNT)


def most_background(count: int) -> int:
    return _MOST_BACKGROUND * max(count, _USUAL_COUNT) // _USUAL_COUNT


def explains_little(design: Design, goal: Goal, gain: float) -> bool:
    if design.data.quantities or goal.is_asked:
        return False
    least = _LEAST_SHARE_OF_OUTCOMES if goal.is_outcome else _LEAST_SHARE
    return gain < least * design.total_squares(goal)


def is_striking(design: Design, goal: Goal, claim: Claim, table: Contingency) -> bool:
    if claim.avoids:  # It is sound only if it is striking.
        return True
    if design.data.quantities:
        least_odds = _ODDS_IN_BASKETS
    elif table.matches < _LEAST_MATCHES * table.rows:
        return False
    else:
        least_odds = _ODDS_OF_OUTCOMES if goal.is_outcome else _ODDS_IN_TABLES
    here, elsewhere = table.confidence, table.elsewhere
    has_odds = here * (1 - elsewhere) >= least_odds * elsewhere * (1 - here)
    return has_odds and here >= _LEAST_RATIO * elsewhere
