"""The library's records and settings as JSON, and back. Reading one never runs code."""

import dataclasses
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from fuzzylib.settings.plugins import Plugin

TAG = "$type"
_SCALARS = (type(None), bool, int, float, str)


def encode(value: Any, special: Callable[[Any, str], Any] | None = None, name: str = "") -> Any:
    """The value in a form that JSON can hold.

    `special` is called first on each value that is not a plain scalar, with its dotted name. It
    returns an encoding of its own, or None to leave the value to the usual one.
    """
    if type(value) in _SCALARS:
        return value
    if special and (encoded := special(value, name)) is not None:
        return encoded

    def each(named: Mapping[Any, Any]) -> list[Any]:
        return [encode(inner, special, f"{name}.{key}") for key, inner in named.items()]

    if isinstance(value, Plugin):
        return {TAG: "plugin", "name": str(value), "folder": str(value.folder)}
    if isinstance(value, Path):
        return {TAG: "path", "path": str(value)}
    if fields := _field_names(type(value)):
        values = each({field: getattr(value, field) for field in fields})
        kind = f"{type(value).__module__}:{type(value).__name__}"
        return {TAG: kind, **dict(zip(fields, values, strict=True))}
    if isinstance(value, dict):
        # Dotted names become file names, so any key that is not a plain word is numbered instead.
        worded = all(str(key).isidentifier() and str(key).islower() for key in value)
        values = each(value if worded else dict(enumerate(value.values())))
        if all(type(key) is str and key != TAG for key in value):
            return dict(zip(value, values, strict=True))
        return {TAG: "dict", "keys": encode(list(value), special), "values": values}
    # A list of names can be long, and needs no encoding.
    if type(value) is list and set(map(type, value)) <= {str}:
        return value
    if isinstance(value, list | tuple):
        values = each(dict(enumerate(value)))
        return values if isinstance(value, list) else {TAG: "tuple", "values": values}
    # What is left is a subclass of str or a NumPy scalar.
    return value if isinstance(value, str) else value.item()


def decode(encoded: dict[str, Any]) -> Any:
    """An `object_hook` for the JSON reader."""
    match encoded.pop(TAG, None):
        case None:
            return encoded
        case "plugin":
            return Plugin.at(encoded["name"], Path(encoded["folder"]))
        case "path":
            return Path(encoded["path"])
        case "tuple":
            return tuple(encoded["values"])
        case "dict":
            return dict(zip(encoded["keys"], encoded["values"], strict=True))
        case kind:
            module, _, name = kind.partition(":")
            ours = module.startswith("fuzzylib.") and "__" not in module
            record = getattr(import_module(module), name, None) if ours else None
            if not (record and _field_names(record)):
                raise ValueError(f"{kind} is not one of the library's records")
            return getattr(record, "model_construct", record)(**encoded)


def _field_names(kind: Any) -> list[str]:
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(getattr(kind, "_fields", None) or getattr(kind, "model_fields", ()))
