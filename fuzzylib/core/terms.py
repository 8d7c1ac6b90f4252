"""`Terms`: the named fuzzy sets of every item."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fuzzylib.common.names import fold, positions
from fuzzylib.common.notebook import SHOWN, html_table
from fuzzylib.core.algebra import HEDGES
from fuzzylib.core.membership import CATEGORY, TERM
from fuzzylib.core.notation import Notation
from fuzzylib.errors import FuzzyRulesError, NoSuchTermError, suggest

ANY = "Any"
"""The name of a term that takes in every value of its item."""
HISTORY = np.dtype([("fitness", float), ("suitability", float), ("large_terms", float)])

_HEDGED = tuple(f"{hedge} " for hedge in HEDGES)
_NAMES_BY_RANK = [
    [],
    [ANY],
    ["Low", "High"],
    ["Low", "Middle", "High"],
    ["Low", "LowMiddle", "MiddleHigh", "High"],
    ["VeryLow", "Low", "Middle", "High", "VeryHigh"],
    ["VeryLow", "Low", "LowMiddle", "MiddleHigh", "High", "VeryHigh"],
    ["VeryLow", "Low", "LowMiddle", "Middle", "MiddleHigh", "High", "VeryHigh"],
]


@dataclass(frozen=True, repr=False)
class Terms:
    """Terms in order of item, and within an item from low to high.

    Attributes
    ----------
    items, labels : the codes and shown names that `table["item"]` indexes.
    names : each term's name, such as "High".
    table : a `membership.TERM` record for each term. `fuzzify` fills in what sentences say of it:
        its printed range in that data, and whether the values are amounts bought.
    notation : how that data wrote its values.
    history : for each item that a GA searched, a `HISTORY` record of each generation's best.
    first_guess : for each such item, the corners of the first generation's best triangles.
    evaluations : the number of chromosomes that the GA evaluated.
    """

    items: list[str]
    labels: list[str]
    names: list[str]
    table: np.ndarray
    notation: Notation = field(default_factory=Notation)
    history: dict[int, np.ndarray] = field(default_factory=dict)
    first_guess: dict[int, np.ndarray] = field(default_factory=dict)
    evaluations: int = 0

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<Terms: {len(self):,} terms of {len(np.unique(self.table['item'])):,} items>"

    def _repr_html_(self) -> str:
        shown = self.table[:SHOWN]
        columns = {
            "item": [self.labels[item] for item in shown["item"]],
            "term": self.names[:SHOWN],
        }
        numbers = {name: shown[name] for name in ("left", "peak", "right", "support", "kept")}
        return html_table(self, columns | numbers, total=len(self))

    def label_of(self, term: int) -> str:
        """The shown name of a term's item."""
        return self.labels[self.table["item"][term]]

    def name_of(self, term: int) -> str:
        """Such as "High", or "not High" if it is negated."""
        return f"not {self.names[term]}" if self.table["negated"][term] else self.names[term]

    def text_of(self, term: int) -> str:
        """A term as tables write it: item=Term."""
        return f"{self.label_of(term)}={self.name_of(term)}"

    def is_named_by_range(self, term: int) -> bool:
        return self.names[term] == range_name(*self.table[["least", "most"]][term].tolist())

    def item_names(self) -> list[str]:
        """The shown names of the items that have a term here."""
        return [self.labels[item] for item in dict.fromkeys(self.table["item"].tolist())]

    @property
    def of_baskets(self) -> bool:
        return bool(len(self) and self.table["bought"][0])

    def select(self, chosen: np.ndarray) -> Self:
        """The terms at a mask or an array of positions, without the GA's records."""
        places = np.arange(len(self))[chosen]
        names = [self.names[term] for term in places]
        return type(self)(self.items, self.labels, names, self.table[places], self.notation)

    def has_item(self, name: str) -> bool:
        return fold(name) in positions(self.items, self.labels)

    def named(self, names: Sequence[str] | None, key: str) -> np.ndarray:
        """Which terms the setting `key` names, as items or as `item=Term`. None names them all."""
        chosen = np.full(len(self), names is None)
        known = positions(self.items, self.labels) if names else {}
        for name in names or ():
            # An item's name and a term's may both hold an equals sign.
            cuts = [at for at, letter in enumerate(f"{name}=") if letter == "="]
            cut = next((at for at in reversed(cuts) if fold(name[:at]) in known), None)
            if cut is None:
                item = name[: cuts[0]] or name
                hint = suggest(item, self.labels)
                raise FuzzyRulesError(f"{key}: there is no item '{item}'. {hint}")
            of_item = np.flatnonzero(self.table["item"] == known[fold(name[:cut])]).tolist()
            term = name[cut + 1 :]
            called = [t for t in of_item if cut == len(name) or self._is_called(t, term)]
            if cut < len(name) and not called:
                hint = suggest(term, map(self.name_of, of_item))
                raise NoSuchTermError(f"{key}: '{name[:cut]}' has no term '{term}'. {hint}")
            chosen[called] = True
        return chosen

    def _is_called(self, term: int, name: str) -> bool:
        """A hedged term such as Very High is a part of High."""
        full_name = self.name_of(term)
        is_hedged = full_name.startswith(_HEDGED) and self.table["shape"][term] != CATEGORY
        return fold(full_name) == fold(name) or (
            is_hedged and fold(full_name).endswith(f" {fold(name)}")
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """The terms of disjoint sets of items, as one."""
        table = np.concatenate([part.table for part in parts], dtype=TERM)
        names = [name for part in parts for name in part.names]
        order = np.argsort(table["item"], kind="stable")
        return replace(
            parts[0],
            names=[names[term] for term in order.tolist()],
            table=table[order],
            history=dict(sorted(pair for part in parts for pair in part.history.items())),
            first_guess={i: guess for part in parts for i, guess in part.first_guess.items()},
            evaluations=sum(part.evaluations for part in parts),
        )


def range_name(least: float, most: float) -> str:
    """The name of a term that has no word of its own, such as a range from another tool."""
    return f"{least:.15g}" if least == most else f"{least:.15g}..{most:.15g}"


def names_by_rank(counts: np.ndarray) -> list[str]:
    """Low, Middle, High and their kin, for items with these numbers of terms."""
    return [name for count in counts.tolist() for name in _NAMES_BY_RANK[count]]
