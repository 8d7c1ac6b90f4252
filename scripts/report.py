"""Write the report and the provenance."""

from typing import Any

from fuzzylib.output.report import Section, headlines, write_report
from fuzzylib.workflow.cache import load
from fuzzylib.workflow.runner import Run


def main(run: Run, sections: dict[str, dict[str, Any]], provenance: dict[str, Any]) -> list[str]:
    loaded = [
        Section(
            name,
            load(section["findings"]),
            {method: load(entry) for method, entry in section["outcomes"].items()},
            [picture for entry in section["figures"] for picture in load(entry)],
        )
        for name, section in sections.items()
    ]
    write_report(run.files, loaded, provenance)
    return headlines(loaded)
