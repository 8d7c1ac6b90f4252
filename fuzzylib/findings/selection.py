"""Forward selection over all goals: each step takes the best candidate that passes its tests.

The selection is lazy, after Minoux (1978). Each goal waits in a queue under an upper estimate of
what it could gain. Only the goal at the front is worked on, and it then goes back under a closer
estimate. So most goals are never searched, and only a candidate that would be chosen is tested.
"""

import heapq
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fuzzylib.findings import screening
from fuzzylib.findings.arrows import Arrows
from fuzzylib.findings.beam import Candidate, best_candidates
from fuzzylib.findings.claims import Finding
from fuzzylib.findings.design import Antecedent, Design, Goal
from fuzzylib.findings.error_budget import ErrorBudget
from fuzzylib.findings.examination import Examiner
from fuzzylib.findings.interest import explains_little, most_background, most_with_slight
from fuzzylib.findings.regression import Regression
from fuzzylib.findings.restatement import echoes, is_one_avoidance_too_many

Arrow = tuple[int, int]
"""From the item of a condition to the item that it helps to explain."""

FEW_GOALS = 30
_OPTIMISM = 1.5
"""Among more than a few goals, a goal's first estimate is the gain of its best lone condition times
this. It is a guess at what more conditions could add, and saves a beam search for most goals."""
_MOST_REVERSALS = 40
_WORTH_REVERSING = 1.001


class _Waiting(NamedTuple):
    """A goal in the queue. The queue gives the least first, so the estimate has a minus."""

    minus_estimate: float
    place: int
    has_been_glanced_at: bool


class _Step(NamedTuple):
    """All that is known of a goal's next finding, after certain earlier ones.

    Attributes
    ----------
    earlier : the findings so far about the goal's item.
    shortlists : the candidates that were found, each list with the items that were barred then.
    verdicts : for each antecedent that was examined, and whether it could be slight then, its
        finding or None.
    """

    regression: Regression
    earlier: tuple[Finding, ...]
    shortlists: list[tuple[frozenset[int], list[Candidate]]]
    verdicts: dict[tuple[Antecedent, bool], Finding | None]


