"""Make the terms of one shard of the items."""

from fuzzylib.common.stopwatch import timed
from fuzzylib.learning.methods import learn_shard
from fuzzylib.settings.recipe import Recipe, Sampling
from fuzzylib.workflow.job import Entry, Job, Values


def main(job: Job, read: Entry, rows: Sampling, recipe: Recipe, shard: int, shards: int) -> Values:
    data = rows.training(read["transactions"])
    terms, cost = timed(
        lambda: learn_shard(data, recipe, shard=shard, shards=shards, threads=job.threads)
    )
    return {"terms": terms, "cost": cost}
