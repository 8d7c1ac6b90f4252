"""What a set of results was made from."""

import json
import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fuzzylib.workflow.digests import digest, versions
from fuzzylib.workflow.loading import Project


def provenance(project: Project) -> dict[str, Any]:
    """Paths are relative to the config's folder, as the config's own are."""
    config, folder = project.config, project.folder

    def relative(path: Path) -> str:
        return os.path.relpath(folder / path, folder)

    tools = {name: version(name) for name in ("fuzzyrules", "snakemake")}
    record = {
        "versions": {**tools, "python": platform.python_version(), **versions()},
        "inputs": {relative(file): f"sha256:{digest(file)}" for file in project.files},
        "config": config.model_dump(exclude_unset=True),
        "timing": config.timing,
        "shards": config.shards,
        "datasets": {
            name: setups[0].source.model_dump()
            | {"importance": setups[0].importance, "sweep": config.grid(name)}
            | {"compare": config.compare_settings(name).model_dump()}
            | {"figures": config.figure_settings(name).model_dump()}
            for name, setups in project.setups.items()
        },
        "settings": {
            name: {setup.method: setup.settings.model_dump() for setup in setups}
            for name, setups in project.setups.items()
        },
    }
    return json.loads(json.dumps(record, default=relative))
