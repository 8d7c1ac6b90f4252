"""Compare the methods over all the data sets, and write the study's tables and figures."""

from fuzzylib.evaluation.study import study_of
from fuzzylib.output.figures.gallery import draw_study
from fuzzylib.output.study_tables import study_tables, write_study
from fuzzylib.settings.figures import FigureSettings
from fuzzylib.workflow.job import Entry, Job, Values


def main(job: Job, compared: list[Entry], datasets: list[str], look: FigureSettings) -> Values:
    study = study_of({n: entry["comparison"] for n, entry in zip(datasets, compared, strict=True)})
    tables = study_tables(study)
    write_study(job.files, study, tables)
    pictures = draw_study(job.files / "figures", look, study)
    return {"verdict": study.verdict, "tables": tables, "pictures": pictures}
