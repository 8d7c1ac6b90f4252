"""The workloads that have speed targets. No time is reported unless the answers agree."""

from functools import partial
from pathlib import Path

import fuzzylib as fz
from benchmarks import ours, peers, workloads
from benchmarks.measure import Contestant, Run, race, report, warm
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.mining.itemsets import MINERS


def learn(folder: Path, retail: Path, repeats: int) -> None:
    data = workloads.book()
    contestants: dict[str, Contestant] = {
        "ours": partial(ours.learning, data),
        "ours, 100x the rows": partial(ours.learning, workloads.book(1_000_000)),
    }
    if peers.installed("KEEL"):
        contestants["KEEL"] = partial(peers.keel, data, folder)
    ratios = [("KEEL", "ours", "at least 5,000"), ("ours, 100x the rows", "ours", "at most 1.5")]
    report("Learn, for each million evaluations", race(contestants, repeats), ratios)


def sparse(folder: Path, retail: Path, repeats: int) -> None:
    """Also the whole workflow, whose target is nuggets' time on this workload."""
    database = workloads.sparse(retail)
    contestants = _rule_miners(database, 0.005, 0.5, folder)
    contestants["whole workflow"] = partial(
        ours.workflow, workloads.retail_config(retail), folder / "whole"
    )
    contestants["whole workflow"]()  # Compiles whatever is not compiled yet.
    runs = race(contestants, repeats)
    _check_rules(runs, 0.005, 0.5)
    ratios = [("nuggets", name, "at least 100") for name in MINERS]
    report("Sparse", runs, [*ratios, ("nuggets", "whole workflow", "at least 2")])


def pami(folder: Path, retail: Path, repeats: int) -> None:
    database = workloads.sparse(retail)
    contestants: dict[str, Contestant] = {
        m: partial(ours.itemsets, database, m, 0.01, None) for m in MINERS
    }
    if peers.installed("PAMI"):
        contestants["PAMI"] = partial(peers.pami, database, 0.01)
    runs = race(contestants, repeats)
    check_itemsets(runs)
    report("Sparse at support 0.01, itemsets", runs, [("PAMI", m, "at least 300") for m in MINERS])


def dense(folder: Path, retail: Path, repeats: int) -> None:
    ratios = [("nuggets", "apriori", "at least 15"), ("nuggets", "fpgrowth", "at least 8")]
    for name, database in workloads.dense():
        runs = race(_rule_miners(database, 0.02, 0.6, folder), repeats)
        _check_rules(runs, 0.02, 0.6)
        report(f"Dense: {name}", runs, ratios)


def many_rules(folder: Path, retail: Path, repeats: int) -> None:
    data = fz.read(retail.with_name("spambase.arff.gz"))
    database = fz.fuzzify(data, fz.learn(data, fitness="resolution", min_support=0.2))
    contestants: dict[str, Contestant] = {
        "mine": partial(_many_rules, database, listed=False),
        "find_rules": partial(_many_rules, database, listed=True),
    }
    runs = race(contestants, repeats)
    report(f"{runs['find_rules'].answer:,} rules", runs, [("find_rules", "mine", "at most 5")])


def _many_rules(database: FuzzyDatabase, *, listed: bool) -> Run:
    mine = partial(fz.mine, database, 0.2, max_length=4)
    run = warm(partial(fz.find_rules, mine(), 0.8) if listed else mine)
    return run._replace(answer=len(run.answer))


def read(folder: Path, retail: Path, repeats: int) -> None:
    contestants = {
        "ours": partial(ours.reading, retail),
        "pandas": partial(ours.pandas_reading, retail),
    }
    report("Reading Online Retail", race(contestants, repeats), [("ours", "pandas", "at most 2")])


def _rule_miners(
    database: FuzzyDatabase, support: float, confidence: float, folder: Path
) -> dict[str, Contestant]:
    contestants: dict[str, Contestant] = {
        miner: partial(ours.rules, database, miner, support, confidence, 4) for miner in MINERS
    }
    if peers.installed("nuggets"):
        contestants["nuggets"] = partial(peers.nuggets, database, support, confidence, 4, folder)
    return contestants


def check_itemsets(runs: dict[str, Run]) -> None:
    expected = runs["apriori"].answer
    for name, run in runs.items():
        same = run.answer.keys() == expected.keys()
        if not same or any(abs(run.answer[key] - value) > 1e-6 for key, value in expected.items()):
            raise SystemExit(f"{name} and apriori disagree on the itemsets")


def _check_rules(runs: dict[str, Run], *thresholds: float) -> None:
    """nuggets rounds degrees, so it may be 2% off, and differ on rules so near a threshold."""
    expected = runs["apriori"].answer
    if runs["fpgrowth"].answer != expected:
        raise SystemExit("fpgrowth and apriori disagree on the rules")
    theirs = runs["nuggets"].answer if "nuggets" in runs else expected
    for rule in expected.keys() | theirs.keys():
        values = [found[rule] for found in (expected, theirs) if rule in found]
        near = [
            abs(a / b - 1) < 0.02 for a, b in zip(values[0], [*values, thresholds][1], strict=True)
        ]
        if not (all(near) if len(values) == 2 else any(near)):
            raise SystemExit(f"nuggets and apriori disagree on the rule {rule}: {values}")
