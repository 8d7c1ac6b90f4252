"""The files in a data set's folder, apart from its figures."""

from collections.abc import Mapping
from pathlib import Path

from fuzzylib.evaluation.results import Comparison, Overview
from fuzzylib.output.catalogue import LEADING_RULES_TABLE
from fuzzylib.output.files import Rows, write_json, write_rows
from fuzzylib.output.latex import write_tables
from fuzzylib.output.small_tables import comparison_tables, step_tables, top_rules
from fuzzylib.output.structure_table import HEADER


def write_dataset(
    folder: Path, comparison: Comparison, overviews: Mapping[str, Overview], structure: Rows
) -> None:
    write_json(folder / "summary.json", comparison.facts)
    write_rows(folder / "structure", structure, header=HEADER)
    write_rows(folder / "comparison", comparison.methods)
    if comparison.splits:
        write_rows(folder / "splits", comparison.splits)
    if comparison.sweep:
        write_rows(folder / "sweep", comparison.sweep)
    timings = [
        {"method": method, "stage": stage, "seconds": round(seconds, 5), "peak_mb": round(peak)}
        for method, overview in overviews.items()
        for stage, (seconds, peak) in overview.summary.costs.items()
    ]
    write_rows(folder / "timings", timings)

    tables = comparison_tables(comparison) | step_tables(overviews)
    for method, overview in overviews.items():
        tables[LEADING_RULES_TABLE.format(method=method)] = top_rules(method, overview.shown)
    write_tables(folder / "tables", tables)
