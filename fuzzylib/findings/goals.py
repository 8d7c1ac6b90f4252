"""What to explain, and by what. Nothing is explained by a column that restates it."""

import numpy as np

from fuzzylib.findings.design import Design, Goal
from fuzzylib.profiling import roles
from fuzzylib.settings.method import Discovery

_CONSTANT = 1e-6
"""An item with no more squares than this has nothing to explain."""
_MOST_KINDS = 12
"""A column with more categories, such as a city, names things and is no goal unless asked for."""


def goals(design: Design, wanted: Discovery) -> list[Goal]:
    asked, links = wanted.consequent, design.structure.links
    found = _unasked(design, wanted) if asked is None else _asked(design, asked)
    return [g._replace(barred=g.barred | links[g.item]) if g.item in links else g for g in found]


def _unasked(design: Design, wanted: Discovery) -> list[Goal]:
    """Every item but a basket's own columns, and those that only restate others.

    Where the user leaves both sides open, the columns' names settle which way a link is read: an
    outcome explains nothing, and what is given from the start is explained only by its like.
    """
    data, structure = design.data, design.structure
    items = np.unique(design.items[design.is_telling & ~design.is_apart])
    items = items[design.item_squares[items] > _CONSTANT]
    if data.quantities:
        items = items[design.goods[items]]
    outcomes, givens = roles.outcomes(data), roles.givens(data)
    of_many_kinds = {item for item, names in data.categories.items() if len(names) > _MOST_KINDS}
    no_goals = (structure.determined | of_many_kinds | roles.coordinates(data)) - outcomes
    not_given = frozenset(range(len(data.items))) - givens if givens else frozenset()
    chosen = sorted(set(items.tolist()) - no_goals - structure.set_aside)
    is_open = wanted.antecedent is None
    has_outcome, found = not outcomes.isdisjoint(chosen), []
    for item in chosen:
        barred = (not_given if item in givens else outcomes) if is_open else frozenset()
        if item in outcomes:  # It weighs as much as all the columns together.
            found.append(Goal(item, barred=barred, weight=len(chosen), is_outcome=True))
        else:
            found.append(Goal(item, barred=barred, is_background=has_outcome))
    return found


def _asked(design: Design, names: list[str]) -> list[Goal]:
    offered, found = design.conditions, []
    for name in names:
        named = offered.named([name], "findings.consequent") & design.is_telling
        if is_item := offered.has_item(name):
            named &= ~design.is_apart
        if not named.any():  # It is too rare, or too constant, to explain.
            continue
        item = int(design.items[named.argmax()])
        # Whoever asks about a nominal item wants to hear of each of its categories.
        if is_item and item not in design.data.categories:
            found.append(Goal(item, is_asked=True))
        else:
            found += [Goal(item, term, is_asked=True) for term in np.flatnonzero(named).tolist()]
    return list(dict.fromkeys(found))
