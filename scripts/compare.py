"""Compare the methods on one data set, and write its structure, tables and joint figures."""

from fuzzylib.evaluation.gathering import compare
from fuzzylib.output.dataset_files import write_dataset
from fuzzylib.output.figures.gallery import draw_comparison
from fuzzylib.output.structure_table import structure_rows
from fuzzylib.settings.config import Setup
from fuzzylib.settings.figures import FigureSettings
from fuzzylib.workflow.job import Entry, Job, Values


def main(
    job: Job,
    read: Entry,
    mined: list[Entry],
    evaluated: list[Entry],
    setups: list[Setup],
    look: FigureSettings,
) -> Values:
    overviews = [method["overview"] for method in mined]
    trials = [trial for shard in evaluated for trial in shard["trials"]]
    runs = [(setup, overview.summary) for setup, overview in zip(setups, overviews, strict=True)]
    unmatched = {
        reason: count for overview in overviews for reason, count in overview.cleaning.items()
    }
    comparison = compare(read["transactions"], runs, trials, unmatched)
    by_method = {setup.method: overview for setup, overview in zip(setups, overviews, strict=True)}
    structure = structure_rows(read["transactions"])
    write_dataset(job.files, comparison, by_method, structure)
    pictures = draw_comparison(job.files / "figures", look, comparison, by_method)
    return {"comparison": comparison, "pictures": pictures, "structure": structure}
