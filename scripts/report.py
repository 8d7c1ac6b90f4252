"""Write the report and the provenance, and say what was found."""

from functools import partial
from pathlib import Path
from typing import Any

from fuzzylib.common.progress import log
from fuzzylib.output.figures.picture import Picture
from fuzzylib.output.files import write_json
from fuzzylib.output.headlines import headlines
from fuzzylib.output.report import MethodResults, Section, StudyResults, write_report
from fuzzylib.workflow.job import Entry, Job, Values


def main(
    job: Job,
    mined: list[Entry],
    discovered: list[Entry],
    compared: list[Entry],
    drawn: list[Entry],
    illustrated: list[Entry],
    study: Entry | list[Entry],
    provenance: dict[str, Any],
) -> Values:
    """The inputs come in the order of the data sets, and within one in that of its methods."""
    read = {name: f"sha256:{digest}" for name, digest in job.read_by_plugins().items()}
    provenance["inputs"] = read | provenance["inputs"]
    sections, per_method = [], zip(mined, discovered, drawn, strict=True)
    for name, dataset, counted in zip(provenance["settings"], compared, illustrated, strict=True):
        methods, pictures = [], []
        for (method, settings), applying in zip(
            provenance["settings"][name].items(), counted["applying"], strict=True
        ):
            found, chosen, figures = next(per_method)
            in_force, rules = found["settings"], partial(found.__getitem__, "rules")
            settings["min_support"] = in_force.min_support or in_force.support
            settings["max_length"] = in_force.max_length
            overview, findings = found["overview"], chosen["findings"]
            methods.append(MethodResults(method, settings, overview, rules, findings, applying))
            pictures += figures["pictures"]
        files = _by_file(job.output / name, [*pictures, *dataset["pictures"]])
        comparison, structure = dataset["comparison"], dataset["structure"]
        sections.append(Section(name, comparison, structure, methods, counted["histograms"], files))
    across = None
    if isinstance(study, Entry):  # With one data set, the list is empty.
        files = _by_file(job.output / "_study", study["pictures"])
        across = StudyResults(study["verdict"], study["tables"], files)
    write_report(job.files / "report.html", sections, across, provenance)
    write_json(job.files / "provenance.json", provenance)
    said = [*headlines(sections), *([across.verdict] if across else [])]
    for line in [*said, f"The report is {(job.output / 'report.html').resolve()}"]:
        log.info("%s", line)
    return {"headlines": said}


def _by_file(folder: Path, pictures: list[Picture]) -> dict[Path, Picture]:
    return {folder / "figures" / f"{picture.name}.png": picture for picture in pictures}
