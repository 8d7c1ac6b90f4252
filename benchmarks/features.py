"""Every feature on unusual inputs, at its usual size and at ten times that."""

import re
import shutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import fuzzylib as fz
from benchmarks import ours, own_methods
from benchmarks.measure import warm
from benchmarks.workloads import shop_lines, uniform_table
from fuzzylib.settings.method import LEARNING, SEARCH

_COLUMNS = ["read", "findings", "predict", "rules", "compare", "init", "run", "workbook", "report"]


def _shop(size: int) -> pd.DataFrame:
    return shop_lines(100_000 * size, 2_000)


def _table(size: int) -> pd.DataFrame:
    """Columns that depend on one another, so that there is something to find."""
    noise = uniform_table(10_000 * size, 12)
    return noise + noise.shift(axis=1, fill_value=0) ** 2


def _csv(frame: pd.DataFrame, stem: Path) -> Path:
    frame.to_csv(path := stem.with_suffix(".csv"), index=False, float_format="%.6f")
    return path


def _lists(frame: pd.DataFrame, stem: Path) -> Path:
    baskets = ("p" + frame["item"].astype(str)).groupby(frame["transaction"]).agg(",".join)
    (path := stem.with_suffix(".txt")).write_text("\n".join(baskets))
    return path


def _json_lines(frame: pd.DataFrame, stem: Path) -> Path:
    frame.to_json(path := stem.with_suffix(".jsonl"), orient="records", lines=True)
    return path


def _workbook(frame: pd.DataFrame, stem: Path) -> Path:
    frame.to_excel(path := stem.with_suffix(".xlsx"), index=False)
    return path


class Case(NamedTuple):
    data: Callable[[int], pd.DataFrame]
    layout: str
    settings: Mapping[str, Any]
    write: Callable[[pd.DataFrame, Path], Path] = _csv


_SHOP, _TABLE = {"min_support": 0.001}, {"min_support": 0.05, "max_length": 4}
_GRID = {
    "min_support": [round(0.001 * 1.2**step, 6) for step in range(10)],
    "min_confidence": [round(0.1 + 0.04 * step, 2) for step in range(20)],
}
CASES = {
    "tiny file": Case(lambda size: shop_lines(50 * size, 6, 3), "baskets", {"min_support": 0.05}),
    "baskets": Case(_shop, "baskets", _SHOP),
    "a basket to a line": Case(_shop, "lists", _SHOP, _lists),
    "JSON Lines": Case(_shop, "baskets", _SHOP, _json_lines),
    "workbook": Case(lambda s: shop_lines(20_000 * s, 500), "baskets", {}, _workbook),
    "baskets of 1,000 lines": Case(
        lambda s: shop_lines(100_000 * s, 5_000, 1000),
        "baskets",
        {"min_support": 0.3, "max_length": 3},
    ),
    "200-point sweep": Case(_shop, "baskets", _SHOP | {"sweep": _GRID}),
    "table": Case(_table, "table", _TABLE),
    "product t-norm": Case(_table, "table", _TABLE | {"t_norm": "product"}),
    "500 columns": Case(
        lambda s: uniform_table(500 * s, 500), "table", {"min_support": 0.2, "max_length": 2}
    ),
    "own terms and measure": Case(_shop, "baskets", _SHOP | {"terms": "spread", "rank": "surplus"}),
    "own fitness": Case(_table, "table", _TABLE | {"fitness": "balance"}),
}


def features(folder: Path, retail: Path, repeats: int) -> None:
    """In the library, then by the command. The last two are jobs within its run."""
    shutil.copy(own_methods.__file__, folder)
    print(f"\n{'Seconds':<23}{'size':>4}{''.join(f'{name:>9}' for name in _COLUMNS)}{'MB':>7}")
    for name, case in CASES.items():
        for size in (1, 10):
            path = case.write(case.data(size), folder / "data")
            seconds = _library(path, case)
            (folder / "config.yaml").unlink(missing_ok=True)
            seconds.append(ours.command_line(folder, "init", path.name).seconds)
            whole = ours.workflow(_config(path, case), folder)
            seconds += [whole.seconds, *(_job_seconds(folder, job) for job in _COLUMNS[-2:])]
            cells = "".join(f"{own:9.2f}" for own in seconds)
            print(f"{name:<23}{size:>3}x{cells}{whole.peak_mb:7,.0f}", flush=True)


def _library(path: Path, case: Case) -> list[float]:
    given = {k: getattr(own_methods, str(v), v) for k, v in case.settings.items()}
    support, ranking = given.get("min_support", 0.01), given.get("rank", "confidence")
    learning, mining = ({k: given[k] for k in keys if k in given} for keys in (LEARNING, SEARCH))
    reading = warm(partial(fz.read, path, layout=case.layout))
    data = reading.answer

    def rules() -> pd.DataFrame:
        database = fz.fuzzify(data, fz.learn(data, min_support=support, **learning))
        return fz.find_rules(fz.mine(database, support, **mining), 0.3, rank_by=ranking)

    finding = warm(lambda: fz.discover(data, fz.learn(data, **learning)))
    methods = {"own": learning, "quantile": {"terms": "quantile"}}
    comparing = partial(fz.compare, data, methods, min_support=support, repeats=3, **mining)
    predicting = warm(partial(fz.predict, finding.answer, data))
    return [run.seconds for run in (reading, finding, predicting, warm(rules), warm(comparing))]


def _config(path: Path, case: Case) -> dict[str, Any]:
    config = {
        name: f"own_methods:{value}" if hasattr(own_methods, str(value)) else value
        for name, value in case.settings.items()
    }
    if own := {name: config.pop(name) for name in LEARNING if name in config}:
        config["methods"] = {"own": own, "ga": {"terms": "ga"}}
    config["rules"] = {"rank_by": config.pop("rank", "confidence")}
    source = {"path": str(path), "layout": case.layout}
    return config | {"min_confidence": 0.3, "datasets": {"data": source}}


def _job_seconds(folder: Path, job: str) -> float:
    (log,) = (folder / "results" / ".cache" / "logs").rglob(f"{job}.log")
    return float(re.findall(r"Finished in ([\d.]+) s", log.read_text())[-1])
