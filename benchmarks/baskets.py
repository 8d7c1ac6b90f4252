"""Plain baskets, from the user's own data to a frame of itemsets."""

import statistics
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import fuzzylib as fz
from benchmarks import peers, workloads
from benchmarks.measure import Contestant, Run, race, report, warm
from benchmarks.targets import check_itemsets
from fuzzylib.mining.itemsets import MINERS

Baskets = list[list[str]]


def crisp(folder: Path, retail: Path, repeats: int) -> None:
    cases = {
        "Mushroom": (fz.read(retail.with_name("mushroom.arff.gz")), 0.1, None),
        "Groceries": (fz.read(retail.with_name("arules_groceries.csv.gz")), 0.0005, None),
        "Online Retail": (fz.read(retail, **workloads.RETAIL), 0.004, 4),
    }
    miners: dict[str, Any] = {miner: partial(_ours, miner) for miner in MINERS}
    for peer, run in {"pyfim": _pyfim, "rusket": _rusket}.items():
        if peers.installed(peer):
            miners |= {f"{peer} {name}": partial(run, name) for name in ("fpgrowth", "eclat")}
    ratios = []
    for name, (data, support, length) in cases.items():
        given = workloads.as_lists(data), support, length
        runs = race({who: partial(run, *given) for who, run in miners.items()}, repeats)
        check_itemsets(runs)
        best = min(runs.keys() - MINERS, key=lambda who: runs[who].seconds, default="apriori")
        report(f"Crisp: {name}", runs, [(best, miner, "at least 1") for miner in MINERS])
        ratios.append(runs[best].seconds / runs["apriori"].seconds)
    mean = statistics.geometric_mean(ratios)
    print(f"  {'geometric mean for apriori':<44}{mean:12.2f} x   at least 2")


def _ours(miner: str, baskets: Baskets, support: float, length: int | None) -> Run:
    def work() -> pd.DataFrame:
        database = workloads.with_peaks(fz.read(baskets), [1])
        return fz.to_frame(fz.mine(database, support, miner=miner, max_length=length))

    return _answered(warm(work), "items", baskets)


def _pyfim(algorithm: str, baskets: Baskets, support: float, length: int | None) -> Run:
    import fim

    mine = partial(getattr(fim, algorithm), supp=100 * support, zmax=length or -1, report="s")
    run = warm(lambda: pd.DataFrame(mine(baskets), columns=["itemsets", "support"]))
    return _answered(run, "itemsets", baskets)


def _rusket(algorithm: str, baskets: Baskets, support: float, length: int | None) -> Run:
    import rusket

    mine = partial(getattr(rusket, algorithm), min_support=support, max_len=length)
    return _answered(warm(lambda: mine(rusket.from_transactions(baskets))), "itemsets", baskets)


def _answered(run: Run, column: str, baskets: Baskets) -> Run:
    """pyfim leaves out a lone item that is in every basket, so that is left out of all answers."""
    everywhere = {frozenset([item]) for item in set(baskets[0]).intersection(*baskets)}
    pairs = zip(map(frozenset, run.answer[column]), run.answer["support"], strict=True)
    return run._replace(answer={own: share for own, share in pairs if own not in everywhere})


def sparse_frame(folder: Path, retail: Path, repeats: int) -> None:
    for rows in (5_000, 50_000):
        contestants: dict[str, Contestant] = {
            form: partial(_read_frame, rows, form) for form in ("sparse", "long")
        }
        runs = race(contestants, repeats)
        if runs["sparse"].answer != runs["long"].answer:
            raise SystemExit("the sparse frame and the long one give different transactions")
        report(f"Reading {rows:,} baskets of 500 items", runs, [("sparse", "long", "at most 2")])


def _read_frame(rows: int, form: str) -> Run:
    rng = np.random.default_rng(0)
    cells = (rng.random((rows, 500)) < 0.02) * rng.integers(1, 9, (rows, 500))
    wide = pd.DataFrame(cells).add_prefix("item")
    if form == "sparse":
        frame, layout = wide.astype(pd.SparseDtype(int, 0)), "matrix"
    else:
        row, item = np.nonzero(cells)
        lines = {"transaction": row, "item": wide.columns[item], "quantity": cells[row, item]}
        frame, layout = pd.DataFrame(lines), "baskets"
    run = warm(lambda: fz.read(frame, layout=layout))
    return run._replace(answer=(run.answer.items, run.answer.values.tolist()))
