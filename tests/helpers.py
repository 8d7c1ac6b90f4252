"""Small data, and ways to run the product and read what it wrote."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import fuzzylib as fz
from fuzzylib.settings.config import read_yaml
from fuzzylib.workflow import loading

ROOT = Path(__file__).parents[1]
DATA = ROOT / "data"
AWKWARD = ["007", "NA", "a=>b", "salt & pepper", "50%_off", "$5 or $6", "crème", "=1+1", "<b>x</b>"]
RATINGS = {
    "Very Important": (0.88, 1),
    "Important": (0.6, 1),
    "Ordinary": (0.25, 0.75),
    "Unimportant": (0, 0.6),
    "Very Unimportant": (0, 0.18),
}


QUICK = False
"""Set by `pytest --quick`."""


def slow():
    """Whatever takes many seconds calls this first."""
    if QUICK:
        pytest.skip("too slow for --quick")


def baskets(rows):
    """Transactions from lists of items, or from {item: quantity}."""
    lines = [
        (at, item, row[item] if isinstance(row, dict) else 1)
        for at, row in enumerate(rows)
        for item in row
    ]
    return fz.read(pd.DataFrame(lines, columns=["transaction", "item", "quantity"]))


def crisp(rows):
    data = baskets(rows)
    return fz.fuzzify(data, fz.learn(data, "fixed", peaks=[1]))


def learned(data, method, generations=20, **settings):
    """Any method's terms, after a short search if it is a GA."""
    if method in ("ga", "ga_published", "hedge_tuned", "lateral"):
        settings["generations"] = generations
    return fz.learn(
        data, method, **settings, **({"peaks": [0, 0.4, 1]} if method == "fixed" else {})
    )


def random_table(seed, rows, items, density, tied):
    """Values from 0 to 1, missing at random. Columns lean on the first, so rules exist."""
    rng = np.random.default_rng(seed)
    values = rng.random((rows, items))
    values = np.where(rng.random(values.shape) < 0.4, values[:, :1], values)
    values = np.round(values * 7) / 7 if tied else values
    values[1:][rng.random((rows - 1, items)) > density] = np.nan
    frame = pd.DataFrame(values, columns=[f"c{at}" for at in range(items)])
    return frame.rename_axis("transaction")


def fuzzy(frame, peaks=(0, 0.5, 1)):
    data = fz.read(frame, layout="table")
    return fz.fuzzify(data, fz.learn(data, "fixed", peaks=list(peaks)))


def supports_of(itemsets):
    frame = fz.to_frame(itemsets)
    return {
        frozenset(zip(items, terms, strict=True)): support
        for items, terms, support in zip(frame["items"], frame.terms, frame.support, strict=True)
    }


def rule_keys(rules):
    return [
        (
            frozenset(zip(r.antecedent_items, r.antecedent_terms, strict=True)),
            (r.consequent_item, r.consequent_term),
        )
        for r in rules.itertuples()
    ]


def contents(data):
    """{(transaction, item): value}"""
    items = np.repeat(np.arange(len(data.items)), data.frequencies)
    return {
        (data.ids[row], data.labels[item]): (
            data.categories[item][int(value)] if item in data.categories else value
        )
        for row, item, value in zip(data.rows, items, data.values, strict=True)
    }


def shop_csv(names=("bread", "milk", "cheese", "eggs"), rows=120, seed=0):
    """Baskets in which quantities rise and fall together."""
    rng, lines = np.random.default_rng(seed), ["transaction,item,quantity"]
    for row in range(rows):
        level = rng.choice([1, 5, 9])
        lines += [f"{row},{n},{level + rng.integers(2)}" for n in names if rng.random() < 0.7]
    return "\n".join(lines) + "\n"


def checked(config):
    """A config file as the workflow takes it."""
    return loading.Project(read_yaml(config), config.parent, config)


def snakemake(folder, *options, status=0, python=sys.executable):
    """What plain Snakemake prints."""
    slow()
    command = [python, "-m", "snakemake", "--cores=2", *map(str, options)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def finished(output):
    """The rules of the jobs that Snakemake says it ran, once for each job."""
    return [rule for rule in re.findall(r"\(Rule: (\w+)\)", output) if rule != "all"]


class Project:
    """A folder with a data file and a config."""

    def __init__(self, folder, data=None, **config):
        self.folder, self.results = folder, folder / "results"
        self.environment = dict(os.environ)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "shop.csv").write_text(data or shop_csv(), encoding="utf-8")
        self.config = {"min_support": 0.05, "datasets": {"shop": {"path": "shop.csv"}}}
        self.configure(**config)

    @classmethod
    def lean(cls, folder, data=None, **config):
        """With one method and no trials, to be quick."""
        lean = {"methods": {"m": {}}, "compare": {"repeats": 0, "miners": False}}
        return cls(folder, data, **(lean | config))

    @classmethod
    def quick(cls, folder, data=None, **config):
        """Lean, and without PDFs, whose fonts take longer than all the mining."""
        return cls.lean(folder, data, figures={"formats": ["png"]}, **config)

    def configure(self, **changes):
        self.config |= changes
        text = yaml.safe_dump(self.config, sort_keys=False, allow_unicode=True)
        (self.folder / "config.yaml").write_text(text, encoding="utf-8")
        return self

    def start(self, *arguments, under=(), **options):
        slow()
        return subprocess.Popen(
            [*under, sys.executable, "-m", "fuzzylib", *arguments],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def command(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        output, _ = process.communicate(timeout=600)
        assert process.returncode == status, output
        assert "Traceback" not in output, output
        return output

    def run(self, *options, **settings):
        return self.command("run", "config.yaml", *options, **settings)

    def stages(self, *options):
        """Runs the workflow, and returns the rules that had work to do."""
        return set(finished(self.run(*options, "--printshellcmds")))

    def table(self, name):
        return pd.read_csv(self.results / name, keep_default_na=False)

    def published(self):
        files = (f for f in self.results.rglob("*") if f.is_file())
        named = {f.relative_to(self.results).as_posix(): f for f in files}
        return {name: f.read_bytes() for name, f in named.items() if not name.startswith(".")}

    def cached(self, stage):
        """The entries of a rule, for the data set `shop`."""
        return {file.parent for file in self.results.glob(f".cache/shop/{stage}/**/checksums.json")}

    def reproducible(self):
        """Every result that shows neither timings nor provenance."""
        timed = ("report.html", "provenance", "timings", "comparison", "-costs", "miners")
        return {n: b for n, b in self.published().items() if not any(t in n for t in timed)}
