"""Gather the shards' terms, and give every transaction its degrees in them."""

from fuzzylib.common.stopwatch import timed, total
from fuzzylib.core.database import fuzzify
from fuzzylib.learning.methods import gather
from fuzzylib.settings.recipe import Sampling
from fuzzylib.workflow.job import Entry, Job, Values


def main(job: Job, read: Entry, learned: list[Entry], rows: Sampling, keep: str) -> Values:
    data, shards = rows.training(read["transactions"]), [shard["terms"] for shard in learned]
    terms, gathering = timed(lambda: gather(data, shards, keep))
    database, fuzzifying = timed(lambda: fuzzify(data, terms))
    learning = total(*(shard["cost"] for shard in learned), gathering)
    return {"database": database, "costs": {"learn": learning, "fuzzify": fuzzifying}}
