"""This project as a contestant, through its public interface and with its kernels loaded."""

import shutil
import sys
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

import fuzzylib as fz
from benchmarks import workloads
from benchmarks.measure import Run, command, warm
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.transactions import Transactions


def learning(data: Transactions) -> Run:
    """Seconds for each million evaluations, with everything else that learning takes."""
    run = warm(lambda: fz.learn(data, "ga_published", min_support=0.04))
    return Run(run.seconds / run.answer.evaluations * 1e6, run.peak_mb)


def itemsets(database: FuzzyDatabase, miner: str, support: float, length: int | None) -> Run:
    run = warm(lambda: fz.mine(database, support, miner=miner, max_length=length))
    lattice = run.answer.lattice
    found = {
        frozenset(members): value
        for level, supports in zip(lattice.levels, run.answer.supports, strict=True)
        for members, value in zip(lattice.terms[level.members].tolist(), supports, strict=True)
    }
    return run._replace(answer=found)


def rules(
    database: FuzzyDatabase, miner: str, support: float, confidence: float, length: int
) -> Run:
    """To a DataFrame with sentences, measures against chance and p-values, as by default."""

    def work() -> pd.DataFrame:
        found = fz.mine(database, support, miner=miner, max_length=length)
        return fz.find_rules(found, confidence)

    run = warm(work)
    term = {database.terms.text_of(at): at for at in range(len(database.terms))}
    found = {
        (frozenset(term[text] for text in before.split(" & ")), term[after]): tuple(values)
        for before, after, *values in run.answer.iloc[:, :4].itertuples(index=False)
    }
    return run._replace(answer=found)


def reading(retail: Path) -> Run:
    return warm(lambda: len(fz.read(retail, label="Description", **workloads.RETAIL)))


def pandas_reading(retail: Path) -> Run:
    return warm(lambda: len(pd.read_csv(retail)))


def workflow(config: dict[str, Any], folder: Path) -> Run:
    """`fuzzyrules run`, from nothing."""
    folder.mkdir(exist_ok=True)
    for earlier in ("results", ".snakemake"):
        shutil.rmtree(folder / earlier, ignore_errors=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return command_line(folder, "run")


def command_line(folder: Path, *arguments: str) -> Run:
    return command([sys.executable, "-m", "fuzzylib", *arguments], folder)


def snakemake(snakefile: Path, folder: Path) -> Run:
    return command([sys.executable, "-m", "snakemake", "-c", "all", "-s", snakefile], folder)
