"""The settings of the three hedge algebras: for thresholds, importance and quantities."""

from typing import Self

from pydantic import Field, model_validator

from fuzzylib.core.algebra import HedgeAlgebra
from fuzzylib.settings.validation import Model, Share


class Algebra(Model):
    """fm(low) and the measures of the four hedges. The defaults are those for thresholds."""

    low: Share = 0.3
    very: Share = 0.25
    more: Share = 0.25
    possibly: Share = 0.25
    less: Share = 0.25

    @model_validator(mode="after")
    def _hedges_sum_to_one(self) -> Self:
        total = self.very + self.more + self.possibly + self.less
        if abs(total - 1) > 1e-9:
            raise ValueError(f"very, more, possibly and less must sum to 1, not {total:g}")
        return self

    def build(self) -> HedgeAlgebra:
        return HedgeAlgebra(**dict(self))


class ImportanceAlgebra(Algebra):
    low: Share = 0.6
    very: Share = 0.3
    more: Share = 0.2
    possibly: Share = 0.2
    less: Share = 0.3

    def build(self) -> HedgeAlgebra:
        return HedgeAlgebra(**dict(self), generators=("Unimportant", "Important"))


class QuantityAlgebra(Algebra):
    low: Share = 0.6
    very: Share = 0.15
    less: Share = 0.35


class Algebras(Model):
    thresholds: Algebra = Field(default_factory=Algebra)
    importance: ImportanceAlgebra = Field(default_factory=ImportanceAlgebra)
    quantities: QuantityAlgebra = Field(default_factory=QuantityAlgebra)
