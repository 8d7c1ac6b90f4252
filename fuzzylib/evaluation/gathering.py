"""Gathering a data set's main runs and trials into its `Comparison`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import BaseModel

from fuzzylib.core.transactions import Transactions
from fuzzylib.evaluation.comparison import HeldOutScores, run_rows, split_scores
from fuzzylib.evaluation.results import Comparison, Facts, HeldOut, Row, Summary
from fuzzylib.evaluation.verdicts import dataset_verdict
from fuzzylib.measures import Use, measures_for
from fuzzylib.reading.cleaning import dependence_sentences
from fuzzylib.settings.config import Setup
from fuzzylib.settings.recipe import Recipe
from fuzzylib.settings.registry import Evolution
from fuzzylib.settings.trials import Trial

Runs = list[tuple[Setup, Summary]]


def compare(
    data: Transactions,
    main: Runs,
    trials: Iterable[tuple[Trial, Summary]],
    unmatched: Mapping[str, int],
) -> Comparison:
    """`main` has each method's run on all the data. `unmatched` counts what ratings missed."""
    done = sorted(trials, key=lambda pair: pair[0].place)
    splits, others, sweep = (
        [(trial.setup, summary) for trial, summary in done if trial.purpose == purpose]
        for purpose in ("split", "other miner", "sweep")
    )
    holdout = next((trial.holdout for trial, _ in done if trial.holdout), 0.0)
    timed = any(trial.timed for trial, _ in done if trial.purpose == "sweep")
    setups = [setup for setup, _ in main]
    main_splits = [(setup, summary) for setup, summary in splits if not setup.swept]
    scores = _scores([setup.method for setup in setups], main_splits, holdout)
    numbers = run_rows([summary for _, summary in main], timed=True)
    methods = [
        _labels(setup) | row | scores.summary(setup.method)
        for setup, row in zip(setups, numbers, strict=True)
    ]
    tests = scores.tests()
    return Comparison(
        facts=_facts(data, setups, unmatched),
        methods=methods,
        tests=tests,
        agreement=scores.agreement(),
        miners=[_miners(*run, other) for run, (_, other) in zip(main, others, strict=False)],
        sweep=_sweep(sweep, splits, holdout, timed=timed),
        swept=list(sweep[0][0].swept) if sweep else [],
        convergence={
            setup.method: _courses(setup.method, sweep, main_splits) or [summary.convergence]
            for setup, summary in main
            if summary.convergence is not None
        },
        splits=[
            _split(trial, run.held_out, run.numbers)
            for trial, run in done
            if run.held_out and not trial.setup.swept
        ],
        verdict=dataset_verdict(methods, tests),
    )


def _split(trial: Trial, held_out: HeldOut, numbers: Row) -> Row:
    """The held-out measures, then the figures of all the rules on the training part."""
    row = {"method": trial.setup.method, "seed": trial.setup.settings.seed, "fold": trial.fold}
    of_training = [name for name in measures_for(Use.OF_TRAINING_RULES) if name in numbers]
    return row | split_scores(held_out) | {name: numbers[name] for name in of_training}


def _scores(methods: Iterable[str], splits: Runs, holdout: float) -> HeldOutScores:
    held_out = {
        method: [run.held_out for setup, run in splits if setup.method == method and run.held_out]
        for method in methods
    }
    # Whole subjects or stretches of time make up only roughly the share that was asked for.
    if ratios := [split.ratio for runs in held_out.values() for split in runs if split.ratio]:
        holdout = fmean(ratios) / (1 + fmean(ratios))
    return HeldOutScores(held_out, holdout)


def _labels(setup: Setup) -> Row:
    parameters = Recipe.of(setup.settings).parameters
    return {
        "method": setup.method,
        "terms": _cell(setup.settings.terms),
        "miner": setup.settings.miner,
        "fitness": _cell(getattr(parameters, "fitness", None)),
        "fitted_to_explained": isinstance(parameters, Evolution) and parameters.has_reach,
        "rank_by": _cell(setup.settings.rules.rank_by),
    }


def _facts(data: Transactions, setups: Sequence[Setup], unmatched: Mapping[str, int]) -> Facts:
    cleaning = {**data.cleaning, **unmatched}
    if setups[0].importance and not any(setup.ratings for setup in setups):
        cleaning["ratings_unused"] = 1
    facts: Facts = {
        "transactions": len(data),
        "items": len(data.items),
        "values": len(data.rows),
        "nominal_items": len(data.categories),
        "cleaning": cleaning,
    }
    if data.identifiers:
        facts["identifiers"] = data.identifiers
    if data.dependence.subjects:
        facts["subject"] = data.dependence.subjects.column
    if data.dependence.time:
        facts["time"] = data.dependence.time.column
    if notes := dependence_sentences(data.dependence):
        facts["notes"] = list(notes.values())
    return facts


def _miners(setup: Setup, main: Summary, other: Summary) -> Row:
    """Both miners on one fuzzy database."""
    runs = [main, other] if setup.settings.miner == "apriori" else [other, main]
    row = {
        "method": setup.method,
        "itemsets": main.numbers["itemsets"],
        "identical": main.fingerprint == other.fingerprint,
    }
    for miner, run in zip(("apriori", "fpgrowth"), runs, strict=True):
        seconds, peak = run.costs["mine"]
        row |= {f"{miner}_seconds": round(seconds, 5), f"{miner}_peak_mb": round(peak)}
    return row


def _sweep(sweep: Runs, splits: Runs, holdout: float, *, timed: bool) -> list[Row]:
    """With `compare.in_sweep`, each point of the grid has held-out splits of its own."""
    at_point: dict[str, Runs] = {}
    for setup, summary in splits:
        at_point.setdefault(repr(setup.swept), []).append((setup, summary))
    rows = []
    numbers = run_rows([summary for _, summary in sweep], timed=timed)
    for (setup, _), found in zip(sweep, numbers, strict=True):
        swept = {name: _cell(value) for name, value in setup.swept.items()}
        # The run's own numbers come last, so that a threshold in words is shown as a number.
        rows.append({"method": setup.method} | swept | found)
        if runs := at_point.get(repr(setup.swept)):
            rows[-1] |= _scores([setup.method], runs, holdout).summary(setup.method)
    return rows


def _cell(value: Any) -> Any:
    """A setting's value as a table shows it. A file goes by its name, without its folder."""
    if isinstance(value, Path):
        return value.name
    if isinstance(value, list):
        value = [part.name if isinstance(part, Path) else part for part in value]
    return str(value) if isinstance(value, str | list | tuple | dict | BaseModel) else value


def _courses(method: str, sweep: Runs, splits: Runs) -> list[np.ndarray]:
    """One course for each seed: of the sweep if it varies the seed, or else of the splits."""
    points = [(setup.swept, summary) for setup, summary in sweep if setup.method == method]

    def without_seed(swept: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in swept.items() if name != "seed"}

    runs = [
        summary
        for swept, summary in points
        if "seed" in swept and without_seed(swept) == without_seed(points[0][0])
    ]
    if not runs:
        runs = [summary for setup, summary in splits if setup.method == method]
    return [run.convergence for run in runs if run.convergence is not None]
