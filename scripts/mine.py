"""Find one method's itemsets and rules."""

from pathlib import Path

from fuzzylib.chain import Chain
from fuzzylib.evaluation.overview import overview_of
from fuzzylib.evaluation.summary import summarise
from fuzzylib.settings.method import Settings
from fuzzylib.settings.recipe import Sampling
from fuzzylib.settings.source import Simulation
from fuzzylib.workflow.job import Entry, Job, Values


def main(
    job: Job,
    read: Entry,
    fuzzified: Entry,
    settings: Settings,
    ratings: Path | None,
    simulation: Simulation | None,
) -> Values:
    database, costs = fuzzified["database"], fuzzified["costs"]
    chain = Chain(
        settings=settings, threads=job.threads, ratings=ratings, costs=costs, database=database
    )
    itemsets, rules = chain.mine(), chain.find_rules()

    data = Sampling.of(settings).training(read["transactions"])
    summary = summarise(data, itemsets, rules, costs, simulation)
    overview = overview_of(
        summary, itemsets, rules, given=settings, cleaning=chain.unmatched, data=data
    )
    return {
        "lattice": itemsets.lattice,
        "importance": itemsets.importance,
        "settings": itemsets.settings,
        "rules": rules,
        "overview": overview,
    }
