"""The text of many rules or itemsets at once."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import AND
from fuzzylib.core.rows import distinct_rows, lengths_of, renamed, used_among
from fuzzylib.core.terms import Terms
from fuzzylib.output.meanings import phrase
from fuzzylib.output.texts import Texts
from fuzzylib.rules.ruleset import Rules


class Wording:
    """The texts of the terms that some arrays of term indexes use."""

    def __init__(self, terms: Terms, *used: np.ndarray) -> None:
        self._terms, self._used = terms, used_among(len(terms), *used)
        self.items, self.names = self._each(terms.label_of), self._each(terms.names.__getitem__)
        self.texts = self._each(terms.text_of)

    def _each(self, text: Callable[[int], str]) -> list[str]:
        return list(map(text, self._used.tolist()))

    @cached_property
    def phrases(self) -> list[str]:
        return self._each(lambda term: phrase(self._terms, term))

    def places(self, terms: np.ndarray, codes: np.ndarray | None = None) -> np.ndarray:
        """Where the lists of texts have these terms, or the `codes` there. Padding stays -1."""
        places = np.full(len(self._terms) + 1, -1, np.int32)
        places[self._used] = np.arange(len(self._used)) if codes is None else codes
        return renamed(terms.ravel(), places).reshape(terms.shape)

    def of(self, texts: list[str], terms: np.ndarray) -> pa.Array:
        """One text for each term."""
        return Texts.of(texts).strung(self.places(terms)[:, None]).arrow()

    def joined(self, rows: np.ndarray) -> Texts:
        """Each row of terms as tables write it."""
        return Texts.of(self.texts).strung(self.places(rows), AND)

    def lists(self, texts: list[str], rows: np.ndarray) -> pa.Array:
        """A list of texts for each row of terms."""
        offsets = np.append(0, np.cumsum(lengths_of(rows)))
        return pa.LargeListArray.from_arrays(offsets, self.of(texts, rows[rows >= 0]))


class RuleWording(Wording):
    """Many rules share an antecedent, whose text is put together once."""

    def __init__(self, rules: Rules) -> None:
        firsts, self.which = distinct_rows(rules.antecedents)
        self.distinct, self.consequents = rules.antecedents.take(firsts, axis=0), rules.consequents
        super().__init__(rules.terms, self.distinct, self.consequents)

    def antecedents(self) -> pa.Array:
        return self.joined(self.distinct).strung(self.which.astype(np.int32)[:, None]).arrow()

    def sentences(self) -> pa.Array:
        ends = Texts.of([f", then {own}." for own in self.phrases])
        starts = Texts.of(self.phrases).strung(self.places(self.distinct), " and ", "If ")
        halves = np.empty((len(self.which), 2), np.int32)
        halves[:, 0], halves[:, 1] = self.which + len(self.phrases), self.places(self.consequents)
        return ends.followed_by(starts).strung(halves).arrow()
