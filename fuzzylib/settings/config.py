"""A config file: data sets, methods and a sweep, resolved into the settings of each run."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from fuzzylib.errors import FuzzyRulesError, suggest
from fuzzylib.settings.figures import FigureSettings
from fuzzylib.settings.method import Settings
from fuzzylib.settings.source import Source
from fuzzylib.settings.validation import Count, File, Model, Share

DEFAULT_METHODS = {
    "ga_apriori": {"terms": "ga", "miner": "apriori"},
    "hedge_fpgrowth": {"terms": "hedge", "miner": "fpgrowth"},
}
MAX_SWEEP_POINTS = 10_000
_BLOCKS = {"methods", "sweep", "compare", "figures"}
"""The keys of a data set that are no part of a method's settings or of its source."""


def _folder_names(named: dict[str, Any]) -> dict[str, Any]:
    """Data sets and methods name folders, which some file systems compare without case."""
    if not named:
        raise ValueError("name at least one")
    for name in named:
        reserved = name.lower() in ("figures", "tables", "_study") or name.endswith(
            (".csv", ".json", ".html")
        )
        if reserved or not re.fullmatch(r"\w([\w .+-]{0,78}[\w+-])?", name):
            raise ValueError(
                f"'{name}' cannot name a results folder; use letters, digits, spaces and _ . + -"
            )
    if len({name.casefold() for name in named}) < len(named):
        raise ValueError("two names differ only in case")
    return named


Methods = Annotated[dict[str, Settings], AfterValidator(_folder_names)]


def _dotted(grid: Any) -> Any:
    """A sweep's nested keys as dotted ones, each with plain values."""
    if not isinstance(grid, Mapping):
        return grid
    flat: dict[str, Any] = {}
    for key, values in grid.items():
        if str(key).partition(".")[0] in Config.model_fields.keys() - Settings.model_fields.keys():
            raise ValueError(f"'{key}' cannot be swept")
        if isinstance(values, list) and any(isinstance(value, Mapping) for value in values):
            raise ValueError(f"sweep the keys inside '{key}' one by one, as '{key}.name: [...]'")
        nested = isinstance(values, Mapping)
        flat |= _dotted({f"{key}.{k}": v for k, v in values.items()}) if nested else {key: values}
    return flat


Sweep = Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], BeforeValidator(_dotted)]


class CompareSettings(Model):
    """How methods are compared: the config's `compare` block."""

    repeats: Annotated[int, Field(ge=0, le=1000)] = 3
    holdout: Share = 0.3
    folds: Annotated[int, Field(ge=2, le=100)] | None = None
    rules: Count = 100
    miners: bool = True
    in_sweep: bool = False

    @model_validator(mode="after")
    def _one_way_to_split(self) -> Self:
        if self.folds and "holdout" in self.model_fields_set:
            raise ValueError("give either `holdout` or `folds`")
        return self


class Dataset(Settings, Source):
    """A source, and whatever it overrides."""

    importance: File | None = None
    methods: Methods | None = None
    sweep: Sweep | None = None
    compare: CompareSettings | None = None
    figures: FigureSettings | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.path is None) == (self.simulate is None):
            raise ValueError("give either `path` or `simulate`")
        return self


@dataclass(frozen=True)
class Setup:
    """Everything that decides one method's rules on one data set."""

    dataset: str
    method: str
    source: Source
    importance: Path | None
    settings: Settings
    swept: dict[str, Any]

    @property
    def ratings(self) -> Path | None:
        """The table of importance, if the method uses it."""
        return self.importance if self.settings.weighted else None


