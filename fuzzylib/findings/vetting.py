"""Whether a candidate is a finding: true as it would be printed, and not chance in any part."""

import math
from typing import NamedTuple

import numpy as np

from fuzzylib.findings.candidates import Candidate
from fuzzylib.findings.counts import Counts, Filter
from fuzzylib.findings.fit import Fit
from fuzzylib.findings.shuffling import Setting, log_p_value
from fuzzylib.findings.space import LEAST_ROWS, Antecedent, Goal, Space

ERROR_RATE = 0.05
"""The chance that a list holds even one false finding."""
_PLAIN_TO_SEE = math.log(20)
"""The least surprise of a sentence's own counts."""
_LEAST_LIFT = 1.1
_NEARLY_ALL = 0.9
_TRIFLE = 0.01
_MOST_TRIED = 12
"""Of a goal's candidates of each length, so many are examined."""


class Finding(NamedTuple):
    goal: Goal
    antecedent: Antecedent
    consequent: int
    score: float
    gain: float
    log_p: float


class Vetting:
    """Every p-value is corrected for all that the search could have tried, by Bonferroni's rule.

    Antecedents of one condition share half of the error rate, those of two a quarter, and so on.
    Tests that allow for no earlier finding have 1/2 of that, for one 1/6, and for two 1/12.
    """

    def __init__(self, space: Space, goals: list[Goal]) -> None:
        self.space = space
        self.filter = Filter(space.data, space.database.terms, space.classes)
        # A number can rise or fall, and each category can rise. In baskets, half of the error
        # rate is kept for the amounts of consequents.
        whole = [goal.item for goal in goals if goal.condition is None]
        claims = sum(max(2, len(space.data.categories.get(item, ()))) for item in whole)
        claims += len(goals) - len(whole)
        self._claims = claims * (2 if space.is_amount.any() else 1)
        # Adding to earlier findings is corrected only for the choice among the conditions.
        self._log_adds = math.log(ERROR_RATE / max(len(space.usable), 1))
        # Half of what a test of one condition asks, if every item is a goal that can rise or fall.
        tries = 4 * len(space.usable) * len(space.data.items)
        self.least_surprise = math.log(1 + tries / ERROR_RATE) / 2

    def _log_tries(self, length: int, earlier: int) -> float:
        antecedents = max(math.comb(len(self.space.usable), length), 1) * 2**length
        return math.log(self._claims * antecedents * (earlier + 1) * (earlier + 2))

    def _least_gain(self, fit: Fit, length: int) -> float:
        """Half of what a test would need, had the noise been normal."""
        log_p = math.log(ERROR_RATE) - self._log_tries(length, 0)
        half_squared_z = -(self._log_adds if fit.earlier else log_p) - 2
        return half_squared_z * fit.error / fit.width / len(self.space.data)

    def shortlist(self, fit: Fit, candidates: list[Candidate]) -> list[Candidate]:
        """Those that are worth examining, in the same order. Each gains more than a trifle beside
        what the goal's earlier findings explain, and might pass its tests."""
        lengths = {len(candidate.antecedent) for candidate in candidates}
        needed = {length: self._least_gain(fit, length) for length in lengths}
        chosen, room, trifle = [], dict.fromkeys(lengths, _MOST_TRIED), _TRIFLE * fit.explained
        for candidate in candidates:
            least = needed[length := len(candidate.antecedent)]
            is_enough = candidate.gain >= max(least, trifle) and candidate.margin >= least / 4
            if is_enough and room[length]:
                room[length] -= 1
                chosen.append(candidate)
        return chosen

    def examine(self, fit: Fit, candidate: Candidate) -> Finding | None:
        space, antecedent, limit = self.space, candidate.antecedent, math.log(ERROR_RATE)
        raw, degrees = fit.raw(), space.database.joint(antecedent)
        effects = fit.effects(raw, degrees)
        column = int(effects.argmax())
        outcome = np.sign(effects[column]) * raw[column]
        if not (consequents := self._consequents(fit, antecedent, outcome)):
            return None
        log_p = -np.inf
        for condition in antecedent:
            own = self._test_condition(antecedent, condition, outcome, raw[fit.width :])
            log_p = max(log_p, own)
            if log_p > limit:
                return None
        for consequent in consequents:
            of_amount = -np.inf
            if space.is_amount[consequent] and fit.goal.condition is None:
                of_amount = self._test_amount(consequent, degrees, len(antecedent))
            if of_amount <= limit:
                figures = candidate.score, candidate.gain, max(log_p, of_amount)
                return Finding(fit.goal, antecedent, consequent, *figures)
        return None

    def _consequents(self, fit: Fit, antecedent: Antecedent, outcome: np.ndarray) -> list[int]:
        """The goal's conditions that make a sound sentence, the most striking first."""
        space, goal = self.space, fit.goal
        own = np.flatnonzero((space.items == goal.item) & space.can_hold).tolist()
        if goal.condition is not None:
            own = [goal.condition]
        elif not space.goods[goal.item]:  # Only those on the side to which the outcome moves.
            centred = outcome - outcome.mean()
            leanings = {c: _leaning(centred, self.filter.rows(c)) for c in own}
            own = [c for c in own if leanings[c] > 0.4 * max(leanings.values())]
        matching = self.filter.mask(antecedent)
        counts = self.filter.counts(matching, own)
        if not any(_is_sound(each, []) for each in counts):
            return []
        vaguer = [self.filter.counts(mask, own) for mask in self._vaguer(fit, antecedent, matching)]
        sound = [
            (-round(counts[at].surprise, 6), not space.is_plain[consequent], consequent)
            for at, consequent in enumerate(own)
            if _is_sound(counts[at], [others[at] for others in vaguer])
        ]
        return [consequent for *_, consequent in sorted(sound)]

    def _vaguer(self, fit: Fit, antecedent: Antecedent, matching: np.ndarray) -> list[np.ndarray]:
        """The transactions that match without one of the conditions, or without its amount, and
        those of any earlier finding that takes in nearly all of this one's."""
        earlier = map(self.filter.mask, fit.earlier)
        masks = [mask for mask in earlier if mask[matching].mean() >= _NEARLY_ALL]
        for condition in antecedent:
            masks.append(self.filter.mask(c for c in antecedent if c != condition))
            if self.space.is_amount[condition]:
                masks.append(masks[-1] & self.space.presence(self.space.items[condition]))
        return masks

    def _test_condition(
        self, antecedent: Antecedent, condition: int, outcome: np.ndarray, earlier: np.ndarray
    ) -> float:
        """The corrected log p of a condition where the others hold, or 0 if it adds nothing.

        An amount is shuffled only among the transactions that have the item, and everything only
        among baskets of one size. Size can also make a relation where there is none, as between
        two items that fill a small basket together, so baskets are tested without it too.
        """
        space, length = self.space, len(antecedent)
        degrees = space.database.column(condition)
        rest = weights = space.database.joint(c for c in antecedent if c != condition)
        if not space.is_plain[condition]:
            weights = rest * space.presence(space.items[condition])

        def beyond(earlier: np.ndarray) -> float:
            covered = np.asarray((earlier >= 0.5).any(axis=0), np.int64)
            known = [*earlier, rest] if length > 1 else [*earlier]
            strata = 2 * space.classes + covered
            log_p = log_p_value(degrees, outcome, Setting(weights, strata, known))
            if space.data.quantities and log_p <= self._log_adds:
                return max(log_p, log_p_value(degrees, outcome, Setting(weights, covered, known)))
            return log_p

        log_p = beyond(earlier)
        if log_p > self._log_adds:
            return 0.0
        log_p += self._log_tries(length, len(earlier))
        if len(earlier) and log_p > math.log(ERROR_RATE):  # It may still be sure on its own.
            return beyond(earlier[:0]) + self._log_tries(length, 0)
        return log_p

    def _test_amount(self, consequent: int, degrees: np.ndarray, length: int) -> float:
        """Among the baskets that have the consequent's item, does the antecedent tell how much?"""
        space, item = self.space, self.space.items[consequent]
        setting = Setting(space.presence(item).astype(float), space.classes, [])
        log_p = log_p_value(space.database.column(consequent), degrees, setting)
        return log_p + self._log_tries(length, 0) + math.log((space.items == item).sum() / 2)


def _leaning(centred: np.ndarray, rows: np.ndarray) -> float:
    """In proportion to the correlation of a centred outcome with being one of the rows."""
    return centred.take(rows).sum() / math.sqrt(len(rows) * (len(centred) - len(rows)) or 1)


def _is_sound(counts: Counts, vaguer: list[Counts]) -> bool:
    """Visibly above chance, and above every sentence that leaves something out."""
    confidence, chance = counts.confidence, counts.chance
    return (
        counts.hits >= LEAST_ROWS
        and confidence >= max(_LEAST_LIFT * chance, _visibly_above(chance, 0.05))
        and counts.surprise >= _PLAIN_TO_SEE
        and all(confidence > _visibly_above(other.confidence, 0.03) for other in vaguer)
    )


def _visibly_above(share: float, step: float) -> float:
    """Near 0 or 1, a third of the way to that end is as visible as a whole step elsewhere."""
    return share + min(step, share / 3, (1 - share) / 3)
