# The config, and the functions from which the rules take their paths and params.
# The top of the Snakefile explains the words: key, entry, result and receipt.

import os
import re
import sys
from dataclasses import replace

from fuzzylib.output import catalogue
from fuzzylib.settings.recipe import Recipe, Sampling
from fuzzylib.settings.trials import origin_of_terms
from fuzzylib.workflow.digests import KEY, user_files
from fuzzylib.workflow.launcher import PIPELINE
from fuzzylib.workflow.ledger import CACHE
from fuzzylib.workflow.pipeline import Pipeline
from fuzzylib.workflow.provenance import provenance
from fuzzylib.workflow.resources import Needs

# Snakemake gives a Snakefile a name only when it is imported as a module.
pipeline = Pipeline(config, workflow, rules, module=__name__ is not None)
project, made_by, needs = pipeline.project, pipeline.made_by, Needs(pipeline.project)
setup = project.setup

# Snakemake deletes only the files that a rule names. So under --delete-all-output, the rule `all`
# names every file that earlier runs wrote.
DELETING = any(option.startswith("--delete-a") for option in sys.argv)
DATASETS = "|".join(map(re.escape, project.setups))
METHODS = "|".join(sorted({re.escape(each.method) for each in project.all_setups()}))


def patterns(folder, names, endings):
    """Regular expressions for files that the catalogue names. A method's name is captured."""
    blanks = {"method": f"({METHODS})", "setting": r"[\w.]+", "measure": r"\w+"}
    return [rf"{folder}/{name.format(**blanks)}\.(?:{endings})" for name in names]


def figure_files(figures):
    names = [name for of_function in figures.values() for name in of_function]
    return patterns("figures", names, "csv|pdf|png|svg|tiff")


# Some results are written only by some runs, so no rule can promise them as outputs. These are
# their paths in a data set's folder, under the rule that may write them.
OCCASIONAL = {
    "tables": [rf"({METHODS})/(?:history|scores|evidence)\.(?:csv|parquet)"],
    "figures": figure_files(catalogue.FIGURES_OF_A_METHOD),
    "compare": [
        *figure_files(catalogue.FIGURES_OF_THE_COMPARISON),
        *patterns("tables", catalogue.TABLES_OF_A_DATA_SET, "csv|tex"),
        r"(?:sweep|splits)\.csv",
    ],
}
OCCASIONAL_RESULTS = "|".join(path for paths in OCCASIONAL.values() for path in paths)
OCCASIONAL_IN_STUDY = "|".join(
    [*figure_files(catalogue.FIGURES_OF_THE_STUDY), r"tables/[a-z-]+\.(?:csv|tex)"]
)


wildcard_constraints:
    dataset=DATASETS,
    method=METHODS,
    shard=r"\d+",
    key=KEY,


def result(path):
    """A path in the output folder."""
    return str(project.output / path)


def result_files(*paths):
    """Results as outputs. `update` keeps Snakemake from deleting one, which may have been edited."""
    return [update(result(path)) for path in paths]


def reported_file(path):
    """A result that Snakemake's own report shows too."""
    return update(report(result(path), category="Results"))


def cache_entry(path):
    """The folder in the cache that holds what a job's script returns."""
    return directory(result(CACHE / path))


def receipt(job):
    """The entry of a job that writes results. Its name has no key, since theirs have none."""
    return cache_entry(f"{job}/receipt")


def log_file(path):
    return result(CACHE / "logs" / f"{path}.log")


def script_file(name):
    """Keys go by content, so the dates of scripts and data files do not matter."""
    return ancient(str(PIPELINE / "scripts" / name))


def keyed(**params):
    """Params that Snakemake does not compare with the last run's, since the key covers them.

    To compare them it would load pandas on every rerun. It passes over a param that is a function
    of `input`, so each is made into one.
    """

    def untracked(given):
        return lambda wildcards, input=None: given(wildcards) if callable(given) else given

    return {name: untracked(given) for name, given in params.items()}


def files_of(settings):
    """The user's files that `settings(wildcards)` names. Relative paths let the project move."""
    return lambda wildcards: [
        ancient(os.path.relpath(file.resolve())) for file in user_files(settings(wildcards))
    ]


def methods(wildcards):
    """The `Setup` of each of a data set's methods."""
    return project.setups[wildcards.dataset]


def setup_to_mine(wildcards):
    """Without the `findings` block, so that a change to that mines and draws nothing again."""
    whole = setup(wildcards)
    return replace(whole, settings=whole.settings.reset(["findings"]))


def source(wildcards):
    return methods(wildcards)[0].source


def figure_settings(wildcards):
    return project.config.figure_settings(wildcards.dataset)


def sampling(wildcards):
    return Sampling.of(setup(wildcards).settings)


def recipe(wildcards):
    return Recipe.of(setup(wildcards).settings)


def item_shards(wildcards):
    return range(project.config.shards if recipe(wildcards).is_slow else 1)


def trial_shards(wildcards):
    return range(len(project.batches[wildcards.dataset]))


def trials(wildcards):
    return project.batches[wildcards.dataset][int(wildcards.shard)]


def reused_methods(wildcards):
    """The methods whose main runs have terms that some of a shard's trials need."""
    needed = {repr(trial.origin_of_terms) for trial in trials(wildcards)}
    return [each for each in methods(wildcards) if repr(origin_of_terms(each)) in needed]


def writer_of(wildcards):
    """The entry of the job that writes an occasional result."""
    if wildcards.dataset == "_study":
        return made_by("study")({})
    for name, paths in OCCASIONAL.items():
        for path in paths:
            if match := re.fullmatch(path, wildcards.file):
                return made_by(name, method=lambda _: match.groups())(wildcards)
