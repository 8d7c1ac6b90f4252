"""`Structure`: how a file is built. It is said once, and no finding is spent on it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.spikes import spikes


class Fact(NamedTuple):
    """One line of structure.csv."""

    kind: str
    items: list[int]
    sentence: str


@dataclass(frozen=True)
class Structure:
    """Attributes
    ----------
    facts : what there is to say.
    links : for each item, those that it restates or that restate it. Neither may explain the other.
    set_aside : the items that only restate others. They are neither goals nor conditions.
    determined : the items that follow from another, as Region does from State. They are no goals,
        but may be conditions.
    apart : for each item, the values that stand for "no value": its spikes, and the codes of
        categories such as "No internet service" that repeat a category of another column.
    repeated_gaps : the items whose rows without a value are those of another column's category or
        gap. Only that other is offered as a condition.
    """

    facts: list[Fact] = field(default_factory=list)
    links: dict[int, frozenset[int]] = field(default_factory=dict)
    set_aside: frozenset[int] = frozenset()
    determined: frozenset[int] = frozenset()
    apart: dict[int, list[float]] = field(default_factory=dict)
    repeated_gaps: frozenset[int] = frozenset()

    def linked_to(self, item: int) -> frozenset[int]:
        return self.links.get(item, frozenset())


def find_structure(data: Transactions) -> Structure:
    return Structure(apart=spikes(data))
