"""`Rules`: the one type of mined rules, findings and the rules of other tools."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from fuzzylib.core.disclosure import is_thin, thin_terms
from fuzzylib.core.rows import lengths_of, used_among
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions


@dataclass(frozen=True, repr=False)
class Rules:
    """Rule i is `antecedents[i]` -> `consequents[i]`, with a value in each of the `measures`.

    An antecedent is a row of indexes into `terms`, padded with -1. The terms are the
    rules' conditions, with their shapes and printed ranges, so a rule set needs nothing else.
    An empty list of findings says `why_empty`.
    """

    terms: Terms
    antecedents: np.ndarray
    consequents: np.ndarray
    measures: dict[str, np.ndarray]
    why_empty: str = ""

    def __len__(self) -> int:
        return len(self.consequents)

    def __repr__(self) -> str:
        return f"<Rules: {len(self):,}>"

    def __getitem__(self, chosen: Any) -> Self:
        """The rules at a slice, a mask or an array of positions."""
        is_places = isinstance(chosen, np.ndarray) and chosen.dtype != bool  # `take` is quicker.
        return replace(
            self,
            antecedents=self.antecedents.take(chosen, 0) if is_places else self.antecedents[chosen],
            consequents=self.consequents[chosen],
            measures={name: values[chosen] for name, values in self.measures.items()},
        )

    @property
    def are_findings(self) -> bool:
        """Findings are counted by their printed ranges, and other rules by their degrees."""
        return "hits" in self.measures

    @property
    def lengths(self) -> np.ndarray:
        """The number of terms in each rule, with its consequent."""
        return lengths_of(self.antecedents) + 1

    def with_measures(self, **measures: np.ndarray) -> Self:
        return replace(self, measures=self.measures | measures)

    def compact(self) -> Self:
        """The same rules, with only the terms that they use."""
        used = used_among(len(self.terms), self.antecedents, self.consequents)
        antecedents = np.where(self.antecedents < 0, -1, np.searchsorted(used, self.antecedents))
        antecedents = antecedents.astype(np.int32)
        consequents = np.searchsorted(used, self.consequents)
        return replace(
            self, terms=self.terms.select(used), antecedents=antecedents, consequents=consequents
        )

    def are_thin(self, data: Transactions) -> np.ndarray:
        """Which of the rules of this data may not be passed on; see `core.disclosure`."""
        if data.may_be_people:
            return is_thin(self.measures["count"])
        thin = np.append(thin_terms(self.terms, data), False)  # The last stands for padding.
        return thin[self.consequents] | thin[self.antecedents].any(axis=1)

    def antecedent_terms(self) -> Terms:
        return self.terms.select(used_among(len(self.terms), self.antecedents))

    def leading(self, count: int) -> Self:
        """The first rules that are not redundant."""
        return self[np.flatnonzero(~self.measures["redundant"])[:count]]


def padded_antecedents(antecedents: Sequence[Sequence[int]]) -> np.ndarray:
    rows = np.full((len(antecedents), max(map(len, antecedents), default=1)), -1, np.int32)
    for row, conditions in zip(rows, antecedents, strict=True):
        row[: len(conditions)] = conditions
    return rows
