"""`Structure`: how a file is built. It is said once, and no finding is spent on it."""

from dataclasses import dataclass, field

from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.as_one import AS_ONE, COPIES, Correlations, note_as_one
from fuzzylib.profiling.bands import note_bands
from fuzzylib.profiling.bundles import note_bundles
from fuzzylib.profiling.cells import Cells
from fuzzylib.profiling.determination import note_determination
from fuzzylib.profiling.formulas import note_formulas
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.price_lists import note_price_lists
from fuzzylib.profiling.same_rows import note_same_rows
from fuzzylib.profiling.spikes import spikes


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
    """The same in any order of the rows. Of baskets, only the `context` counts as columns."""
    notes = Notes(data)
    notes.apart = spikes(data)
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


def _note_columns(cells: Cells, notes: Notes) -> None:
    # "No internet service" must count as a gap before anything else is judged.
    note_same_rows(cells, notes)
    note_determination(cells, notes)
    note_bands(cells, notes)
    if len(cells.numeric) > 1:
        # A copy could take its original's place in a formula, and a total often moves as one with
        # its largest part. Hence this order.
        correlations = Correlations(cells)
        note_as_one(cells, notes, correlations, COPIES)
        note_formulas(cells, notes, correlations)
        note_as_one(cells, notes, correlations, AS_ONE)
    note_price_lists(cells, notes)
