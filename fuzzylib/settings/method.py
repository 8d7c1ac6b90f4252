"""Every setting of a method, with its default and its valid range."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    field_validator,
)

from fuzzylib.errors import FuzzyRulesError, suggest
from fuzzylib.measures import RANKINGS
from fuzzylib.settings.algebras import Algebra, Algebras
from fuzzylib.settings.plugins import Plugin
from fuzzylib.settings.registry import FITNESSES, TERM_METHODS, USUAL_TERMS
from fuzzylib.settings.validation import (
    AnyCase,
    Count,
    CountGiven,
    File,
    Model,
    Names,
    Probability,
    existing,
    lowered,
    typed,
)

Miner = Literal["apriori", "fpgrowth"]

DEFAULT_SUPPORT = 0.01
LEARNING = [
    *("terms", "keep", "n_terms", "peaks", "domain", "hedges", "algebras", "options", "seed"),
    *("population", "generations", "crossover", "mutation", "blend", "stall", "learn_support"),
    *("fitness", "k_overlap", "k_coverage", "k_usage", "k_resolution", "k_reach"),
]
"""The keywords of the library's `learn`."""
SEARCH = ("miner", "t_norm", "max_length")
SIDES = ("antecedent", "consequent")

_IMPLIED: dict[str, dict[str, Any]] = {
    "ga": {"n_terms": None},
    "ga_published": {
        "n_terms": 4,
        "population": 50,
        "generations": 500,
        "mutation": 0.01,
        "fitness": "book",
    },
    "lateral": {"population": 50, "generations": 100, "fitness": "book", "k_usage": 0.0},
    "hedge": {"keep": "largest", "weighted": True},
}
"""The defaults that some choices of `terms` bring with them."""
Threshold = float | str
"""A fraction, or words of the threshold algebra such as "Less Low"."""


def _chosen(value: Any, built_in: Collection[str], info: ValidationInfo) -> str | None:
    """The name of a built-in, or a user's function as a `Plugin`."""
    if isinstance(value, str) and lowered(value) in built_in:
        return lowered(value)
    return Plugin.parse(value, info.context)


def _one_of(built_in: Collection[str]) -> PlainValidator:
    def check(value: Any, info: ValidationInfo) -> str:
        if choice := _chosen(value, built_in, info):
            return choice
        hint = suggest(str(value), built_in)
        raise ValueError(f"'{value}' is neither a built-in nor a module:function. {hint}")

    return PlainValidator(check)


_AS_IT_IS = PlainSerializer(lambda value: value, return_type=Any)
"""Without this, pydantic would turn a `Plugin` into plain text when settings are merged."""


class Selection(Model):
    """Which rules to keep, and in what order: the config's `rules` block."""

    antecedent: Names | None = None
    consequent: Names | None = None
    min_lift: Annotated[float, Field(ge=0)] | None = None
    max_p: Annotated[float, Field(gt=0, le=1)] | None = None
    drop_redundant: bool = False
    rank_by: Annotated[str, _one_of(RANKINGS), _AS_IT_IS] = "confidence"
    top_k: Count | None = None
    significance: bool = True
    evidence: Annotated[int, Field(ge=0)] = 0


class Discovery(Model):
    """Which findings to look for: the config's `findings` block."""

    count: Annotated[int, Field(ge=0, le=1000)] = 20
    antecedent: Names | None = None
    consequent: Names | None = None
    max_length: Annotated[int, Field(ge=2, le=5)] = 3


