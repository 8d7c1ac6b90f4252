"""The tables of a study, and its files apart from the figures."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from fuzzylib.common.names import enumerated
from fuzzylib.evaluation.ranking import Ranking
from fuzzylib.evaluation.results import Row
from fuzzylib.evaluation.statistics import LEVEL
from fuzzylib.evaluation.study import Study
from fuzzylib.measures import MEASURES, RANKED_IN_A_STUDY, Use, measures_for
from fuzzylib.output.files import write_rows
from fuzzylib.output.latex import write_tables
from fuzzylib.output.small_tables import (
    BLANK,
    RULE_SET_CAPTION,
    SmallTable,
    decimals_for,
    finished,
    heading,
    with_intervals,
)

_MEAN_RANK = "Mean rank"


@dataclass(frozen=True)
class ScoreTable(SmallTable):
    """Rows of `dataset`, `method`, `mean`, `sd` and `rank`, shown with a column for each method."""

    @property
    def columns(self) -> list[str]:
        return ["dataset", *dict.fromkeys(row["method"] for row in self.rows)]

    @property
    def headings(self) -> list[str]:
        return [heading("dataset"), *self.columns[1:]]

    @property
    def numeric(self) -> list[bool]:
        return [place > 0 for place in range(len(self.columns))]

    @property
    def cells(self) -> list[list[str]]:
        decimals = decimals_for(max(abs(row["mean"]) for row in self.rows) or 1)

        def cell(row: Row) -> str:
            parts = [f"{row[n]:.{decimals}f}" for n in ("mean", "sd") if row.get(n) is not None]
            return " ± ".join(parts) or BLANK

        grid = self._grid()
        lines = [[dataset, *map(cell, rows)] for dataset, rows in grid.items()]
        by_method = zip(*grid.values(), strict=True)
        ranks = [[row["rank"] for row in rows if row.get("rank")] for rows in by_method]
        means = [f"{fmean(of_method):.2f}" if of_method else BLANK for of_method in ranks]
        return [*lines, [_MEAN_RANK, *means]] if any(ranks) else lines

    @property
    def best(self) -> set[tuple[int, int]]:
        marked = set()
        for line, rows in enumerate(self._grid().values()):
            most = max(row["mean"] for row in rows if row)
            marked |= {(line, at) for at, row in enumerate(rows, 1) if row.get("mean") == most}
        return marked

    def _grid(self) -> dict[str, list[Row]]:
        """For each data set, the row of each method. It is empty if the method did not run."""
        methods, grid = self.columns[1:], dict[str, list[Row]]()
        for row in self.rows:
            line = grid.setdefault(row["dataset"], [{} for _ in methods])
            line[methods.index(row["method"])] = row
        return grid


def study_tables(study: Study) -> dict[str, SmallTable]:
    scores = {name.replace("_", "-"): _scores(study, name) for name in RANKED_IN_A_STUDY}
    tables = {
        **scores,
        "rule-sets": _rule_sets(study),
        "ranks": _ranks(study),
        "friedman": SmallTable(
            "Friedman's test",
            "Whether the methods' mean ranks differ by more than chance, with ties corrected for.",
            with_intervals(
                [row for row in study.tests if row["test"] == "friedman"],
                ["measure", "datasets", "statistic", "p_value"],
            ),
        ),
        "wilcoxon": _wilcoxon(study),
        "datasets": SmallTable(
            "The data sets",
            "",
            with_intervals(
                list({row["dataset"]: row for row in study.summary}.values()),
                ["dataset", "transactions", "items", "splits"],
            ),
        ),
    }
    return finished(tables, study.from_files)


def _scores(study: Study, measure: str) -> SmallTable:
    what = MEASURES[measure].ranked_as
    caption = f"The mean and standard deviation, over the splits, of {what}."
    is_of_findings = measure in ("explained", "explained_by_degrees")
    if not is_of_findings and any(row["splits_without_rules"] for row in study.summary):
        caption += " A split with no rules scores 0."
    ranks = {}
    if ranking := study.rankings.get(measure):
        caption += left_out(study, ranking)
        ranks = {
            (dataset, method): rank
            for dataset, line in zip(ranking.datasets, ranking.ranks.tolist(), strict=True)
            for method, rank in zip(ranking.methods, line, strict=True)
        }
    rows = [
        {"dataset": row["dataset"], "method": row["method"], "mean": row[measure]}
        | {"sd": row[f"{measure}_sd"], "rank": ranks.get((row["dataset"], row["method"]))}
        for row in study.summary
        if measure in row
    ]
    return ScoreTable(f"{heading(measure)}, by data set", caption, rows)


def left_out(study: Study, ranking: Ranking) -> str:
    """A sentence for a caption, if some data sets or methods could not be ranked."""
    names = [row["dataset"] for row in study.summary if row["dataset"] not in ranking.datasets]
    names += [row["method"] for row in study.summary if row["method"] not in ranking.methods]
    reason = "since ranks need the same methods on the same data sets, with held-out splits"
    return f" The ranks leave out {enumerated([*dict.fromkeys(names)])}, {reason}." if names else ""


def _rule_sets(study: Study) -> SmallTable:
    by_method: dict[str, list[Row]] = {}
    for row in study.summary:
        by_method.setdefault(row["method"], []).append(row)
    rows = []
    for method, datasets in by_method.items():
        with_rules = [dataset for dataset in datasets if dataset["rules"] > 0]
        means: Row = {"method": method, "with_rules": f"{len(with_rules)} of {len(datasets)}"}
        for name in measures_for(Use.RULE_SETS):
            if values := [dataset[name] for dataset in datasets if name in dataset]:
                means[name] = fmean(values)
        rows.append(means)
    caption = "Means over the splits' training parts, then over the data sets. A mean of a rule's "
    caption += f"measure is over those where the method has rules. {RULE_SET_CAPTION}"
    return SmallTable("Each method's whole rule set", caption, rows)


def _ranks(study: Study) -> SmallTable:
    rows: dict[str, Row] = {}
    for row in study.ranks:
        rows.setdefault(row["method"], {"method": row["method"]})[row["measure"]] = row["mean_rank"]
    return SmallTable("Mean ranks", "The best method on a data set has rank 1.", [*rows.values()])


def _wilcoxon(study: Study) -> SmallTable:
    """Of the headline measure. tests.csv has the others too."""
    measure = next(iter(study.rankings), "explained")
    rows = [row for row in study.tests if (row["test"], row["measure"]) == ("wilcoxon", measure)]
    shown = ["method", "other", "wins", "ties", "losses", "ratio", "r_plus", "r_minus"]
    return SmallTable(
        "Wilcoxon's signed-rank tests",
        f"Each method against each other, on {MEASURES[measure].ranked_as}. "
        "Ratio: the geometric mean of method over other. "
        f"One is ahead if Holm's p and Friedman's are at most {LEVEL}.",
        with_intervals(rows, [*shown, "p_value", "p_holm", "ahead"]),
    )


def write_study(folder: Path, study: Study, tables: dict[str, SmallTable]) -> None:
    write_rows(folder / "summary", study.summary)
    write_rows(folder / "ranks", study.ranks, header=["measure", "method", "mean_rank", "datasets"])
    write_rows(folder / "tests", study.tests, header=["measure", "test", "method", "other"])
    write_tables(folder / "tables", tables)
    (folder / "verdict.txt").write_text(study.verdict + "\n", encoding="utf-8")
