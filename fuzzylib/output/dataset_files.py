"""The files in a data set's folder, apart from its figures."""

from collections.abc import Mapping
from pathlib import Path

from fuzzylib.evaluation.results import Findings, Outcome
from fuzzylib.output.digest import comparison_digests, step_digests, top_rules
from fuzzylib.output.files import write_json, write_rows
from fuzzylib.output.latex import tabular


def write_dataset(folder: Path, findings: Findings, outcomes: Mapping[str, Outcome]) -> None:
    write_json(folder / "summary.json", findings.summary)
    write_rows(folder / "comparison", findings.comparison)
    if findings.sweep:
        write_rows(folder / "sweep", findings.sweep)
    timings = [
        {"method": method, "stage": stage, "seconds": round(seconds, 5), "peak_mb": round(peak)}
        for method, outcome in outcomes.items()
        for stage, (seconds, peak) in outcome.result.costs.items()
    ]
    write_rows(folder / "timings", timings)

    digests = comparison_digests(findings) | step_digests(outcomes)
    digests |= {f"rules-{method}": top_rules(method, o.shown) for method, o in outcomes.items()}
    for name, digest in digests.items():
        if digest.rows:
            write_rows(folder / "tables" / name, digest.rows)
            (folder / "tables" / f"{name}.tex").write_text(tabular(digest), encoding="utf-8")
