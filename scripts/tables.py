"""Write one method's terms, itemsets and rules."""

from fuzzylib.mining.itemsets import Itemsets
from fuzzylib.output.method_files import write_method
from fuzzylib.settings.recipe import Sampling
from fuzzylib.workflow.job import Entry, Job


def main(job: Job, read: Entry, fuzzified: Entry, mined: Entry) -> None:
    database = fuzzified["database"]
    itemsets = Itemsets(database, mined["lattice"], mined["importance"], mined["settings"])
    rows = Sampling.of(itemsets.settings)
    write_method(
        job.files,
        itemsets,
        mined["rules"],
        lambda: rows.training(read["transactions"]),
        threads=job.threads,
    )
