"""What the report and the workbook show of a list of rules, when they have no room for it all."""

from collections.abc import Sequence

import numpy as np

from fuzzylib.measures import Use, lower_is_better, measures_for
from fuzzylib.rules.own_measure import own_columns
from fuzzylib.rules.ruleset import Rules

_BEST, _ORDINARY, _REDUNDANT = range(3)
"""The order in which rules get a place in an excerpt."""


def measures_shown(rules: Rules) -> list[str]:
    usual = measures_for(Use.RULES)
    return [name for name in usual if name in rules.measures] + own_columns(rules)


def fair_share(counts: Sequence[int], room: int) -> int:
    """The most that each of some lists may have, for them all to fit. Short ones leave room."""
    for at, count in enumerate(sorted(counts)):
        if count > (share := room // (len(counts) - at)):
            return share
        room -= count
    return max(counts, default=0)


def excerpt(rules: Rules, count: int) -> Rules:
    """So many rules, in their order. Half the room goes to the best by each measure, so that
    sorting shows the true top, and the rest to the first that are not redundant."""
    if len(rules) <= count:
        return rules
    names = measures_shown(rules)
    priority = np.where(rules.measures["redundant"], _REDUNDANT, _ORDINARY)
    each = count // (2 * len(names))
    for name in names:
        badness = rules.measures[name] if lower_is_better(name) else -rules.measures[name]
        near = np.flatnonzero(badness <= np.partition(badness, each)[each])
        priority[near[np.argsort(badness[near], kind="stable")[:each]]] = _BEST
    return rules[np.sort(np.argsort(priority.astype(np.int8), kind="stable")[:count])]
