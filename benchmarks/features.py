"""Every feature on unusual inputs, at its usual size and at ten times that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import fuzzylib as fz
from benchmarks import ours, workloads
from benchmarks.measure import warm
from benchmarks.workloads import shop_lines, uniform_table
from fuzzylib.common.stopwatch import timed
from fuzzylib.mining.itemsets import MINERS

Data = Callable[[int], pd.DataFrame]


class Case(NamedTuple):
    data: Data
    layout: str
    support: float
    max_length: int | None = None
    t_norm: str = "minimum"
    weighted: bool = False
    sweep: bool = False

    @property
    def mining(self) -> dict[str, Any]:
        return {"max_length": self.max_length, "t_norm": self.t_norm}


def _shop(size: int) -> pd.DataFrame:
    return shop_lines(200_000 * size, 2_000)


def _table(size: int) -> pd.DataFrame:
    return uniform_table(20_000 * size, 12)


CASES = {
    "tiny file": Case(lambda size: shop_lines(50 * size, 6, 3), "baskets", 0.05),
    "500 columns": Case(lambda s: uniform_table(1_000 * s, 500), "table", 0.17, max_length=2),
    "continuous values": Case(_table, "table", 0.03),
    "product t-norm": Case(_table, "table", 0.03, t_norm="product"),
    "baskets of 1,000 lines": Case(
        lambda s: shop_lines(200_000 * s, 20_000, 1000), "baskets", 0.15, max_length=3
    ),
    "weights": Case(_shop, "baskets", 0.001, weighted=True),
    "200-point sweep": Case(_shop, "baskets", 0.001, sweep=True),
}


def features(folder: Path, retail: Path, repeats: int) -> None:
    print(
        f"\n{'Seconds':<24}{'size':>5}{'apriori':>9}{'fpgrowth':>9}{'command':>9}{'MB':>7}{'rules':>11}"
    )
    for name, case in CASES.items():
        for size in (1, 10):
            frame, path, ratings = case.data(size), folder / "data.csv", None
            frame.to_csv(path, index=False, float_format="%.6f")
            if case.weighted:
                ratings = folder / "ratings.csv"
                items = frame["item"].unique()
                words = pd.Series(["VI", "I", "O", "UI"])[items % 4].to_numpy()
                pd.DataFrame({"item": items, "rater": words}).to_csv(ratings, index=False)
            runs = [warm(partial(_library, path, case, miner, ratings)) for miner in MINERS]
            whole = ours.workflow(_config(path, case, ratings), folder / "run")
            seconds = "".join(f"{run.seconds:9.2f}" for run in [*runs, whole])
            print(
                f"{name:<24}{size:>4}x{seconds}{whole.peak_mb:7,.0f}{runs[0].answer:11,}",
                flush=True,
            )


def _library(path: Path, case: Case, miner: str, ratings: Path | None) -> int:
    data = fz.read(path, layout=case.layout)
    database = fz.fuzzify(data, fz.learn(data, min_support=case.support))
    itemsets = fz.mine(database, case.support, miner=miner, importance=ratings, **case.mining)
    return len(fz.find_rules(itemsets, 0.3))


def _config(path: Path, case: Case, ratings: Path | None) -> dict[str, Any]:
    source = {"path": str(path), "layout": case.layout, "importance": ratings and str(ratings)}
    config = {"min_support": case.support, "min_confidence": 0.3, "weighted": case.weighted}
    grid = {
        "min_support": [round(case.support * 1.2**step, 6) for step in range(10)],
        "min_confidence": [round(0.1 + 0.04 * step, 2) for step in range(20)],
    }
    return (
        config | case.mining | {"datasets": {"data": source}, "sweep": grid if case.sweep else None}
    )


def million(folder: Path, retail: Path, repeats: int) -> None:
    """The ways to get from a million rules to a few."""
    frame = uniform_table(5_000, 19)
    data = fz.read(frame, layout="table")
    database = workloads.with_peaks(data, [0, 0.5, 1])
    itemsets = fz.mine(database, 0.02, max_length=4)
    rules = fz.find_rules(itemsets, 0)
    ratings = pd.DataFrame({"item": data.items, "rater": np.resize(["VI", "I"], len(data.items))})

    def mined(**options: Any) -> pd.DataFrame:
        return fz.find_rules(fz.mine(database, 0.02, max_length=4, **options), 0)

    steps: dict[str, Callable[[], Any]] = {
        "mine and list all, tested": mined,
        "the same, weighted": lambda: mined(importance=ratings),
        "the same, product t-norm": lambda: mined(t_norm="product"),
        "the same, one consequent": lambda: mined(consequent="x000"),
        "list all, untested": lambda: fz.find_rules(itemsets, 0, significance=False),
        "top_k by lift": lambda: fz.find_rules(itemsets, 0, top_k=20, rank_by="lift"),
        "min_lift": lambda: fz.find_rules(itemsets, 0, min_lift=2),
        "drop_redundant": lambda: fz.find_rules(itemsets, 0, drop_redundant=True),
        "max_p": lambda: fz.find_rules(itemsets, 0, max_p=0.05),
        "score": lambda: fz.score(rules, database),
        "evidence for 100 rules": lambda: fz.evidence(rules.head(100), database),
        "hedge_tuned terms": lambda: fz.learn(data, "hedge_tuned"),
    }
    print(f"\nAmong {len(rules):,} rules")
    for name, step in steps.items():
        found, cost = timed(step)
        print(f"  {name:<44}{cost.seconds:12.3f} s{len(found):12,} rows", flush=True)
    frame.to_csv(folder / "data.csv", index=False)
    source = {"path": str(folder / "data.csv"), "layout": "table"}
    method = {"terms": "fixed", "peaks": [0, 0.5, 1], "max_length": 4}
    config = {"min_support": 0.02, "min_confidence": 0, "methods": {"m": method}}
    whole = ours.workflow(config | {"datasets": {"data": source}}, folder / "run")
    print(f"  {'whole workflow':<44}{whole.seconds:12.3f} s{whole.peak_mb:12,.0f} MB")
