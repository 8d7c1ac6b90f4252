"""`Structure`: how a file is built. It is said once, and no finding is spent on it."""

from collections import defaultdict
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.as_one import note_as_one
from fuzzylib.profiling.bundles import note_bundles
from fuzzylib.profiling.cells import Cells
from fuzzylib.profiling.determination import note_determination
from fuzzylib.profiling.dummies import note_dummies
from fuzzylib.profiling.formulas import note_formulas
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import names, number
from fuzzylib.profiling.price_lists import note_price_lists
from fuzzylib.profiling.same_rows import note_same_rows
from fuzzylib.profiling.spikes import spikes

_SPIKE = "spike"


@dataclass(frozen=True)
class Structure:
    """Attributes
    ----------
    facts : what there is to say.
    links : for each item, those that it restates or that restate it. Neither may explain the other.
    set_aside : the items that only restate others. They are neither goals nor conditions.
    determined : the items that follow from others, as Region does from State. They are no goals,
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


_found: WeakKeyDictionary[Transactions, Structure] = WeakKeyDictionary()
"""Learning, the search for findings and the yardstick all ask about the same data."""


def find_structure(data: Transactions) -> Structure:
    """The same in any order of the rows. Of baskets, only the `context` counts as columns."""
    if data not in _found:
        _found[data] = _search(data)
    return _found[data]


def _search(data: Transactions) -> Structure:
    notes = Notes(data)
    _note_spikes(data, notes)
    if data.quantities:
        note_bundles(data, notes)
    if data.categories or (data.items and not data.quantities):
        _note_columns(Cells(data), notes)
    return Structure(
        notes.facts,
        notes.links(),
        frozenset(notes.set_aside),
        frozenset(notes.determined - notes.set_aside),
        notes.apart,
        notes.gaps_to_pass_over(),
    )


def _note_spikes(data: Transactions, notes: Notes) -> None:
    """One sentence for each value, however many columns have it."""
    notes.apart = spikes(data)
    items_of = defaultdict(list)
    for item, values in notes.apart.items():
        for value in values:
            items_of[value].append(item)
    for value, items in items_of.items():
        sentence = (
            f"{number(value)} lies far from the other values of {names(data, items)}, "
            "and is treated as a value of its own."
        )
        notes.facts.append(Fact(_SPIKE, items, sentence))


def _note_columns(cells: Cells, notes: Notes) -> None:
    # "No internet service" must count as a gap before anything else is judged.
    note_same_rows(cells, notes)
    note_determination(cells, notes)
    if len(cells.numeric) > 1:
        note_dummies(cells, notes)
        # A total often moves as one with its largest part, and the formula says more.
        note_formulas(cells, notes)
        note_as_one(cells, notes)
    note_price_lists(cells, notes)
