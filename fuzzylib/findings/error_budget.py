"""How the 5% is shared out, so that the chance of even one false finding stays below it.

By Bonferroni's inequality it is enough to give every hypothesis a share of `ERROR_RATE`, fixed
before any is tested, such that the shares add up to 1 or less. A hypothesis is a claim, an
antecedent, and the number of earlier findings that the test allows for. Its share is a product:

    part      In baskets with amounts, 1/2 for the tests of conditions and 1/2 for the tests of the
              consequent's amount. In a table with a time or subjects, 1/2 for the tests over all
              rows, and 1/2 for those within short stretches or subjects. Otherwise all goes to the
              conditions.
    claim     Equal shares. A number can rise or fall, each category can rise, and a condition that
              the user named can only rise.
    length    1/2 for antecedents of one condition, 1/4 for two, and so on, as in Webb's layered
              critical values (2008). These add up to less than 1.
    choice    Equal shares among all antecedents of that length, not only those that the beam met.
    earlier   1/2 if no earlier finding is allowed for, 1/6 if one, and for e of them
              1 / ((e + 1)(e + 2)). These add up to less than 1 too.

An antecedent must pass a test of each of its conditions. That needs no further share: it is false
if any one of them tells nothing, and then that test alone keeps it out (an intersection-union test,
Berger 1982). The other hurdles, from `screening` to `confounding`, only take findings away.

A p-value divided by its share is the *corrected* p-value, which must not pass `ERROR_RATE`.

The account assumes that rows are independent apart from what `core.design_effects` allows for, that
terms were not fitted to the relations being tested (see `learning.partners`), and that the
approximation of `saddlepoint` is close. It takes a goal's earlier findings as given, although they
were chosen on the same rows.
"""

import math

from fuzzylib.findings.design import Design, Goal

ERROR_RATE = 0.05
LOG_ERROR_RATE = math.log(ERROR_RATE)
_DIRECTIONS = 2


class ErrorBudget:
    """All figures are logarithms, since shares can be far below the smallest float.

    Attributes
    ----------
    log_p_to_add : the plain p-value at which a condition is taken to add to earlier findings.
        It is corrected only for the choice among the regressors. This keeps near-copies out of the
        list, and is no part of the account above.
    """

    def __init__(self, design: Design, goals: list[Goal]) -> None:
        self._design, self._regressors = design, len(design.regressors)
        self._claims = sum(self._claims_of(goal) for goal in goals)
        time, subjects = design.data.dependence.time, design.data.dependence.subjects
        has_neighbourhoods = bool(time or subjects) and not design.data.quantities
        self._parts = 2 if design.is_amount.any() or has_neighbourhoods else 1
        self.log_p_to_add = math.log(ERROR_RATE / max(self._regressors, 1))

    def _claims_of(self, goal: Goal) -> int:
        if goal.condition is not None:
            return 1
        return max(_DIRECTIONS, len(self._design.data.categories.get(goal.item, ())))

    def log_correction(self, length: int, earlier: int) -> float:
        """Minus the logarithm of the share of a test of a condition. Add it to the log p-value."""
        choices = max(math.comb(self._regressors, length), 1)
        of_length, of_earlier = 2**length, (earlier + 1) * (earlier + 2)
        return math.log(self._parts * self._claims * of_length * choices * of_earlier)

    def log_correction_of_amount(self, item: int, length: int) -> float:
        """The same for a test of a consequent's amount. There the claims of an item are its
        conditions, which take over the shares of its two directions."""
        conditions = (self._design.items == item).sum()
        return self.log_correction(length, earlier=0) + math.log(conditions / _DIRECTIONS)

    def usual_surprise(self) -> float:
        """About the -log p that a lone condition needs if every item is a goal, for screening."""
        of_length = 2
        hypotheses = _DIRECTIONS * len(self._design.data.items) * of_length * self._regressors
        return math.log(1 + hypotheses / ERROR_RATE)
