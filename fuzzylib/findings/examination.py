"""Whether a candidate is a finding: it is plain to see, news, not chance, and not confounded."""

from collections.abc import Sequence

import numpy as np

from fuzzylib.findings.beam import Candidate
from fuzzylib.findings.claims import Finding, claims
from fuzzylib.findings.confounding import Confounders
from fuzzylib.findings.design import Design
from fuzzylib.findings.error_budget import LOG_ERROR_RATE, ErrorBudget
from fuzzylib.findings.interest import is_striking
from fuzzylib.findings.regression import Regression
from fuzzylib.findings.restatement import restates
from fuzzylib.findings.significance import Tests
from fuzzylib.findings.soundness import sound_consequents


class Examiner:
    """Attributes
    ----------
    confounders_found : the columns within whose groups some link was gone.
    """

    def __init__(self, design: Design, budget: ErrorBudget) -> None:
        self._design, self._confounders = design, Confounders(design)
        self.tests, self.confounders_found = Tests(design, budget), list[str]()

    def examine(
        self,
        regression: Regression,
        candidate: Candidate,
        earlier: Sequence[Finding],
        *,
        may_be_slight: bool,
    ) -> Finding | None:
        """`earlier` are the findings about the same item. The cheaper hurdles come first."""
        design, goal, antecedent = self._design, regression.goal, candidate.antecedent
        columns = regression.columns()
        for claim in claims(regression, antecedent, columns):
            sound = sound_consequents(regression, claim)
            if not (may_be_slight or goal.is_asked):
                sound = {c: sound[c] for c in sound if is_striking(design, goal, claim, sound[c])}
            # If the best way to say it is a restatement, another would only disguise that.
            if not sound or restates(design, goal, claim, next(iter(sound)), earlier):
                continue
            log_p = self.tests.of_conditions(claim, columns[regression.width :])
            for consequent in sound if log_p <= LOG_ERROR_RATE else ():
                is_about_amount = design.is_amount[consequent] and goal.condition is None
                of_amount = self.tests.of_amount(claim, consequent) if is_about_amount else -np.inf
                if of_amount > LOG_ERROR_RATE:
                    continue
                if (confounder := self._confounders.explaining(claim, consequent)) is not None:
                    self.confounders_found.append(confounder)
                    break
                figures = candidate.merit, candidate.gain, max(log_p, of_amount)
                return Finding(goal, antecedent, consequent, *figures, claim.avoids)
        return None
