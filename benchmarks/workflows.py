"""The whole workflow, from the smallest run to the largest."""

from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import ours, workloads
from benchmarks.measure import Contestant, race, report
from fuzzylib.workflow.launcher import PIPELINE


def smallest(folder: Path, retail: Path, repeats: int) -> None:
    workloads.shop_lines(50, 6, 3).to_csv(folder / "shop.csv", index=False)
    config = {"datasets": {"shop": {"path": "shop.csv"}}}
    ours.workflow(config, folder)  # Compiles whatever is not compiled yet.
    contestants = _empty(folder) | {"50 lines": partial(ours.workflow, config, folder)}
    ratios = [("50 lines", "empty Snakefile", "at most 3")]
    report("Smallest run", race(contestants, 3 * repeats), ratios)


def rerun(folder: Path, retail: Path, repeats: int) -> None:
    config = workloads.retail_config(retail)
    ours.workflow(config, folder)
    contestants = _empty(folder) | {
        "snakemake": partial(ours.snakemake, PIPELINE / "Snakefile", folder),
        "fuzzyrules run": partial(ours.command_line, folder, "run"),
    }
    ratios = [(name, "empty Snakefile", "at most 1.5") for name in ("snakemake", "fuzzyrules run")]
    report("Rerun with nothing to do", race(contestants, 3 * repeats), ratios)


def _empty(folder: Path) -> dict[str, Contestant]:
    (folder / "empty.smk").touch()
    return {"empty Snakefile": partial(ours.snakemake, folder / "empty.smk", folder)}


def many(folder: Path, retail: Path, repeats: int) -> None:
    for number in range(90):
        workloads.shop_lines(500, 12, 4, seed=number).to_csv(folder / f"{number}.csv", index=False)
    contestants: dict[str, Contestant] = {}
    for count in (9, 90):
        datasets = {f"shop{number}": {"path": f"{number}.csv"} for number in range(count)}
        contestants[f"{count} data sets"] = partial(ours.workflow, {"datasets": datasets}, folder)
    ratios = [("90 data sets", "9 data sets", "at most 10")]
    report("Many data sets", race(contestants, 1), ratios)


def scale(folder: Path, retail: Path, repeats: int) -> None:
    """One run of each, which takes some minutes and 5 GB of disk."""
    for kind in ("csv", "parquet"):
        contestants: dict[str, Contestant] = {}
        for millions in (10, 100):
            path = workloads.large_shop(folder / f"{millions}.{kind}", millions)
            config: dict[str, Any] = {"min_support": 0.001, "min_confidence": 0.2}
            config["datasets"] = {"shop": {"path": str(path)}}
            contestants[f"{millions}M lines"] = partial(ours.workflow, config, folder / "run")
        ratios = [("100M lines", "10M lines", "at most 12, in under 5 GB")]
        report(f"Scale: the whole workflow from {kind}, 50,000 items", race(contestants, 1), ratios)
