"""Choosing findings one at a time, each the one that adds most to those before it."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from fuzzylib.findings.arrows import Arrows
from fuzzylib.findings.candidates import Candidate, candidates
from fuzzylib.findings.fit import Fit
from fuzzylib.findings.space import Antecedent, Goal, Space
from fuzzylib.findings.vetting import Finding, Vetting

Arrow = tuple[int, int]
Earlier = tuple[Antecedent, ...]

FEW_GOALS = 30
_PROMISE = 1.5
"""Among more than a few goals, one waits until its best single condition, times this, could win."""
_REVERSALS = 40


class _Enquiry(NamedTuple):
    """All that is known of the next finding of a goal: its candidates while certain items were
    barred, and the outcome for each antecedent that has been tested."""

    fit: Fit
    shortlists: list[tuple[frozenset[int], list[Candidate]]]
    verdicts: dict[Antecedent, Finding | None]


class Search:
    """Remembers each goal's answers, so that a list under other arrows costs little more."""

    def __init__(self, space: Space, goals: list[Goal], longest: int) -> None:
        self.space, self.goals, self.longest = space, goals, longest
        self.vetting = Vetting(space, goals)
        self._usable_items = space.items[space.usable]
        self._enquiries: dict[tuple[Goal, Earlier], _Enquiry] = {}

    def greedy(self, count: int, planned: Sequence[Arrow] = ()) -> list[Finding]:
        """The findings in the order of their choice. They keep to the `planned` directions."""
        arrows, found = Arrows(), list[Finding]()
        for tail, head in planned:
            arrows.add([tail], head)
        # Each goal waits in the queue under what it might gain. Work is done on it only when it
        # comes first, and it then goes back under a closer figure. So only leaders are tested.
        is_screened = len(self.goals) <= FEW_GOALS
        queue = [(-self.space.variance(g), at, is_screened) for at, g in enumerate(self.goals)]
        heapq.heapify(queue)
        while queue and len(found) < count:
            hoped, at, is_screened = heapq.heappop(queue)
            goal = self.goals[at]
            if not is_screened:
                if promise := self._promise(goal):
                    heapq.heappush(queue, (max(hoped, -promise), at, True))
                continue
            earlier = tuple(finding.antecedent for finding in found if finding.goal == goal)
            enquiry = self._enquiry(goal, earlier)
            best = self._leader(enquiry, arrows.downstream(goal.item))
            if best is None:
                continue
            leads = not queue or best.score >= -queue[0][0]
            if (finding := self._verdict(enquiry, best) if leads else None) is None:
                heapq.heappush(queue, (-best.score, at, True))
                continue
            found.append(finding)
            arrows.add(self.space.items[list(best.antecedent)].tolist(), goal.item)
            heapq.heappush(queue, (-self.space.variance(goal), at, True))
        return found

    def plan(self, count: int) -> list[Arrow]:
        """Directions under which the list gains more. A greedy choice of A -> B rules out B -> A,
        and whatever else would lead back to A, so each arrow is also tried the other way."""
        planned: list[Arrow] = []
        found, tried = self.greedy(count), set[Arrow]()
        for _ in range(_REVERSALS):
            reversed_arrows = (
                (finding.goal.item, int(self.space.items[condition]))
                for finding in found
                for condition in finding.antecedent
            )
            if (arrow := next((a for a in reversed_arrows if a not in tried), None)) is None:
                break
            tried.add(arrow)
            other = self.greedy(count, [arrow, *planned])
            if _total(other) > 1.001 * _total(found):
                planned, found = [arrow, *planned], other
        return planned

    def _promise(self, goal: Goal) -> float:
        gains = Fit(self.space, goal, (), self.vetting.least_surprise).single_gains
        gains[self._usable_items == goal.item] = 0
        return _PROMISE * gains.max(initial=0)

    def _enquiry(self, goal: Goal, earlier: Earlier) -> _Enquiry:
        if (goal, earlier) not in self._enquiries:
            fit = Fit(self.space, goal, earlier, self.vetting.least_surprise)
            self._enquiries[goal, earlier] = _Enquiry(fit, [], {})
        return self._enquiries[goal, earlier]

    def _leader(self, enquiry: _Enquiry, barred: frozenset[int]) -> Candidate | None:
        """The best candidate that has not failed. One from when fewer items were barred still
        stands, if it uses none of them."""
        fit, shortlists, verdicts = enquiry
        for fewer, shortlist in shortlists:
            if fewer <= barred:
                best = next((c for c in shortlist if verdicts.get(c.antecedent, True)), None)
                if not best or barred.isdisjoint(self.space.items[list(best.antecedent)].tolist()):
                    return best
        shortlist = self.vetting.shortlist(fit, candidates(fit, barred, self.longest))
        shortlists.append((barred, shortlist))
        return self._leader(enquiry, barred)

    def _verdict(self, enquiry: _Enquiry, candidate: Candidate) -> Finding | None:
        if candidate.antecedent not in enquiry.verdicts:
            enquiry.verdicts[candidate.antecedent] = self.vetting.examine(enquiry.fit, candidate)
        return enquiry.verdicts[candidate.antecedent]


def _total(found: list[Finding]) -> float:
    return sum(finding.score for finding in found)
