"""The tests of a candidate: no part of it may be what chance would give.

Each is a `permutation` test, whose log p is divided by the design effect of rows that depend on
each other, and then corrected by the `error_budget`.
"""

import numpy as np

from fuzzylib.core.design_effects import DesignEffects
from fuzzylib.findings.claims import Claim
from fuzzylib.findings.design import Design
from fuzzylib.findings.error_budget import LOG_ERROR_RATE, ErrorBudget
from fuzzylib.findings.permutation import Shuffle, shuffled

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
        """The condition is shuffled among rows that are alike in whether an earlier finding
        applies. That leaves its plain log p, which a second test may raise or lower."""
        design, rows = self._design, claim.rows_to_judge(self._design, condition)
        items = [design.data.items[item] for item in (design.items[condition], claim.item)]
        degrees, is_covered = design.database.column(condition), earlier_degrees.any(axis=0)
        among_alike = Shuffle(rows, np.asarray(is_covered, np.int64), [*earlier_degrees])
        log_p = self._log_p(degrees, claim.outcome, among_alike, items, correction)
        if design.data.quantities and log_p <= self._budget.log_p_to_add:
            within_sizes = self._within_sizes(claim, condition, among_alike)
            return max(log_p, self._log_p(degrees, claim.outcome, within_sizes, items, correction))
        if not design.data.quantities and log_p + correction > LOG_ERROR_RATE:
            return min(log_p, self._of_changes(claim, condition, among_alike, items, correction))
        return log_p

    def _within_sizes(self, claim: Claim, condition: int, shuffle: Shuffle) -> Shuffle:
        """The shuffle with its two strata split by the number of other items in a basket.

        Baskets must pass with and without this. Large ones hold more of everything, but holding
        the size fixed can also make a relation, as between two items that fill a small basket.
        """
        design, sizes = self._design, claim.size_classes
        if design.is_purchase[condition]:
            sizes = design.tally.classes_besides(design.data.has_value(design.items[condition]))
        return shuffle._replace(strata=2 * sizes + shuffle.strata)

    def _of_changes(
        self, claim: Claim, condition: int, shuffle: Shuffle, items: list[str], correction: float
    ) -> float:
        """Slow swings make a long series worth a few rows, and so do the levels of a few subjects.
        What is left without them is worth far more, and shows a real link just as well."""
        design, rows = self._design, shuffle.rows
        if not design.data.dependence or not len(rows):
            return _LOG_OF_ONE
        x = (
            design.graded(condition)
            if design.side(condition)
            else design.database.column(condition)
        )
        columns = np.array([x, claim.outcome, *shuffle.controls])
        if (changes := self._effects.local_changes(rows, columns, items)) is None:
            return _LOG_OF_ONE
        columns[:, rows] = changes
        of_changes = Shuffle(rows, design.tally.one_class, [*columns[2:]])
        return self._log_p(columns[0], columns[1], of_changes, items, correction)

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
