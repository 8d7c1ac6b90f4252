"""How often a list has a false finding, on kinds of data that hold none, and how often it has a
real link once one is planted.

    python experiments/null_data.py [DRAWS]

Each kind takes a random generator and whether to plant a link, which is between x0 and x1.
"""

import logging
import sys
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import fuzzylib as fz
from fuzzylib.core.transactions import Transactions

Random = np.random.Generator
CORRELATION = 0.6
"""Of a planted link between two measurements, or between the steps of two series."""
_LINKS = "kind == 'move as one'"


def independent_rows(rng: Random, linked: bool) -> Transactions:
    """300 rows of 8 normal columns."""
    return _table(_columns(rng, 300, 8, linked))


def regular_customers(rng: Random, linked: bool) -> Transactions:
    """300 customers with ten visits and three favourites each."""
    favourites = [rng.choice(60, 3, replace=False) for _ in range(300)]
    customers = np.repeat(range(300), 10)
    baskets = [
        {*favourites[customer][rng.random(3) < 0.8], *rng.choice(60, 1 + rng.poisson(1))}
        for customer in customers
    ]
    return _baskets(_with_pair(rng, baskets) if linked else baskets, customers)


def one_customer_reorders(rng: Random, linked: bool) -> Transactions:
    """Among 2,000 baskets, one customer buys the same pair ten times."""
    baskets = [set(rng.choice(100, 1 + rng.poisson(3))) for _ in range(2000)]
    baskets[0].add(100)  # The two are not in exactly the same baskets, which would be structure.
    baskets += [{100, 101, *rng.choice(100, rng.poisson(1))} for _ in range(10)]
    return _baskets(_with_pair(rng, baskets) if linked else baskets, [*range(2000), *[2000] * 10])


def small_baskets(rng: Random, linked: bool) -> Transactions:
    """4,000 baskets of about three items. The planted link is that two are never together."""
    appeal = 1 / np.arange(1, 31)
    sizes = 1 + rng.poisson(2, 4000)
    baskets = [set(rng.choice(30, size, replace=False, p=appeal / appeal.sum())) for size in sizes]
    if linked:
        baskets = [b - {rng.integers(2)} if {0, 1} <= b else b for b in baskets]
    return _baskets(baskets, range(4000))


def few_patients(rng: Random, linked: bool) -> Transactions:
    """12 patients, each with 50 readings about levels of their own."""
    patients = np.repeat(range(12), 50)
    readings = _columns(rng, 600, 6, linked) + 0.7 * rng.normal(size=(12, 6))[patients]
    return _table(readings.assign(patient_id=patients))


def random_walks(rng: Random, linked: bool) -> Transactions:
    """365 dated rows of 8 random walks."""
    return _table(_series(rng, 365, 8, linked, memory=1))


def autoregression(rng: Random, linked: bool) -> Transactions:
    """365 dated rows of 8 series, each AR(1) at 0.7."""
    return _table(_series(rng, 365, 8, linked, memory=0.7))


def trends(rng: Random, linked: bool) -> Transactions:
    """365 dated rows of 8 straight trends, with noise."""
    frame = _series(rng, 365, 8, linked, memory=0)
    frame.iloc[:, :8] += np.outer(np.linspace(0, 1, 365), rng.normal(0, 4, 8))
    return _table(frame)


def smooth_growth(rng: Random, linked: bool) -> Transactions:
    """365 dated rows of 6 series that grow by a small random percentage each day."""
    frame = _series(rng, 365, 6, linked, memory=1)
    frame.iloc[:, :6] = np.exp(0.004 * frame.iloc[:, :6] + 0.002 * np.arange(365)[:, None])
    return _table(frame)


def several_series(rng: Random, linked: bool) -> Transactions:
    """Five production lines, each with 150 dated rows of 5 random walks."""
    return _table(pd.concat(_series(rng, 150, 5, linked, memory=1).assign(line=n) for n in "abcde"))


def rows_three_times(rng: Random, linked: bool) -> Transactions:
    """200 rows of 6 columns, each row three times."""
    return _table(pd.concat([_columns(rng, 200, 6, linked)] * 3))


def answers_three_times(rng: Random, linked: bool) -> Transactions:
    """The same with 300 rows of categories alone."""
    answers = _columns(rng, 300, 6, linked).apply(pd.cut, bins=[-9, -0.5, 0.5, 9], labels=[*"abc"])
    return _table(pd.concat([answers.astype(str)] * 3))


def joined(rng: Random, linked: bool) -> Transactions:
    """100 customers joined to 1,000 orders."""
    return _table(_orders(rng, linked))


