"""Count what the report's small pictures show of one data set."""

from fuzzylib.output.page.illustrations import histograms, where_findings_apply
from fuzzylib.settings.recipe import Sampling
from fuzzylib.workflow.job import Entry, Job, Values


def main(
    job: Job, read: Entry, discovered: list[Entry], rows: list[Sampling], public: bool
) -> Values:
    data = read["transactions"]
    usual = histograms(data, public=public)
    applying = [
        where_findings_apply(sample.training(data), method["findings"], usual)
        for method, sample in zip(discovered, rows, strict=True)
    ]
    return {"histograms": usual, "applying": applying}
