"""Hedge algebras: words such as "Very Low" as intervals of [0, 1].

After Phuong, Khang and Trung, CEUR-WS 1494. A term is a generator under any number of hedges,
and fm(hedge x) = mu(hedge) fm(x) is the length of its interval.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

HEDGES = ("Less", "Possibly", "More", "Very")
ORDINARY = (0.25, 0.75)
"""The interval of the importance Ordinary, which is neither generator."""
_SHORT = {"Low": "l", "High": "h", "Unimportant": "ui", "Important": "i"}
_HEDGE = "|".join([*HEDGES, *(hedge[0] for hedge in HEDGES)]).lower()
_DEEPEST_WORDS = 12
"""The ladder goes this many hedges below its lowest word with one hedge."""
_DECIMALS = 15
"""Rounding to this many decimals removes floating-point noise from the ends of intervals."""


class Word(NamedTuple):
    """A term of the algebra. `direction` is the way that Very moves it: -1 down, +1 up."""

    name: str
    left: float
    right: float
    direction: int

    @property
    def value(self) -> float:
        """The interval's midpoint."""
        return round((self.left + self.right) / 2, _DECIMALS)


@dataclass(frozen=True)
class HedgeAlgebra:
    """Two generators and four hedges.

    `low` is fm of the first generator, and the second has the rest. The next four fields are the
    hedges' measures mu, which sum to 1.

    >>> HedgeAlgebra(0.3, 0.25, 0.25, 0.25, 0.25).parse("less low").value
    0.2625
    """

    low: float
    very: float
    more: float
    possibly: float
    less: float
    generators: tuple[str, str] = ("Low", "High")

    def words(self, hedges: int) -> list[Word]:
        """Every term with that many hedges, from lowest to highest."""
        if hedges == 0:
            low, high = self.generators
            return [Word(low, 0.0, self.low, -1), Word(high, self.low, 1.0, 1)]
        return [child for word in self.words(hedges - 1) for child in self.children(word)]

    def children(self, word: Word) -> list[Word]:
        """The four hedged forms of a term, from lowest to highest."""
        children, left = [], word.left
        for hedge in HEDGES[:: word.direction]:
            right = round(left + getattr(self, hedge.lower()) * (word.right - word.left), _DECIMALS)
            # Less and Possibly both move a term against its direction. Very strengthens Less, so
            # it moves that child further back. It weakens Possibly, so that direction stays.
            direction = -word.direction if hedge == "Less" else word.direction
            children.append(Word(f"{hedge} {word.name}", left, right, direction))
            left = right
        return children

    def parse(self, text: str) -> Word | None:
        """The term written in full or by initials ("very low", "VL"), if it is one."""
        letters = re.sub(r"[\s_-]", "", text.casefold())
        for word in self.words(0):
            generator = f"{word.name.lower()}|{_SHORT[word.name]}"
            if match := re.fullmatch(f"((?:{_HEDGE})*)(?:{generator})", letters):
                for hedge in reversed(re.findall(_HEDGE, match[1])):
                    word = next(c for c in self.children(word) if c.name[0] == hedge[0].upper())
                return word
        return None

    def ladder(self) -> list[Word]:
        """The words for a support or confidence, which gets the highest one that it reaches.

        They are the terms with one hedge, then ever more hedges below the lowest of those.
        """
        words = self.words(1)
        for _ in range(_DEEPEST_WORDS):
            lowest = words[0]
            words = [word for word in self.children(lowest) if word.value < lowest.value] + words
        return words