def joined_without_id(rng: Random, linked: bool) -> Transactions:
    """The same without the customer's id, and with whole numbers that customers may share."""
    return _table(_orders(rng, linked).drop(columns="customer_id").round())


def skipped_questions(rng: Random, linked: bool) -> Transactions:
    """1,000 answers. Those who say "never" are not asked the second question."""
    first = rng.choice(["never", "rarely", "often"], 1000)
    second = np.where(
        rng.random(1000) < np.where(linked & (first == "often"), 0.5, 0.2), "yes", "no"
    )
    return _table(pd.DataFrame({"x0": first, "x1": np.where(first == "never", None, second)}))


def shared_spike(rng: Random, linked: bool) -> Transactions:
    """1,000 rows of two columns, both -200 in one row in twenty."""
    frame = 20 + 5 * _columns(rng, 1000, 2, linked)
    frame[rng.random(1000) < 0.05] = -200
    return _table(frame)


KINDS = [
    *(independent_rows, regular_customers, one_customer_reorders, small_baskets, few_patients),
    *(
        random_walks,
        autoregression,
        trends,
        smooth_growth,
        several_series,
        rows_three_times,
        answers_three_times,
    ),
    *(joined, joined_without_id, skipped_questions, shared_spike),
]


def says_planted_link(data: Transactions) -> bool:
    """As a finding or, if it is close enough, as structure."""
    findings = fz.discover(data)
    pairs = zip(findings.antecedent_items, findings.consequent_item, strict=True)
    said = [{*before, after} for before, after in pairs]
    said += [set(columns.split(" & ")) for columns in fz.structure(data).query(_LINKS)["columns"]]
    return any({"x0", "x1"} <= items for items in said)


def has_significant_rule(data: Transactions) -> bool:
    itemsets = fz.mine(
        fz.fuzzify(data, fz.learn(data)), 0.003 if data.quantities else 0.03, max_length=2
    )
    return bool((fz.find_rules(itemsets, 0.01).p_value <= 0.05).any())


def _columns(rng: Random, rows: int, count: int, linked: bool) -> pd.DataFrame:
    values = rng.normal(size=(rows, count))
    if linked:
        values[:, 1] = CORRELATION * values[:, 0] + np.sqrt(1 - CORRELATION**2) * values[:, 1]
    return pd.DataFrame(values).add_prefix("x")


def _series(rng: Random, days: int, count: int, linked: bool, memory: float) -> pd.DataFrame:
    frame = _columns(rng, days, count, linked).apply(
        lambda steps: lfilter([1], [1, -memory], steps)
    )
    return frame.assign(date=pd.date_range("2023-01-01", periods=days).astype(str))


def _orders(rng: Random, linked: bool) -> pd.DataFrame:
    customers = (40 + 10 * _columns(rng, 100, 4, linked)).assign(
        customer_id=range(100), plan=rng.choice([*"abcd"], 100), app=rng.choice(["ios", "web"], 100)
    )
    whose = rng.integers(0, 100, 1000)
    amounts = rng.normal(50, 10, 1000) + rng.normal(0, 7, 100)[whose]
    return customers.iloc[whose].assign(amount=amounts, lines=rng.poisson(3, 1000))


def _with_pair(rng: Random, baskets: list[set[int]]) -> list[set[int]]:
    """Half of the baskets with the first item get the second."""
    return [basket | {1} if 0 in basket and rng.random() < 0.5 else basket for basket in baskets]


def _table(frame: pd.DataFrame) -> Transactions:
    return fz.read(frame, layout="table")


def _baskets(baskets: list[set[int]], customers: Iterable[int]) -> Transactions:
    frame = pd.DataFrame({"item": map(sorted, baskets), "customer_id": customers})
    lines = frame.rename_axis("transaction").reset_index().explode("item")
    return fz.read(lines.assign(item="x" + lines.item.astype(str)))


def main(draws: int) -> None:
    print(
        "| Data | Lists with a false finding | With a false significant rule | Planted link found |"
    )
    print("|---|---|---|---|")
    for kind in KINDS:
        false_lists = false_rules = found = 0
        for seed in range(draws):
            data = kind(np.random.default_rng(seed), False)
            false_lists += len(fz.discover(data)) > 0
            false_rules += has_significant_rule(data)
            found += says_planted_link(kind(np.random.default_rng(seed), True))
        print(
            f"| {' '.join(str(kind.__doc__).split())} | {false_lists} | {false_rules} | {found} |",
            flush=True,
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
