"""How long findings take. The peers' lists differ from ours, so `explained` stands beside times."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import fuzzylib as fz
from benchmarks import ours, peers, workloads
from benchmarks.measure import Contestant, Run, race, report, warm
from fuzzylib.common.stopwatch import timed
from fuzzylib.core.transactions import Transactions


def findings(folder: Path, retail: Path, repeats: int) -> None:
    baskets = {
        "Groceries": (fz.read(retail.with_name("arules_groceries.csv.gz")), 5),
        "Online Retail": (fz.read(retail, presence_only=True, **workloads.RETAIL), 100),
    }
    for name, (data, target) in baskets.items():
        parts = data.split(holdout=0.3, seed=0)
        contestants: dict[str, Contestant] = {"ours": partial(_discover, *parts)}
        if peers.installed("kingfisher_bnb"):
            contestants["kingfisher"] = partial(_kingfisher, *parts)
        runs = race(contestants, repeats if target < 100 else 1)  # The peer takes over a minute.
        ratios = [("kingfisher", "ours", f"at least {target}")]
        report(f"Findings on 70% of {name}, without amounts", runs, ratios)
        for contestant, run in runs.items():
            print(f"  {f'explained by {contestant}':<44}{run.answer:12.4f}")

    data = fz.read(retail, label="Description", **workloads.RETAIL)
    contestants = {"ours": partial(_discover, data), "reading": partial(ours.reading, retail)}
    ratios = [("ours", "reading", "at most 3")]
    report("Terms and findings on Online Retail", race(contestants, repeats), ratios)

    data = fz.read(retail.with_name("spambase.arff.gz"))
    contestants = {"ours": partial(_discover, data)}
    if peers.installed("sklearn"):
        contestants["trees"] = partial(_trees, data)
    ratios = [("trees", "ours", "at least 3")]
    report("Terms and findings on spambase", race(contestants, repeats), ratios)


def _discover(data: Transactions, held_out: Transactions | None = None) -> Run:
    run = warm(lambda: fz.discover(replace(data)))  # A copy's structure must be found anew.
    return run._replace(answer=held_out and fz.explained(run.answer, data, held_out))


def _kingfisher(data: Transactions, held_out: Transactions) -> Run:
    """Its top twenty positive rules of up to three items, by Fisher's exact test."""
    from kingfisher_bnb import find_rules_from_data

    codes = {name: code for code, name in enumerate(data.items)}
    rows = [[codes[name] for name in basket] for basket in workloads.as_lists(data)]
    options: dict[str, Any] = {
        "q": 20,
        "l_max": 3,
        "t_type": 1,
        "m_threshold": 1.0,
        "measure_type": 1,
    }
    found, cost = timed(lambda: find_rules_from_data(rows, len(data.items) - 1, **options))
    rules = pd.DataFrame(
        {
            "antecedent_items": [[data.items[item] for item in rule.antecedent] for rule in found],
            "antecedent_terms": [["Any"] * len(rule.antecedent) for rule in found],
            "consequent_item": [data.items[rule.consequent] for rule in found],
            "consequent_term": "Any",
        }
    )
    return Run(*cost, fz.explained(rules, data, held_out, fz.learn(data, "fixed", peaks=[1])))


def _trees(data: Transactions) -> Run:
    """A regression tree of depth two for each column, which is only the start of a greedy list."""
    from sklearn.tree import DecisionTreeRegressor

    table = np.zeros((len(data), len(data.items)))
    table[data.rows, np.repeat(np.arange(len(data.items)), data.frequencies)] = data.values

    def fit_all() -> None:
        for item, column in enumerate(table.T):
            DecisionTreeRegressor(max_depth=2).fit(np.delete(table, item, axis=1), column)

    return warm(fit_all)
