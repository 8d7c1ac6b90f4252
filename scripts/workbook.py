"""Write one data set's results as a spreadsheet."""

from fuzzylib.output.workbook import write_workbook
from fuzzylib.settings.config import Setup
from fuzzylib.workflow.job import Entry, Job


def main(
    job: Job, mined: list[Entry], discovered: list[Entry], compared: Entry, setups: list[Setup]
) -> None:
    rules, findings = {}, {}
    for setup, found, chosen in zip(setups, mined, discovered, strict=True):
        rules[setup.method] = found["rules"]
        if setup.settings.discovery.count:
            findings[setup.method] = chosen["findings"]
    structure, comparison = compared["structure"], compared["comparison"]
    write_workbook(job.files / "results.xlsx", findings, structure, rules, comparison)
