"""The ways to get from a million rules to a few."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import fuzzylib as fz
from benchmarks import ours, workloads
from benchmarks.workloads import uniform_table
from fuzzylib.common.stopwatch import timed


def million(folder: Path, retail: Path, repeats: int) -> None:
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
