"""Run a shard of the trials: held-out splits, the other miner, and the points of a sweep."""

from typing import Any

from fuzzylib.evaluation.trials import Fuzzified, run_trials
from fuzzylib.reading import layouts
from fuzzylib.settings.source import Source
from fuzzylib.settings.trials import Trial
from fuzzylib.workflow.job import Entry, Job, Values


def main(
    job: Job,
    read: Entry,
    fuzzified: list[Entry],
    trials: list[Trial],
    source: Source,
    origins: list[Any],
) -> Values:
    """`read` holds `source`, and each of `fuzzified` has terms of the matching origin."""

    def data_of(wanted: Source) -> Any:
        if wanted == source:
            return read["transactions"]  # Mapped anew, so that it takes no memory once it is split.
        return job.remember(wanted, lambda: layouts.read(wanted))

    def at_hand(trial: Trial) -> Fuzzified | None:
        if trial.origin_of_terms not in origins:
            return None
        entry = fuzzified[origins.index(trial.origin_of_terms)]
        return entry["database"], entry["costs"]

    done = run_trials(
        trials, data_of, threads=job.threads, remember=job.remember, fuzzified=at_hand
    )
    return {"trials": done}
