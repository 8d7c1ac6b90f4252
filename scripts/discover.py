"""Find and write one method's findings."""

from fuzzylib.findings.discover import discover
from fuzzylib.output.files import write_table
from fuzzylib.output.tables import rule_table
from fuzzylib.settings.method import Discovery
from fuzzylib.settings.recipe import Sampling
from fuzzylib.workflow.job import Entry, Job, Values


def main(job: Job, read: Entry, fuzzified: Entry, rows: Sampling, wanted: Discovery) -> Values:
    findings = discover(rows.training(read["transactions"]), fuzzified["database"].terms, wanted)
    write_table(job.files / "findings", [rule_table(findings)], parquet=True)
    return {"findings": findings}