class Settings(Model):
    """One method on one data set."""

    seed: Annotated[int, Field(ge=0)] = 0
    sample: Annotated[float, Field(gt=0)] | None = None
    algebras: Algebras = Field(default_factory=Algebras)

    terms: Annotated[str | Path, _AS_IT_IS] = "ga"
    options: dict[str, Any] = Field(default_factory=dict)
    keep: Annotated[Literal["all", "largest"], AnyCase] = "all"
    n_terms: Annotated[int, Field(ge=2, le=7)] | None = USUAL_TERMS
    peaks: Annotated[list[float], Field(min_length=1, max_length=7)] | None = None
    domain: tuple[float, float] | None = None
    hedges: Annotated[int, Field(ge=0, le=3)] = 1

    population: Annotated[int, Field(ge=4, le=10_000)] = 16
    generations: Annotated[int, Field(ge=0, le=100_000)] = 30
    crossover: Probability = 0.8
    mutation: Probability = 0.6
    blend: Probability = 0.35
    stall: Count | None = None
    fitness: Annotated[str, _one_of(FITNESSES), _AS_IT_IS] = "reach"
    k_overlap: Annotated[float, Field(ge=0)] = 1.0
    k_coverage: Annotated[float, Field(ge=0)] = 1.0
    k_usage: Annotated[float, Field(ge=0)] = 1.0
    k_resolution: Annotated[float, Field(ge=0)] = 0.1
    k_reach: Annotated[float, Field(ge=0)] = 1.0
    learn_support: Threshold | None = None

    miner: Annotated[Miner, AnyCase] = "apriori"
    t_norm: Annotated[Literal["minimum", "product"], AnyCase] = "minimum"
    weighted: bool = False
    min_support: Threshold | None = None
    min_confidence: Threshold = 0.5
    max_length: Count | None = None
    max_itemsets: Count = 2_000_000
    max_rules: Count = 5_000_000
    rules: Selection = Field(default_factory=Selection)
    findings: Discovery = Field(default_factory=Discovery)
    score: File | None = None
    public: bool = False

    @field_validator("terms", mode="plain")
    @classmethod
    def _method_or_file(cls, value: Any, info: ValidationInfo) -> str | Path:
        if method := _chosen(value, TERM_METHODS, info):
            return method
        if not Path(str(value)).suffix:
            hint = suggest(str(value), TERM_METHODS)
            raise ValueError(
                f"'{value}' is not a method, a file of terms or a module:function. {hint}"
            )
        return existing(Path(str(value)), info)

    @field_validator("options")
    @classmethod
    def _typed_options(cls, options: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        for name in options:
            if not name.isidentifier() or name in ("n_terms", "rng"):
                raise ValueError(f"'{name}' cannot name an option")
        # A config's values arrive as text. The library's have no context, and keep their types.
        return {name: typed(value) for name, value in options.items()} if info.context else options

    @field_validator("min_support", "min_confidence", "learn_support", mode="before")
    @classmethod
    def _fraction_or_words(cls, value: Any, info: ValidationInfo) -> Threshold | None:
        if value is None and info.field_name != "min_confidence":
            return None
        text = "".join(str(value).split()).replace(",", ".")
        if word := Algebra().build().parse(text):
            return word.name
        zero_allowed = info.field_name == "min_confidence"
        valid = "from 0 to 1" if zero_allowed else "above 0 and at most 1"
        expected = f"must be a fraction {valid}, a percentage or words such as 'Less Low'"
        try:
            number = float(text[:-1] + "e-2" if text.endswith("%") else text)
        except ValueError:
            raise ValueError(f"{expected}, not '{value}'") from None
        if 0 < number <= 1 or (number == 0 and zero_allowed):
            return number
        if number > 1 and number.is_integer() and not zero_allowed and "%" not in text:
            raise CountGiven(f"{expected}, not {value}", int(number))
        raise ValueError(f"{expected}, not {value}")

    @field_validator("peaks", "domain")
    @classmethod
    def _rising(cls, values: Any) -> Any:
        if values is not None and list(values) != sorted(set(values)):
            raise ValueError(f"the values must rise, unlike {list(values)}")
        return values

    @field_validator("sample")
    @classmethod
    def _fraction_or_count(cls, size: float | None) -> float | None:
        if size is not None and size > 1 and not size.is_integer():
            raise ValueError(f"must be a fraction up to 1 or a whole number, not {size}")
        return size

    def resolved(self) -> Self:
        """These settings with what `terms` implies, once nothing more will be merged in."""
        if self.terms == "fixed" and self.peaks is None:
            raise FuzzyRulesError("peaks: `terms: fixed` needs them, such as [1, 6, 24]")
        if self.terms == "hedge_tuned" and self.n_terms not in (3, 5, 7):
            raise FuzzyRulesError("n_terms: `terms: hedge_tuned` takes 3, 5 or 7")
        if self.n_terms is None and self.terms != "ga":
            raise FuzzyRulesError("n_terms: only `terms: ga` can do without a number, from 2 to 7")
        implied = _IMPLIED.get(str(self.terms), {})
        unset = {key: implied[key] for key in implied.keys() - self.model_fields_set}
        return self.model_copy(update=unset)

    def reset(self, keys: Iterable[str]) -> Self:
        """These settings with some of them back at their defaults."""
        fields = Settings.model_fields
        defaults = {key: fields[key].get_default(call_default_factory=True) for key in keys}
        return self.model_copy(update=defaults)

    @property
    def discovery(self) -> Discovery:
        """The `findings` block, with the sides of the `rules` block if it names none itself."""
        if self.findings.antecedent is None and self.findings.consequent is None:
            return self.findings.model_copy(update=self.rules.model_dump(include=set(SIDES)))
        return self.findings

    @property
    def plugins(self) -> list[Plugin]:
        """The user's own functions among these settings."""
        choices = self.terms, self.fitness, self.rules.rank_by
        return [choice for choice in choices if isinstance(choice, Plugin)]

    @property
    def support(self) -> float:
        """The minimum support as a number. If none was given, mining may yet raise it."""
        return self._number(self.min_support or DEFAULT_SUPPORT)

    @property
    def confidence(self) -> float:
        """The minimum confidence as a number."""
        return self._number(self.min_confidence)

    @property
    def product(self) -> bool:
        """Whether the t-norm is the product of degrees, and not their minimum."""
        return self.t_norm == "product"

    @property
    def large_support(self) -> float:
        """The support at which the GA counts a term as large."""
        return self._number(self.learn_support or self.support)

    def _number(self, threshold: Threshold) -> float:
        """Step 1 of the hedge paper: a threshold in words is its term's midpoint."""
        if isinstance(threshold, str) and (
            word := self.algebras.thresholds.build().parse(threshold)
        ):
            return word.value
        return float(threshold)