class ForwardSelection:
    """It remembers every step, so a second list under other arrows costs little more."""

    def __init__(self, design: Design, goals: list[Goal], longest: int) -> None:
        self._design, self._goals, self._longest = design, goals, longest
        self._budget = ErrorBudget(design, goals)
        self.examiner = Examiner(design, self._budget)
        self._least_surprise = screening.LENIENCY * self._budget.usual_surprise()
        self._regressor_items = design.items[design.regressors]
        self._glance = cache(self._first_estimate)
        self._steps: dict[tuple[Goal, tuple[Finding, ...]], _Step] = {}

    def select(self, count: int, planned: Sequence[Arrow] = ()) -> list[Finding]:
        """The findings in the order of their choice. None goes against the `planned` arrows."""
        arrows, found = Arrows(), list[Finding]()
        for tail, head in planned:
            arrows.add([tail], head)
        self._extend(found, arrows, count, may_be_slight=False)
        self._extend(found, arrows, count, may_be_slight=True)
        return found

    def _extend(
        self, found: list[Finding], arrows: Arrows, count: int, *, may_be_slight: bool
    ) -> None:
        """Add to a list of up to `count` findings, and to its arrows."""
        design, are_few = self._design, len(self._goals) <= FEW_GOALS
        if len(found) >= (length := most_with_slight(count) if may_be_slight else count):
            return
        queue = [
            _Waiting(-goal.weight * design.total_squares(goal), place, has_been_glanced_at=are_few)
            for place, goal in enumerate(self._goals)
        ]
        heapq.heapify(queue)
        passed_over: list[set[Antecedent]] = [set() for _ in self._goals]

        def wait(place: int, estimate: float) -> None:
            weighted = self._goals[place].weight * estimate
            heapq.heappush(queue, _Waiting(-weighted, place, has_been_glanced_at=True))

        while queue and len(found) < length:
            _, place, has_been_glanced_at = heapq.heappop(queue)
            goal = self._goals[place]
            if goal.is_background and len(_background(found)) >= most_background(count):
                continue
            if not has_been_glanced_at:
                if estimate := self._glance(goal):
                    wait(place, min(design.total_squares(goal), estimate))
                continue
            step = self._step(goal, _allowed_for(goal, found))
            barred = arrows.downstream(goal.item) | goal.barred
            best = self._best(step, barred, passed_over[place], may_be_slight)
            if best is None:
                continue
            beats_all_others = not queue or goal.weight * best.merit >= -queue[0].minus_estimate
            finding = self._examine(step, best, may_be_slight) if beats_all_others else None
            if finding and self._is_news(finding, found):
                found += [finding, *self._of_gaps(step, finding)][: length - len(found)]
                arrows.add(self._items_of(best), goal.item)
                wait(place, design.total_squares(goal))
                continue
            if finding:
                passed_over[place].add(best.antecedent)
            wait(place, best.merit)

    def plan_arrows(self, count: int) -> list[Arrow]:
        """Arrows under which the list gains more than it does when they are chosen greedily.

        Choosing A -> B rules out B -> A, and whatever else would lead back to A. So each arrow of
        the list is tried the other way round, and is kept so if the whole list is then better.
        """
        planned: list[Arrow] = []
        found, tried = self.select(count), set[Arrow]()
        for _ in range(_MOST_REVERSALS):
            reversed_arrows = (
                (finding.goal.item, item) for finding in found for item in self._items_of(finding)
            )
            if (arrow := next((a for a in reversed_arrows if a not in tried), None)) is None:
                break
            tried.add(arrow)
            other = self.select(count, [arrow, *planned])
            if _total_merit(other) > _WORTH_REVERSING * _total_merit(found):
                planned, found = [arrow, *planned], other
        return planned

    def _of_gaps(self, step: _Step, finding: Finding) -> list[Finding]:
        """What the blanks or spikes of its columns tell, where that is not slight.

        Its sentence leaves those rows out, but the regression takes them for rows that do not
        match. So they would gain nothing once it is in the list, and are examined beside it.
        """
        design, gains, found = self._design, step.regression.single_gains, []
        if finding.goal.is_background:
            return []
        is_gap = design.is_apart[design.regressors]
        for at in np.flatnonzero(is_gap & np.isin(self._regressor_items, self._items_of(finding))):
            gap, gain = int(design.regressors[at]), float(gains[at])
            is_said = any(gap in said.antecedent for said in (finding, *step.earlier))
            if gain > 0 and not is_said and not explains_little(design, finding.goal, gain):
                found.append(self._examine(step, Candidate(gain, gain, gain, (gap,)), False))
        return list(filter(None, found))

    def _is_news(self, finding: Finding, found: list[Finding]) -> bool:
        """Beside the findings about other goals. Those about its own are the examiner's matter."""
        if finding.goal.is_background:
            return not any(echoes(self._design, finding, old) for old in _background(found))
        return not is_one_avoidance_too_many(finding, found)

    def _items_of(self, rule: Candidate | Finding) -> list[int]:
        return self._design.items[list(rule.antecedent)].tolist()

    def _first_estimate(self, goal: Goal) -> float:
        gains = Regression(self._design, goal, (), self._least_surprise).single_gains
        gains[self._regressor_items == goal.item] = 0
        if goal.barred:
            gains[np.isin(self._regressor_items, list(goal.barred))] = 0
        return _OPTIMISM * gains.max(initial=0)

    def _step(self, goal: Goal, earlier: tuple[Finding, ...]) -> _Step:
        if (goal, earlier) not in self._steps:
            antecedents = tuple(finding.antecedent for finding in earlier)
            regression = Regression(self._design, goal, antecedents, self._least_surprise)
            self._steps[goal, earlier] = _Step(regression, earlier, [], {})
        return self._steps[goal, earlier]

    def _best(
        self, step: _Step, barred: frozenset[int], passed_over: set[Antecedent], may_be_slight: bool
    ) -> Candidate | None:
        """The best candidate that has not failed. One that was the best while fewer items were
        barred still is, if it uses none of those that are barred now."""

        def is_open(candidate: Candidate) -> bool:
            is_slight = explains_little(self._design, step.regression.goal, candidate.gain)
            if candidate.antecedent in passed_over or (is_slight and not may_be_slight):
                return False
            key = candidate.antecedent, may_be_slight
            return key not in step.verdicts or step.verdicts[key] is not None

        for fewer, shortlist in step.shortlists:
            if fewer <= barred:
                best = next(filter(is_open, shortlist), None)
                if best is None or barred.isdisjoint(self._items_of(best)):
                    return best
        longest = 1 if step.regression.goal.is_background else self._longest
        candidates = best_candidates(step.regression, barred, longest)
        shortlist = screening.shortlist(step.regression, candidates, self._budget)
        step.shortlists.append((barred, shortlist))
        return self._best(step, barred, passed_over, may_be_slight)

    def _examine(self, step: _Step, candidate: Candidate, may_be_slight: bool) -> Finding | None:
        if (key := (candidate.antecedent, may_be_slight)) not in step.verdicts:
            given = step.regression, candidate, step.earlier
            step.verdicts[key] = self.examiner.examine(*given, may_be_slight=may_be_slight)
        return step.verdicts[key]


def _allowed_for(goal: Goal, found: list[Finding]) -> tuple[Finding, ...]:
    """The findings that a goal's next one must add to: all those about its column.

    A column that was asked about has a goal for each category. The first finding of each has
    nothing to add to, since what tells Gentoo and Chinstrap would leave nothing to say of Adelie.
    """
    if all(finding.goal != goal for finding in found):
        return ()
    return tuple(finding for finding in found if finding.goal.item == goal.item)


def _background(found: list[Finding]) -> list[Finding]:
    return [finding for finding in found if finding.goal.is_background]


def _total_merit(found: list[Finding]) -> float:
    return sum(finding.goal.weight * finding.merit for finding in found)
