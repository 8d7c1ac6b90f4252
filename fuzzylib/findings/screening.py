"""Which candidates are worth a test. This saves time and keeps trifles out; it admits nothing."""

from fuzzylib.findings.beam import Candidate
from fuzzylib.findings.error_budget import LOG_ERROR_RATE, ErrorBudget
from fuzzylib.findings.regression import Regression

LENIENCY = 0.5
"""A screen asks this share of what it estimates that the test will, as its estimate is rough."""
_TRIFLE = 0.01
"""A further finding must add this share to what a goal's earlier findings explain."""
_LEAST_MARGIN = 0.25
"""An antecedent must pass its best lone condition by this share of the gain that it needs."""
_MOST_OF_EACH_LENGTH = 12
_TAIL_ALLOWANCE = 2
"""For the normal distribution, -log p is about z^2 / 2 plus this."""


def shortlist(
    regression: Regression, candidates: list[Candidate], budget: ErrorBudget
) -> list[Candidate]:
    """Those that might pass their tests and are no trifle, in the same order."""
    lengths = {len(candidate.antecedent) for candidate in candidates}
    needed = {length: _least_gain(regression, length, budget) for length in lengths}
    room = dict.fromkeys(lengths, _MOST_OF_EACH_LENGTH)
    trifle, chosen = _TRIFLE * regression.explained_squares, []
    for candidate in candidates:
        length = len(candidate.antecedent)
        gains_enough = candidate.gain >= max(needed[length], trifle)
        if gains_enough and candidate.margin >= _LEAST_MARGIN * needed[length] and room[length]:
            room[length] -= 1
            chosen.append(candidate)
    return chosen


def _least_gain(regression: Regression, length: int, budget: ErrorBudget) -> float:
    """With normal noise, a gain is z^2 times the variance of a row's residual."""
    if regression.earlier:
        log_p_needed = budget.log_p_to_add
    else:
        log_p_needed = LOG_ERROR_RATE - budget.log_correction(length, earlier=0)
    squared_z = 2 * (-log_p_needed - _TAIL_ALLOWANCE)
    variance = regression.unexplained_squares / regression.width / len(regression.design.data)
    return LENIENCY * squared_z * variance
