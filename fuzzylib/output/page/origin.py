"""What the page says of how it was made. It names no folder, as that may be a person's name."""

import json
import re
from pathlib import PurePath
from typing import Any

_OF_FILES = {"path", "output", "lookup", "categories", "importance", "terms", "score", "style"}
"""The keys of a config whose values may be paths, also as the last part of a swept key."""
_ROOTED = re.compile(r"(~\w*|\.\.)?/[^/]+/")
"""An option of a plug-in is taken for a path if it starts like one."""


def origin(provenance: dict[str, Any]) -> dict[str, Any]:
    config = _without_folders(provenance["config"], key="")
    return {
        "inputs": [(PurePath(file).name, digest) for file, digest in provenance["inputs"].items()],
        "versions": provenance["versions"],
        "config": json.dumps(config, indent=2, ensure_ascii=False),
    }


def _without_folders(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return {name: _without_folders(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_without_folders(inner, key) for inner in value]
    if isinstance(value, str) and (key.rpartition(".")[2] in _OF_FILES or _ROOTED.match(value)):
        return PurePath(value).name or value
    return value
