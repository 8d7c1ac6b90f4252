"""Other miners, given the same degrees. None is part of this project; each is used if found."""

import contextlib
import io
import os
import re
import shutil
import subprocess
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Run, command
from fuzzylib.common.stopwatch import timed
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.degrees import ONE
from fuzzylib.core.transactions import Transactions

KEEL_MAIN = (
    "keel.Algorithms.UnsupervisedLearning.AssociationRules.FuzzyRuleLearning."
    "GeneticFuzzyAprioriDC.Main"
)
KEEL_EVALUATIONS = 20_000
"""The whole experiment would take KEEL many minutes, so its rate is taken over so many."""


def installed(peer: str) -> bool:
    if peer == "nuggets":
        check = ["Rscript", "-e", "library(nuggets)"]
        found = (
            bool(shutil.which("Rscript"))
            and not subprocess.run(check, capture_output=True).returncode
        )
    elif peer == "KEEL":
        found = "KEEL_CLASSPATH" in os.environ
    else:
        found = find_spec({"pyfim": "fim"}.get(peer, peer)) is not None
    if not found:
        print(f"\n{peer} is not installed, so it is left out; see docs/speed.md.")
    return found


def _large_terms(database: FuzzyDatabase, support: float) -> np.ndarray:
    """Peers are spared the terms that cannot be frequent, with room for their own rounding."""
    return np.flatnonzero(database.counts >= 0.9 * support * database.full_count)


def _rows(database: FuzzyDatabase, support: float) -> list[dict[int, float]]:
    rows: list[dict[int, float]] = [{} for _ in range(len(database))]
    for term in _large_terms(database, support).tolist():
        own = slice(*database.starts[term : term + 2])
        for row, degree in zip(database.rows[own].tolist(), database.degrees[own], strict=True):
            rows[row][term] = degree / ONE
    return rows


def nuggets(
    database: FuzzyDatabase, support: float, confidence: float, length: int, folder: Path
) -> Run:
    terms = _large_terms(database, support)
    with (folder / "degrees.bin").open("wb") as file:
        for term in terms:
            database.column(term).tofile(file)
    columns = {"name": [f"t{term}" for term in terms], "item": database.terms.table["item"][terms]}
    pd.DataFrame(columns).to_csv(folder / "columns.csv")
    script = Path(__file__).with_name("nuggets.R")
    run = command(["Rscript", script, *map(str, (support, confidence, length))], folder)
    rules = {
        (frozenset(map(int, re.findall(r"\d+", before))), int(after.strip("{t}"))): tuple(values)
        for _, before, after, *values in pd.read_csv(folder / "rules.csv").itertuples(index=False)
    }
    return Run(float((folder / "seconds.txt").read_text()), run.peak_mb, rules)


def pami(database: FuzzyDatabase, support: float) -> Run:
    from PAMI.fuzzyFrequentPattern.basic.MFFIMiner import MFFIMiner

    items, rows = database.terms.table["item"], _rows(database, support)
    table = {
        "Transactions": [[f"{items[term]}.{term}" for term in row] for row in rows],
        "fuzzyValues": [list(row.values()) for row in rows],
    }
    miner = MFFIMiner(pd.DataFrame(table), support)
    with contextlib.redirect_stdout(io.StringIO()):
        _, cost = timed(miner.mine)
    found = {
        frozenset(int(label.split(".")[1]) for label in pattern): count / len(rows)
        for pattern, count in miner.getPatterns().items()
    }
    return Run(*cost, found)


def keel(data: Transactions, folder: Path) -> Run:
    """Seconds for each million evaluations, between its first report of progress and its last."""
    table = np.zeros((len(data), len(data.items)))
    table[data.rows, np.repeat(np.arange(len(data.items)), data.frequencies)] = data.values
    attributes = [f"@attribute {item} real [0.0, {table.max()}]" for item in data.items]
    header = "\n".join(["@relation book", *attributes, "@data"])
    np.savetxt(folder / "book.dat", table, "%.1f", ", ", header=header, comments="")
    settings: dict[str, object] = {
        "seed": 1,
        "evaluations": 10**9,
        "population": 50,
        "mutation": 0.01,
    }
    settings |= {"crossover": 0.8, "d": 0.35, "terms": 3, "largest": "false"}
    settings |= {"support": 0.04, "confidence": 0.8}
    lines = ["algorithm = DC", 'inputData = "book.dat"', 'outputData = "a" "b" "c" "d"']
    lines += [f"{name} = {value}" for name, value in settings.items()]
    (folder / "keel.txt").write_text("\n".join(lines) + "\n")

    java = ["java", "-cp", os.environ["KEEL_CLASSPATH"], KEEL_MAIN, "keel.txt"]
    marks: list[tuple[float, int]] = []
    with subprocess.Popen(java, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            if count := re.search(r"Evaluations: (\d+)", line):
                marks.append((time.perf_counter(), int(count[1])))
                if marks[-1][1] - marks[0][1] >= KEEL_EVALUATIONS:
                    break
        process.kill()
    (started, first), (ended, last) = marks[0], marks[-1]
    return Run((ended - started) / (last - first) * 1e6, 0)
