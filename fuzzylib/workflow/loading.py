"""From the config that Snakemake was given to a checked `Project`."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import yaml

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.settings.config import Config, Setup, merge, read_yaml
from fuzzylib.settings.plugins import check_options
from fuzzylib.settings.recipe import refuse_idle
from fuzzylib.settings.source import Source
from fuzzylib.settings.trials import batches, trials_for
from fuzzylib.settings.validation import CountGiven
from fuzzylib.workflow.digests import user_files
from fuzzylib.workflow.launcher import PIPELINE


class Project:
    """A config's setups and trials, by data set. `file` stands for the config in the ledger."""

    def __init__(self, given: Mapping[str, Any], folder: Path, file: Path) -> None:
        try:
            self.config = config = Config.parse(given, folder)
            self.setups = {name: config.setups(name) for name in config.datasets}
            self.swept = {name: config.swept_setups(name, folder) for name in config.datasets}
        except CountGiven as error:
            raise _with_fraction(error, given, folder) from None
        settings = [setup.settings for setup in self.all_setups()]
        plugins = {plugin for method in settings for plugin in method.plugins}
        check_options({option for method in settings for option in method.options}, plugins)
        self._refuse_idle_settings()
        self.files = user_files([(s.source, s.ratings, s.settings) for s in self.all_setups()])
        self.batches = {
            name: batches(
                trials_for(
                    setups, self.swept[name], config.compare_settings(name), timing=config.timing
                ),
                config.shards,
            )
            for name, setups in self.setups.items()
        }
        output = (folder / config.output.expanduser()).resolve()
        if set(relative := os.path.relpath(output)) & set("{}"):
            raise FuzzyRulesError("output: Snakemake takes { and } for a wildcard; avoid them")
        # Snakemake backs results up under their own paths, which must not lead out of .snakemake.
        self.output = output if relative.startswith("../..") else Path(relative)
        self.folder, self.file = folder, os.path.relpath(file.resolve(), output)

    @classmethod
    def of_workflow(cls, config: dict[str, Any], workflow: Any, *, module: bool) -> Self:
        """The project of a running Snakemake workflow.

        Its config files are read again, because Snakemake's YAML turns an item called 007 into 7.
        """
        if module:
            files = [Path(file) for file in workflow.configfiles]
            blocks = [block for file in files for block in _blocks_of(file)]
            file = files[-1] if files else Path(workflow.main_snakefile)
            return cls(_as_written(config, blocks), Path.cwd(), file)
        files, overrides = list(workflow.overwrite_configfiles), workflow.config_settings.config
        if not files and "datasets" not in overrides:
            here = Path("config.yaml")
            files = [here if here.exists() or not (PIPELINE / here).exists() else PIPELINE / here]
        file = files[0].absolute() if files else Path("--config").absolute()
        return cls(merge([*map(read_yaml, files), overrides]), file.parent, file)

    def _refuse_idle_settings(self) -> None:
        """Refuse a setting that its method never uses.

        Only a method's own block is checked, since the settings around it may be meant for others.
        """
        for dataset, setups in self.setups.items():
            for name, method in (
                self.config.datasets[dataset].methods or self.config.methods
            ).items():
                runs = [s.settings for s in [*setups, *self.swept[dataset]] if s.method == name]
                # A data set may overrule the `terms` that the method's settings were written for.
                if "terms" in method.model_fields_set:
                    runs.append(method)
                refuse_idle(method.model_fields_set, runs, f"methods.{name}: ")

    def all_setups(self) -> list[Setup]:
        by_dataset = [*self.setups.values(), *self.swept.values()]
        return [setup for setups in by_dataset for setup in setups]

    def setup(self, wildcards: Any) -> Setup:
        return {setup.method: setup for setup in self.setups[wildcards.dataset]}[wildcards.method]


def _blocks_of(file: Path) -> list[Any]:
    """Every block of keys in a file, at any depth, with its scalars as they were written."""

    def inside(block: Any) -> Iterator[Any]:
        if isinstance(block, dict):
            yield block
            for inner in block.values():
                yield from inside(inner)

    with suppress(FuzzyRulesError):
        return list(inside(read_yaml(file)))
    return []


def _as_written(value: Any, written: list[Any]) -> Any:
    """A value that Snakemake read, with its spelling from the same place in one of the blocks."""
    if isinstance(value, Mapping):
        blocks = [block for block in written if isinstance(block, dict)]
        names = [_as_written(key, [name for block in blocks for name in block]) for key in value]
        return {
            name: _as_written(inner, [block[name] for block in blocks if name in block])
            for name, inner in zip(names, value.values(), strict=True)
        }
    if isinstance(value, list):
        lists = [listed for listed in written if isinstance(listed, list)]
        return [
            _as_written(inner, [listed[at] for listed in lists if at < len(listed)])
            for at, inner in enumerate(value)
        ]
    if isinstance(value, str | None):
        return value
    for text in written:
        with suppress(yaml.YAMLError, ValueError):
            if isinstance(text, str) and repr(yaml.safe_load(text)) == repr(value):
                return text
    return value


def _with_fraction(error: CountGiven, given: Mapping[str, Any], folder: Path) -> FuzzyRulesError:
    """The error for a count that was given in place of a share, with the share that it comes to.

    That needs the data set's number of transactions, so it is left out if the data cannot be read.
    """
    from fuzzylib.reading.layouts import read

    with suppress(FuzzyRulesError, KeyError, TypeError, AttributeError, StopIteration):
        datasets = given["datasets"]
        named = [name for name in datasets if str(error).startswith(f"datasets.{name}.")]
        dataset = datasets[next(iter(named or datasets))]
        source = {key: value for key, value in dataset.items() if key in Source.model_fields}
        return error.explained(len(read(Source.parse(source, folder))))
    return FuzzyRulesError(f"{error}. Divide a count by the number of transactions.")