class Config(Settings):
    """The whole file. A setting comes from the sweep, the data set, the method or here."""

    output: Path = Path("results")
    datasets: Annotated[dict[str, Dataset], AfterValidator(_folder_names)]
    methods: Methods = Field(default=DEFAULT_METHODS, validate_default=True)
    sweep: Sweep | None = None
    compare: CompareSettings = Field(default_factory=CompareSettings)
    figures: FigureSettings = Field(default_factory=FigureSettings)
    timing: bool = False
    shards: Annotated[Count, Field(le=1000)] = 2

    @model_validator(mode="before")
    @classmethod
    def _methods_by_name(cls, given: Any) -> Any:
        """A data set may list the names of the methods to run on it."""
        if not isinstance(given, Mapping) or not isinstance(given.get("datasets"), Mapping):
            return given
        known, datasets = given.get("methods") or DEFAULT_METHODS, dict(given["datasets"])
        for name, dataset in datasets.items():
            if isinstance(dataset, Mapping) and isinstance(dataset.get("methods"), list):
                chosen = list(map(str, dataset["methods"]))
                if unknown := next((method for method in chosen if method not in known), None):
                    hint = suggest(unknown, known)
                    raise ValueError(f"datasets.{name}.methods: no method '{unknown}'. {hint}")
                datasets[name] = {**dataset, "methods": {key: known[key] for key in chosen}}
        return {**given, "datasets": datasets}

    def compare_settings(self, dataset: str) -> CompareSettings:
        overrides = self.datasets[dataset].compare or CompareSettings()
        no_folds = {"folds": None} if "holdout" in overrides.model_fields_set else {}
        return self.compare.model_copy(update=no_folds | overrides.model_dump(exclude_unset=True))

    def figure_settings(self, dataset: str) -> FigureSettings:
        overrides = self.datasets[dataset].figures or FigureSettings()
        return self.figures.model_copy(update=overrides.model_dump(exclude_unset=True))

    def grid(self, dataset: str) -> Sweep:
        """The data set's sweep, or else that of the whole config."""
        if (sweep := self.datasets[dataset].sweep) is not None:
            return sweep
        return self.sweep or {}

    def setups(self, dataset: str) -> list[Setup]:
        """One setup for each method."""
        methods = self.datasets[dataset].methods or self.methods
        return [self._setup(dataset, name, method, {}) for name, method in methods.items()]

    def swept_setups(self, dataset: str, folder: Path) -> list[Setup]:
        """One setup for each method and combination of swept values."""
        grid = self.grid(dataset)
        if not grid:
            return []
        if (size := math.prod(map(len, grid.values()))) > MAX_SWEEP_POINTS:
            raise FuzzyRulesError(f"sweep: {size:,} points; the limit is {MAX_SWEEP_POINTS:,}")
        return [
            self._setup(dataset, name, method, dict(zip(grid, values, strict=True)), folder)
            for name, method in (self.datasets[dataset].methods or self.methods).items()
            for values in itertools.product(*grid.values())
        ]

    def _setup(
        self,
        dataset: str,
        name: str,
        method: Settings,
        swept: dict[str, Any],
        folder: Path | None = None,
    ) -> Setup:
        of_dataset = self.datasets[dataset].model_dump(exclude_unset=True, exclude=_BLOCKS)
        of_method = method.model_dump(exclude_unset=True)
        # A data set overrides the methods that it shares with others, but not its own.
        shared = self.methods.get(name) == method
        layers = [
            self.model_dump(exclude_unset=True, include=set(Settings.model_fields)),
            *([of_method, of_dataset] if shared else [of_dataset, of_method]),
            *(_nested(key, value) for key, value in swept.items()),
        ]
        whole = Dataset.parse(merge(layers), folder, "sweep" if swept else name)
        try:
            settings = _part(Settings, whole).resolved()
        except FuzzyRulesError as error:
            raise FuzzyRulesError(f"methods.{name}.{error}") from None
        values = {key: reduce(_inside, key.split("."), whole) for key in swept}
        return Setup(dataset, name, _part(Source, whole), whole.importance, settings, values)


def _inside(block: Any, key: str) -> Any:
    return block[key] if isinstance(block, Mapping) else getattr(block, key)


def _part(model: Any, whole: Dataset) -> Any:
    """The `Settings` or the `Source` within a data set's keys, which are already validated."""
    values = {key: getattr(whole, key) for key in model.model_fields}
    return model.model_construct(whole.model_fields_set & values.keys(), **values)


def _nested(dotted: str, value: Any) -> dict[str, Any]:
    """From "rules.top_k" and 5 to {"rules": {"top_k": 5}}."""
    return reduce(lambda inner, key: {key: inner}, reversed(dotted.split(".")), value)


def merge(layers: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Later layers override earlier ones, key by key at every depth."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
            merged[key] = merge([merged[key], value]) if both else value
    return merged


class _Loader(yaml.SafeLoader):
    """Leaves scalars as text for the models to type, so items called 007 or NO keep their names."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"'{key.value}' is set twice", key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


_Loader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}


def read_yaml(path: Path) -> dict[str, Any]:
    """The keys and values of a config file, not yet validated."""
    try:
        given = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise FuzzyRulesError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise FuzzyRulesError(f"{path}{where}: {error.problem}") from None
    except yaml.YAMLError:
        raise FuzzyRulesError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    if not isinstance(given, dict):
        raise FuzzyRulesError(f"{path}: expected keys and values, such as `datasets:`")
    return given
