"""The consequents that make a *sound* sentence of an antecedent: one whose own printed counts show
what it claims, and show it better than any vaguer sentence does."""

import math

import numpy as np

from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.findings.counts import Contingency, Tally
from fuzzylib.findings.design import Antecedent
from fuzzylib.findings.regression import Regression

_LEAST_LIFT = 1.1
_ABOVE_CHANCE, _ABOVE_VAGUER = 0.05, 0.03
"""The confidence must be so much higher than chance, and than that of any vaguer sentence."""
_LEAST_LOG_RATIO = math.log(20)
"""The counts must be twenty times as likely under the rule as by chance."""
_NEARLY_ALL = 0.9
"""An earlier finding that takes in this share of the matches counts as a vaguer sentence."""
_SAME_SIDE = 0.4
"""A consequent must go with the outcome by this share of what the closest one does."""


def sound_consequents(
    regression: Regression, antecedent: Antecedent, outcome: np.ndarray, tally: Tally
) -> list[int]:
    """The least likely by chance first. `outcome` is the response, signed so that the antecedent
    raises it."""
    design = regression.design
    consequents, matching = _possible(regression, outcome, tally), tally.mask(antecedent)
    tables = tally.tables(matching, consequents)
    if not any(_is_sound(table, []) for table in tables):
        return []
    masks = _vaguer(regression, antecedent, matching, tally)
    vaguer = zip(*(tally.tables(mask, consequents) for mask in masks), strict=True)
    # On a tie, "is bought" is simpler than an amount.
    ranked = [
        (-round(table.log_likelihood_ratio, 6), not design.is_presence[consequent], consequent)
        for consequent, table, others in zip(consequents, tables, vaguer, strict=True)
        if _is_sound(table, list(others))
    ]
    return [consequent for *_, consequent in sorted(ranked)]


def _possible(regression: Regression, outcome: np.ndarray, tally: Tally) -> list[int]:
    """The goal's conditions. Of a table's, only those on the side to which the outcome moves."""
    design, goal = regression.design, regression.goal
    if goal.condition is not None:
        return [goal.condition]
    of_goal = (design.items == goal.item) & design.is_telling & ~design.is_inverted
    consequents = np.flatnonzero(of_goal).tolist()
    if design.goods[goal.item]:
        return consequents
    centred = outcome - outcome.mean()
    closeness = [_correlation(centred, tally.rows(consequent)) for consequent in consequents]
    least = _SAME_SIDE * max(closeness, default=0)
    return [c for c, close in zip(consequents, closeness, strict=True) if close > least]


def _correlation(centred: np.ndarray, rows: np.ndarray) -> float:
    """Of a centred outcome with being one of the rows, up to a factor that is the same for all."""
    return centred.take(rows).sum() / math.sqrt(len(rows) * (len(centred) - len(rows)) or 1)


def _vaguer(
    regression: Regression, antecedent: Antecedent, matching: np.ndarray, tally: Tally
) -> list[np.ndarray]:
    """The matches of each sentence that leaves out a condition or only its amount, and of each
    earlier finding that covers this one."""
    design, earlier = regression.design, map(tally.mask, regression.earlier)
    masks = [mask for mask in earlier if mask[matching].mean() >= _NEARLY_ALL]
    for condition in antecedent:
        masks.append(tally.mask(other for other in antecedent if other != condition))
        if design.is_amount[condition] and not design.is_inverted[condition]:
            masks.append(masks[-1] & design.presence(design.items[condition]))
    return masks


def _is_sound(table: Contingency, vaguer: list[Contingency]) -> bool:
    confidence, chance = table.confidence, table.chance
    return (
        table.hits >= FEWEST_ROWS
        and confidence >= max(_LEAST_LIFT * chance, _visibly_above(chance, _ABOVE_CHANCE))
        and table.log_likelihood_ratio >= _LEAST_LOG_RATIO
        and all(confidence > _visibly_above(other.confidence, _ABOVE_VAGUER) for other in vaguer)
    )


def _visibly_above(share: float, step: float) -> float:
    """Near 0 or 1, a third of the way to that end is as visible as a whole step elsewhere."""
    return share + min(step, share / 3, (1 - share) / 3)
