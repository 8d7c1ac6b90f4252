"""`Notes`: what has been found of a file's structure so far. Each kind adds to it in turn."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.roles import outcomes


class Fact(NamedTuple):
    """One line of structure.csv."""

    kind: str
    items: list[int]
    sentence: str


class Notes:
    """Most attributes are those of `Structure`. Each list in `shared_gaps` has items that lack a
    value in the same rows, and starts with the one whose gap stands for all."""

    def __init__(self, data: Transactions) -> None:
        self.outcomes = outcomes(data)
        self.facts: list[Fact] = []
        self.set_aside: set[int] = set()
        self.determined: set[int] = set()
        self.apart: dict[int, list[float]] = {}
        self.repeated_gaps: set[int] = set()
        self.shared_gaps: list[list[int]] = []
        self._links: defaultdict[int, set[int]] = defaultdict(set)
        self._groups: dict[int, frozenset[int]] = {}

    def in_play(self, items: Iterable[int]) -> list[int]:
        return [item for item in items if item not in self.set_aside]

    def link(self, item: int, others: Iterable[int]) -> None:
        for other in others:
            self._links[item].add(other)
            self._links[other].add(item)

    def link_chains(self, follows: Mapping[int, Iterable[int]]) -> None:
        """Link each item to those that it leads to, in any number of steps."""
        for item in follows:
            self.link(item, reached(follows, item))

    def are_linked(self, item: int, other: int) -> bool:
        return other in self._links.get(item, ())

    def merge(self, kept: int, others: list[int]) -> None:
        """Let one item stand for others that say the same. An outcome is never set aside."""
        self.set_aside |= set(others) - self.outcomes
        group = frozenset().union(*map(self._group_of, [kept, *others]))
        self._groups.update(dict.fromkeys(group, group))

    def is_merged(self, item: int) -> bool:
        return item in self._groups

    def links(self) -> dict[int, frozenset[int]]:
        """The items of a merged group are linked to each other, and share their other links."""
        links: dict[int, frozenset[int]] = {}
        for group in dict.fromkeys(map(self._group_of, sorted({*self._links, *self._groups}))):
            others = {self._group_of(other) for item in group for other in self._links[item]}
            linked = group.union(*others)
            links |= {item: linked - {item} for item in group}
        return links

    def gaps_to_pass_over(self) -> frozenset[int]:
        """The `repeated_gaps`, less those that take the place of a column that was set aside."""
        heirs = [
            self.in_play(items)[:1] for items in self.shared_gaps if items[0] in self.set_aside
        ]
        return frozenset(self.repeated_gaps.difference(*heirs))

    def _group_of(self, item: int) -> frozenset[int]:
        return self._groups.get(item) or frozenset([item])


def reached(follows: Mapping[int, Iterable[int]], start: int) -> set[int]:
    """The other items that `start` leads to, in any number of steps."""
    found, waiting = {start}, [start]
    while waiting:
        new = set(follows.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found - {start}
