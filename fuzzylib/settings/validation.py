"""What all settings have in common: their basic types, and errors that name the key at fault."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from fuzzylib.errors import FuzzyRulesError, suggest


class CountGiven(FuzzyRulesError):
    """A count where a support belongs. Whoever knows the data can add the fraction it would be."""

    def __init__(self, message: str, count: int) -> None:
        super().__init__(message)
        self.count = count

    def explained(self, transactions: int) -> FuzzyRulesError:
        fraction = f"{self.count / transactions:.4g}"
        return FuzzyRulesError(
            f"{self}. A count of {self.count} in {transactions:,} transactions is {fraction}."
        )


def existing(path: Path, info: ValidationInfo) -> Path:
    """Paths are relative to the config file, whose folder is the validation context."""
    path = (info.context or Path()) / path.expanduser()
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    return path.absolute()


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def typed(value: Any) -> Any:
    """A value of a config for which no model gives a type. Text such as 007 stays text."""
    if isinstance(value, list):
        return list(map(typed, value))
    if isinstance(value, Mapping):
        return {key: typed(inner) for key, inner in value.items()}
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"[-+]?(0|[1-9]\d*)", value):
        return int(value)
    if re.fullmatch(r"[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?", value):
        return float(value)
    return {"true": True, "false": False}.get(value.lower(), value)


AnyCase = BeforeValidator(lowered)
File = Annotated[Path, AfterValidator(existing)]
Names = Annotated[list[str], BeforeValidator(as_list)]
Count = Annotated[int, Field(ge=1)]
Probability = Annotated[float, Field(ge=0, le=1)]
Share = Annotated[float, Field(gt=0, lt=1)]


class Model(BaseModel):
    """Settings that refuse unknown keys and explain their errors."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest(str(key), cls.model_fields)}")
        return {} if given is None else given  # In YAML, a block with nothing left in it.

    @classmethod
    def parse(cls, given: Any, folder: Path | None = None, where: str = "") -> Self:
        """Validate `given`, or raise a `FuzzyRulesError` that names the key at fault."""
        try:
            return cls.model_validate(given, context=folder)
        except ValidationError as error:
            fault = error.errors()[0]
            path = [where, *(part for part in map(str, fault["loc"]) if "[" not in part)]
            message = fault["msg"].removeprefix("Value error, ")
            if fault["type"] in ("model_type", "dict_type"):
                message = "expected keys and values"
            if fault["type"] not in ("value_error", "missing"):
                message += f", not {fault['input']!r}"
            key = ".".join(filter(None, path))
            message = f"{key}: {message}" if key else message
            if isinstance(cause := fault.get("ctx", {}).get("error"), CountGiven):
                raise CountGiven(message, cause.count) from None
            raise FuzzyRulesError(message) from None
