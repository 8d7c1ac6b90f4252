"""The settings that say where a data set comes from and how to read it."""

import codecs
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from fuzzylib.common.names import fold
from fuzzylib.errors import suggest
from fuzzylib.settings.validation import AnyCase, Count, File, Model, Names, Share, existing

Layout = Literal["baskets", "lists", "matrix", "table"]
NONE = "none"
"""As `subject` or `time`, it says that there is none, and that none is to be guessed."""
TESTS = ("from", "to", "above", "below", "not")
"""What `where` may ask of a column, besides that it holds one of some values."""


def _file_or_folder(path: Path, info: ValidationInfo) -> Path:
    folder = (info.context or Path()) / path.expanduser()
    return folder.absolute() if folder.is_dir() else existing(path, info)


def _one_or_several(paths: Any) -> Any:
    return [paths] if isinstance(paths, str | Path) else paths


def _as_written(values: Any) -> str | list[str] | None:
    """One value or several as text, which the column's own cells later give a type."""
    if isinstance(values, list | tuple | set):
        return sorted(map(str, values)) if isinstance(values, set) else list(map(str, values))
    return None if values is None else str(values)


def _condition(given: Any) -> Any:
    if not isinstance(given, Mapping):
        return _as_written(given)
    tests = {test: _as_written(values) for test, values in given.items()}
    for test, values in tests.items():
        if test not in TESTS:
            raise ValueError(f"unknown test '{test}'. {suggest(str(test), TESTS)}")
        if test != "not" and isinstance(values, list):
            raise ValueError(f"`{test}` takes one number or date")
    return tests


def _none_if_off(given: Any) -> Any:
    """`false` and `None`, in any case, are other ways to write `none`."""
    return NONE if given is False or (isinstance(given, str) and fold(given) == NONE) else given


def _named_separator(separator: Any) -> Any:
    return {"tab": "\t", r"\t": "\t", "space": " "}.get(str(separator), separator)


FileOrFolder = Annotated[Path, AfterValidator(_file_or_folder)]
Condition = Annotated[Any, AfterValidator(_condition)]
Separator = Annotated[str, Field(pattern=r"^[\t -~]$"), BeforeValidator(_named_separator)]


class Simulation(Model):
    """Seeded random baskets. `planted` adds quantity levels and rules to recover."""

    kind: Annotated[Literal["random", "planted"], AnyCase] = "random"
    transactions: Annotated[int, Field(ge=1, le=50_000_000)] = 10_000
    items: Annotated[int, Field(ge=2, le=1_000_000)] = 64
    basket_size: Count = 10
    max_quantity: Count = 11
    rules: Count = 12
    rule_support: Share = 0.03
    seed: Annotated[int, Field(ge=0)] = 0

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.kind == "planted" and 2 * self.rules > self.items:
            raise ValueError(f"{self.rules} planted rules need at least {2 * self.rules} items")
        if self.transactions * self.basket_size > 500_000_000:
            raise ValueError("transactions times basket_size may be at most 500 million")
        return self


class Source(Model):
    """A file and its layout, or a simulation."""

    path: FileOrFolder | None = None
    simulate: Simulation | None = None
    layout: Annotated[Layout | None, AnyCase] = None

    transaction: Names | None = None
    item: str | None = None
    quantity: str | None = None
    price: str | None = None
    presence_only: bool = False
    label: str | None = None
    exclude: Names = Field(default_factory=list)
    categories: File | None = None
    category: str | None = None

    subject: Annotated[str | None, BeforeValidator(_none_if_off)] = None
    time: Annotated[Names | None, BeforeValidator(_none_if_off)] = None

    where: dict[str, Condition] = Field(default_factory=dict)
    context: Names = Field(default_factory=list)
    lookup: Annotated[list[FileOrFolder], BeforeValidator(_one_or_several)] = Field(
        default_factory=list
    )
    join: dict[str, str] = Field(default_factory=dict)

    columns: Names | None = None
    ignore: Names = Field(default_factory=list)
    nominal: Names = Field(default_factory=list)
    missing: Names | None = None

    sheet: str | None = None
    separator: Separator | None = None
    item_separator: Separator | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    encoding: str | None = None
    header: bool | None = None
    header_line: Count | None = None
    column_names: Names = Field(default_factory=list)

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "ascii")  # Refuses codecs that are not for text, such as hex.
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"'{name}' is not an encoding; try utf-8 or cp1250") from None

    @model_validator(mode="after")
    def _one_answer_on_the_header(self) -> Self:
        if self.header is False and self.header_line:
            raise ValueError("`header_line` contradicts `header: false`")
        return self

    def stated(self, *keys: str) -> list[str]:
        """Those of the keys that are set to something other than their default."""
        fields, keys = Source.model_fields, tuple(k for k in keys if k in self.model_fields_set)
        defaults = {key: fields[key].get_default(call_default_factory=True) for key in keys}
        return [key for key in keys if getattr(self, key) != defaults[key]]

    @property
    def subject_column(self) -> str | None:
        """The column that `subject` names, if it names one."""
        return None if self.subject == NONE else self.subject

    @property
    def time_columns(self) -> list[str]:
        """The columns that `time` names."""
        return [name for name in self.time or () if name != NONE]

    def named_columns(self) -> list[str]:
        """The columns that have a role of their own, unlike those of a matrix's items."""
        roles = [self.item, self.quantity, self.price, self.label]
        if not self.categories:  # Otherwise `category` names a column of that other file.
            roles.append(self.category)
        named = [*(self.transaction or ()), *roles, *self.where, *self.context, *self.join]
        return [name for name in [*named, self.subject_column, *self.time_columns] if name]
