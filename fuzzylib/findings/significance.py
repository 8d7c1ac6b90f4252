"""The tests of a candidate: no part of it may be what chance would give.

Each is a `permutation` test, whose log p is divided by the design effect of rows that depend on
each other, and then corrected by the `error_budget`.
"""

import numpy as np

from fuzzylib.core.design_effects import DesignEffects
from fuzzylib.findings.claims import Claim
from fuzzylib.findings.design import Design
from fuzzylib.findings.error_budget import LOG_ERROR_RATE, ErrorBudget
from fuzzylib.findings.permutation import Shuffle, centre, shuffled

_LOG_OF_ONE = 0.0


class Tests:
    """Attributes
    ----------
    dependence_mattered : whether a test failed that independent rows would have passed.
    """

    def __init__(self, design: Design, budget: ErrorBudget) -> None:
        self._design, self._budget = design, budget
        self._effects = DesignEffects(design.data.dependence)
        self.dependence_mattered = False

    def of_conditions(self, claim: Claim, earlier_degrees: np.ndarray) -> float:
        """The largest corrected log p of "this condition tells nothing of the outcome where the
        others hold", or the first that fails.

        The p is 1 if the condition does not add to the earlier findings. If it does, it may be sure
        either with those allowed for or on its own, and the budget has a share for each.
        """
        length, budget, largest = len(claim.antecedent), self._budget, -np.inf
        for condition in claim.antecedent:
            correction = budget.log_correction(length, len(earlier_degrees))
            log_p = self._of_condition(claim, condition, earlier_degrees, correction)
            if log_p > budget.log_p_to_add:
                return _LOG_OF_ONE
            log_p += correction
            if len(earlier_degrees) and log_p > LOG_ERROR_RATE:
                correction = budget.log_correction(length, earlier=0)
                log_p = (
                    self._of_condition(claim, condition, earlier_degrees[:0], correction)
                    + correction
                )
            if (largest := max(largest, log_p)) > LOG_ERROR_RATE:
                break
        return largest

    def _of_condition(
        self, claim: Claim, condition: int, earlier_degrees: np.ndarray, correction: float
    ) -> float:
        """The condition's degrees are shuffled among rows that are alike: in basket size, and in
        whether an earlier finding applies."""
        design, rows = self._design, claim.rows_to_judge(self._design, condition)
        items = [design.data.items[item] for item in (design.items[condition], claim.item)]
        degrees, controls = design.database.column(condition), [*earlier_degrees]
        is_covered = np.asarray(earlier_degrees.any(axis=0), np.int64)
        sizes = claim.size_classes  # An item that is bought does not count towards the size.
        if design.is_purchase[condition]:
            sizes = design.tally.classes_besides(design.data.has_value(design.items[condition]))
        within_sizes = Shuffle(rows, 2 * sizes + is_covered, controls)
        log_p = self._log_p(degrees, claim.outcome, within_sizes, items, correction)
        if design.data.quantities:
            if log_p > self._budget.log_p_to_add:
                return log_p
            # Holding the size fixed can make a relation where there is none, as between two items
            # that fill a small basket together. So baskets must also pass with all sizes as one.
            over_sizes = Shuffle(rows, is_covered, controls)
            return max(log_p, self._log_p(degrees, claim.outcome, over_sizes, items, correction))
        if log_p + correction <= LOG_ERROR_RATE or not len(rows):
            return log_p
        if (neighbourhoods := self._effects.neighbourhoods(items)) is None:
            return log_p
        # Slow swings make a long series worth a few rows, and so do the levels of a few subjects.
        # What is left within neighbourhoods is worth far more, and shows a real link just as well.
        x = design.graded(condition) if design.side(condition) else degrees
        columns = np.array([x, claim.outcome, *controls])
        changes = np.ascontiguousarray(columns[:, rows])
        centre(changes, neighbourhoods[rows].astype(np.uint32))
        columns[:, rows] = changes
        of_changes = Shuffle(rows, claim.size_classes, [*columns[2:]])
        return min(log_p, self._log_p(columns[0], columns[1], of_changes, items, correction))

    def of_amount(self, claim: Claim, consequent: int) -> float:
        """The corrected log p of "among the baskets that have the consequent's item, the antecedent
        tells nothing of how much"."""
        design, database = self._design, self._design.database
        shuffle = Shuffle(design.data.rows_of(claim.item), claim.size_classes, [])
        correction = self._budget.log_correction_of_amount(claim.item, len(claim.antecedent))
        sides = database.column(consequent), database.joint(claim.antecedent)
        return (
            self._log_p(*sides, shuffle, [design.data.items[claim.item]], correction) + correction
        )

    def _log_p(
        self, x: np.ndarray, y: np.ndarray, shuffle: Shuffle, items: list[str], correction: float
    ) -> float:
        tested = shuffled(x, y, shuffle)
        if not self._design.data.dependence or tested.log_p > self._budget.log_p_to_add:
            return tested.log_p  # A design effect could only raise it.
        log_p = tested.log_p / self._effects.of_link(shuffle.rows, tested.x, tested.y, items)
        self.dependence_mattered |= tested.log_p <= LOG_ERROR_RATE - correction < log_p
        return log_p
