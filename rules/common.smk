# The config, and the functions from which the rules take their paths and params.

import os
import re
import sys
from dataclasses import replace

from fuzzylib.settings.recipe import Recipe, Rows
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

# Only the ledger knows the names of all results, and Snakemake deletes only what a rule names.
DELETING = any(option.startswith("--delete-a") for option in sys.argv)
DATASETS = "|".join(map(re.escape, project.setups))
METHODS = "|".join(sorted({re.escape(each.method) for each in project.all_setups()}))

# The results that only some runs write, by their paths in a data set's folder and their rules.
FIGURE, TABLE = r"\.(?:csv|pdf|png|svg|tiff)", r"\.(?:csv|tex)"
STEPS = "importance|term-counts|item-supports|fuzzy-transactions|itemset-supports"
OCCASIONAL = {
    rf"({METHODS})/(?:history|scores|evidence)\.(?:csv|parquet)": "tables",
    rf"figures/(?:terms|rule-graph|hedge-intervals|fp-tree)-({METHODS}){FIGURE}": "figures",
    rf"figures/(?:held-out|thresholds|support-confidence){FIGURE}": "compare",
    rf"figures/(?:convergence-(?:{METHODS})|(?:sweep|time)-[\w.]+){FIGURE}": "compare",
    rf"tables/(?:own-figures|held-out|paired-tests|agreement|sizes-and-costs){TABLE}": "compare",
    rf"tables/(?:miners|rule-sets|(?:rules|{STEPS})-(?:{METHODS})){TABLE}": "compare",
    r"(?:sweep|splits)\.csv": "compare",
}
OCCASIONAL_RESULTS = "|".join(OCCASIONAL)
OF_THE_STUDY = rf"figures/(?:critical-difference-\w+|timings){FIGURE}|tables/[a-z-]+{TABLE}"


wildcard_constraints:
    dataset=DATASETS,
    method=METHODS,
    shard=r"\d+",
    key=KEY,


def result(path):
    return str(project.output / path)


def published(*paths):
    """`update` keeps Snakemake from deleting a result, which its user may have edited."""
    return [update(result(path)) for path in paths]


def shown(path):
    """A result that Snakemake's own report shows too."""
    return update(report(result(path), category="Results"))


def entry(path):
    return directory(result(CACHE / path))


def log_file(path):
    return result(CACHE / "logs" / f"{path}.log")


def script_file(name):
    """Keys go by content, so the dates of scripts and data files do not matter."""
    return ancient(str(PIPELINE / "scripts" / name))


def keyed(**params):
    """Params that the key covers. Snakemake does not track a function of `input`, and would load
    pandas on every rerun to do so."""

    def untracked(given):
        return lambda wildcards, input=None: given(wildcards) if callable(given) else given

    return {name: untracked(given) for name, given in params.items()}


def files_of(settings):
    """The user's files that a function's settings name. Relative paths let the project move."""
    return lambda wildcards: [
        ancient(os.path.relpath(file.resolve())) for file in user_files(settings(wildcards))
    ]


def methods(wildcards):
    return project.setups[wildcards.dataset]


def setup_to_mine(wildcards):
    """Without the `findings` block, so that a change to that mines and draws nothing again."""
    whole = setup(wildcards)
    return replace(whole, settings=whole.settings.reset(["findings"]))


def source(wildcards):
    return methods(wildcards)[0].source


def look(wildcards):
    return project.config.figure_settings(wildcards.dataset)


def rows(wildcards):
    return Rows.of(setup(wildcards).settings)


def recipe(wildcards):
    return Recipe.of(setup(wildcards).settings)


def item_shards(wildcards):
    return range(project.config.shards if recipe(wildcards).is_slow else 1)


def trial_shards(wildcards):
    return range(len(project.batches[wildcards.dataset]))


def trials(wildcards):
    return project.batches[wildcards.dataset][int(wildcards.shard)]


def reused(wildcards):
    """The methods whose main runs have terms that some of a shard's trials need."""
    needed = {repr(trial.origin_of_terms) for trial in trials(wildcards)}
    return [each for each in methods(wildcards) if repr(origin_of_terms(each)) in needed]


def writer_of(wildcards):
    """The entry of the job that writes an occasional result."""
    if wildcards.dataset == "_study":
        return made_by("study")({})
    for pattern, name in OCCASIONAL.items():
        if match := re.fullmatch(pattern, wildcards.file):
            return made_by(name, method=lambda _: match.groups())(wildcards)
