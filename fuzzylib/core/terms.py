"""`Terms`: the named fuzzy sets of every item."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from fuzzylib.common.names import fold, positions
from fuzzylib.common.notebook import SHOWN, html_table
from fuzzylib.core.algebra import HEDGES
from fuzzylib.errors import FuzzyRulesError, NoSuchTermError, suggest

SHAPES = ("triangle", "bin", "hedge", "category")
TRIANGLE, BIN, HEDGE, CATEGORY = range(4)
"""Between its feet a triangle rises to 1 at its peak and falls again; an infinite foot makes a
shoulder. On [left, right) a bin has degree 1, and a hedge term has the value itself, scaled from
`low` to `high`. A category has degree 1 where the item has the term's name."""

TERM = np.dtype(
    [
        ("item", np.int64),
        ("shape", np.int64),
        ("left", float),
        ("peak", float),
        ("right", float),
        ("low", float),
        ("high", float),
        ("support", float),
        ("kept", bool),
        ("bought", bool),
        ("least", float),
        ("most", float),
    ],
    align=True,
)
HISTORY = np.dtype([("fitness", float), ("suitability", float), ("large_terms", float)])

_HEDGED = tuple(f"{hedge} " for hedge in HEDGES)
_NAMES_BY_RANK = [
    [],
    ["Any"],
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
    table : a `TERM` record for each term. `support` is on the data that it was made from, and
        only terms that are `kept` are mined. `fuzzify` fills in what sentences say of a term: its
        range from `least` to `most` in that data, and whether the values are amounts `bought`.
    history : for each item that a GA searched, a `HISTORY` record of each generation's best.
    first_guess : for each such item, the corners of the first generation's best triangles.
    evaluations : the number of chromosomes that the GA evaluated.
    """

    items: list[str]
    labels: list[str]
    names: list[str]
    table: np.ndarray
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

    def text_of(self, term: int) -> str:
        """A term as tables write it: item=Term."""
        return f"{self.label_of(term)}={self.names[term]}"

    def select(self, chosen: np.ndarray) -> Self:
        """The terms at a mask or an array of positions, without the GA's records."""
        places = np.arange(len(self))[chosen]
        return type(self)(
            self.items, self.labels, [self.names[t] for t in places], self.table[places]
        )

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
            own = np.flatnonzero(self.table["item"] == known[fold(name[:cut])]).tolist()
            term = name[cut + 1 :]
            called = [t for t in own if cut == len(name) or self._is_called(t, term)]
            if cut < len(name) and not called:
                hint = suggest(term, [self.names[t] for t in own])
                raise NoSuchTermError(f"{key}: '{name[:cut]}' has no term '{term}'. {hint}")
            chosen[called] = True
        return chosen

    def _is_called(self, term: int, name: str) -> bool:
        """A hedged term such as Very High is a part of High."""
        own, is_hedged = fold(self.names[term]), self.names[term].startswith(_HEDGED)
        is_hedged &= self.table["shape"][term] != CATEGORY
        return own == fold(name) or (is_hedged and own.endswith(f" {fold(name)}"))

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


def names_by_rank(counts: np.ndarray) -> list[str]:
    """Low, Middle, High and their kin, for items with these numbers of terms."""
    return [name for count in counts.tolist() for name in _NAMES_BY_RANK[count]]
