"""Run a batch of trials: held-out splits, the other miner, and the points of a sweep."""

from pathlib import Path

from fuzzylib.evaluation.results import Result
from fuzzylib.workflow.jobs import Trial
from fuzzylib.workflow.runner import Run
from fuzzylib.workflow.trials import run_trials


def main(run: Run, trials: list[Trial], data: dict[Path, Path]) -> dict[str, Result]:
    return run_trials(trials, data, run.job.inputs["databases"], run.threads)
