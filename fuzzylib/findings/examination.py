"""Whether a candidate is a finding: it has a sound sentence, and no part of it could be chance."""

from typing import NamedTuple

import numpy as np

from fuzzylib.findings.beam import Candidate
from fuzzylib.findings.counts import Tally
from fuzzylib.findings.design import Antecedent, Design, Goal
from fuzzylib.findings.error_budget import LOG_ERROR_RATE, ErrorBudget
from fuzzylib.findings.permutation import Shuffle, log_p_value
from fuzzylib.findings.regression import Regression
from fuzzylib.findings.soundness import sound_consequents

_LOG_OF_ONE = 0.0
_APPLIES = 0.5
"""A finding applies to the rows in which its degree is at least this."""


class Finding(NamedTuple):
    """`log_p` is the logarithm of the largest of its corrected p-values."""

    goal: Goal
    antecedent: Antecedent
    consequent: int
    merit: float
    gain: float
    log_p: float


class Examiner:
    def __init__(self, design: Design, budget: ErrorBudget) -> None:
        self._design, self._budget = design, budget
        self._tally = Tally(design.data, design.database.terms, design.size_classes)

    def examine(self, regression: Regression, candidate: Candidate) -> Finding | None:
        antecedent, columns = candidate.antecedent, regression.columns()
        degrees = self._design.database.joint(antecedent)
        # The claim is about one response: a number's rise or fall, or the category that gains most.
        effects = regression.effects(columns, degrees)
        if (
            len(effects) > 1 and effects.max() <= 0
        ):  # The budget has no share for a category's fall.
            return None
        outcome = np.sign(effects.max()) * columns[effects.argmax()]
        if not (consequents := sound_consequents(regression, antecedent, outcome, self._tally)):
            return None

        log_p, earlier_degrees = -np.inf, columns[regression.width :]
        for condition in antecedent:
            log_p = max(
                log_p, self._test_condition(antecedent, condition, outcome, earlier_degrees)
            )
            if log_p > LOG_ERROR_RATE:
                return None

        for consequent in consequents:
            of_amount = -np.inf
            if self._design.is_amount[consequent] and regression.goal.condition is None:
                of_amount = self._test_amount(consequent, degrees, len(antecedent))
            if of_amount <= LOG_ERROR_RATE:
                figures = candidate.merit, candidate.gain, max(log_p, of_amount)
                return Finding(regression.goal, antecedent, consequent, *figures)
        return None

    def _test_condition(
        self,
        antecedent: Antecedent,
        condition: int,
        outcome: np.ndarray,
        earlier_degrees: np.ndarray,
    ) -> float:
        """The corrected log p of "this condition tells nothing of the outcome where the others
        hold".

        The p is 1 if the condition does not add to the earlier findings. If it does, it may be sure
        either with those allowed for or on its own, and the budget has a share for each.
        """
        length, budget = len(antecedent), self._budget
        log_p = self._plain_log_p(antecedent, condition, outcome, earlier_degrees)
        if log_p > budget.log_p_to_add:
            return _LOG_OF_ONE
        log_p += budget.log_correction(length, len(earlier_degrees))
        if len(earlier_degrees) and log_p > LOG_ERROR_RATE:
            log_p = self._plain_log_p(antecedent, condition, outcome, earlier_degrees[:0])
            log_p += budget.log_correction(length, earlier=0)
        return log_p

    def _plain_log_p(
        self,
        antecedent: Antecedent,
        condition: int,
        outcome: np.ndarray,
        earlier_degrees: np.ndarray,
    ) -> float:
        """The condition's degrees are shuffled among rows that are alike: in basket size, and in
        whether an earlier finding applies. A range is shuffled only among rows that have a
        value."""
        design = self._design
        others = design.database.joint(other for other in antecedent if other != condition)
        weights = others
        is_about_absence = design.is_inverted[condition] and design.goods[design.items[condition]]
        if not design.is_presence[condition] and not is_about_absence:
            weights = others * design.presence(design.items[condition])
        controls = [*earlier_degrees, others] if len(antecedent) > 1 else [*earlier_degrees]
        is_covered = np.asarray((earlier_degrees >= _APPLIES).any(axis=0), np.int64)
        degrees, strata = design.database.column(condition), 2 * design.size_classes + is_covered
        log_p = log_p_value(degrees, outcome, Shuffle(weights, strata, controls))
        # Holding the size fixed can make a relation where there is none, as between two items that
        # fill a small basket together. So baskets must also pass when all sizes are shuffled as
        # one.
        if design.data.quantities and log_p <= self._budget.log_p_to_add:
            return max(log_p, log_p_value(degrees, outcome, Shuffle(weights, is_covered, controls)))
        return log_p

    def _test_amount(self, consequent: int, degrees: np.ndarray, length: int) -> float:
        """The corrected log p of "among the baskets that have the consequent's item, the antecedent
        tells nothing of how much"."""
        design, item = self._design, self._design.items[consequent]
        shuffle = Shuffle(design.presence(item).astype(float), design.size_classes, [])
        log_p = log_p_value(design.database.column(consequent), degrees, shuffle)
        return log_p + self._budget.log_correction_of_amount(item, length)
