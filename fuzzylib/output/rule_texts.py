"""The texts of many rules or itemsets at once. Each term's is made once, and Arrow joins them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import AND
from fuzzylib.core.rows import distinct_rows, lengths_of, renamed, used_among
from fuzzylib.core.terms import Terms
from fuzzylib.output.wording import phrase
from fuzzylib.rules import definitions
from fuzzylib.rules.ruleset import Rules


class TermTexts:
    """The texts of the terms that some arrays of term indexes use.

    Attributes
    ----------
    items, names, texts : for each of those terms, such as "milk", "High" and "milk=High".
    """

    def __init__(self, terms: Terms, *used: np.ndarray) -> None:
        self._terms, self._used = terms, used_among(len(terms), *used)
        self.items, self.names = self._each(terms.label_of), self._each(terms.name_of)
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
        return pa.array(texts, pa.large_string()).take(self.places(terms))

    def lists(self, texts: list[str], rows: np.ndarray) -> pa.Array:
        """A list of texts for each row of terms."""
        offsets = np.append(0, np.cumsum(lengths_of(rows)))
        return pa.LargeListArray.from_arrays(offsets, self.of(texts, rows[rows >= 0]))

    def joined(self, texts: list[str], rows: np.ndarray, between: str = AND) -> pa.Array:
        """One text for each row of terms."""
        return pc.binary_join(self.lists(texts, rows), _text(between))


class RuleTexts(TermTexts):
    """Many rules share an antecedent, whose text is put together once.

    Attributes
    ----------
    distinct, which : the different antecedents, and each rule's place among them.
    """

    def __init__(self, rules: Rules) -> None:
        firsts, self.which = distinct_rows(rules.antecedents)
        self.distinct, self.consequents = rules.antecedents.take(firsts, axis=0), rules.consequents
        super().__init__(rules.terms, self.distinct, self.consequents)

    def antecedents(self) -> pa.Array:
        return self.joined(self.texts, self.distinct).take(self.which)

    def sentences(self) -> pa.Array:
        return self._framed(self.phrases, "If ", " and ", ", then ", ".")

    def definitions(self) -> pa.Array:
        conditions = definitions.conditions_as_json(self._terms.select(self._used))
        return self._framed(conditions, *definitions.framing(self._terms))

    def _framed(
        self, texts: list[str], opening: str, between: str, then: str, end: str
    ) -> pa.Array:
        """For each rule: `opening`, its antecedent's texts, `then`, its consequent's, and `end`."""
        antecedents = self.joined(texts, self.distinct, between)
        halves = _concatenated(_text(opening), antecedents).take(self.which)
        return _concatenated(halves, self.of([then + t + end for t in texts], self.consequents))


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())


def _concatenated(first: pa.Array, second: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(first, second, _text(""))
