"""Figures of the methods over several data sets."""

from collections.abc import Iterator

from matplotlib.axes import Axes

from fuzzylib.evaluation.ranking import Ranking
from fuzzylib.evaluation.statistics import LEVEL
from fuzzylib.evaluation.study import Study
from fuzzylib.measures import MEASURES
from fuzzylib.output.figures import style
from fuzzylib.output.figures.style import Plot
from fuzzylib.output.study_tables import left_out
from fuzzylib.settings.figures import FigureSettings

_BAR = 0.45
"""The room for a bar, as a share of the room for a label."""


def critical_differences(look: FigureSettings, study: Study) -> Iterator[Plot]:
    for measure, ranking in study.rankings.items():
        lines = (len(ranking.methods) + 1) // 2 + _BAR * len(ranking.groups())
        figure, (panel,) = style.panels(look, 1, height=0.55 + 0.17 * lines)
        draw_ranks(panel, ranking)
        what = MEASURES[measure].ranked_as
        caption = (
            f"Mean ranks over {len(ranking.datasets)} data sets, by {what}. A bar "
            "joins, at its dots, methods that Friedman's test and Wilcoxon's with Holm's "
            f"correction do not tell apart at the {LEVEL:.0%} level.{left_out(study, ranking)}"
        )
        rows = [row for row in study.ranks if row["measure"] == measure]
        yield Plot(f"critical-difference-{measure}", caption, figure, rows)


def draw_ranks(panel: Axes, ranking: Ranking) -> None:
    """A critical-difference diagram, with the better half of the methods named on the left."""
    ranks, groups, count = ranking.mean_ranks, ranking.groups(), len(ranking.methods)
    top, half, ink = _BAR * len(groups) + 0.9, (count + 1) // 2, style.ink()
    for place, (method, rank) in enumerate(ranks.items()):
        end, side, line = (1, -1, place) if place < half else (count, 1, count - 1 - place)
        y = top + line
        panel.plot([rank, rank, end], [0, y, y], color=ink, linewidth=0.6, clip_on=False)
        panel.annotate(
            f"{style.clipped(method, 16)} ({rank:.2f})",
            (end, y),
            (3 * side, 0),
            textcoords="offset points",
            ha="right" if side < 0 else "left",
            va="center",
            fontsize=style.small(),
            parse_math=False,
        )
    for line, group in enumerate(groups, 1):
        dots = [ranks[method] for method in group], [_BAR * line] * len(group)
        panel.plot(*dots, "o-", color=ink, linewidth=1.6, markersize=3, clip_on=False)
    panel.set(xlim=(1, count), ylim=(top + half - 0.5, 0), yticks=[], xlabel="Mean rank")
    panel.set(xticks=range(1, count + 1, 1 + count // 12), facecolor="none")
    panel.grid(False)
    panel.xaxis.tick_top()
    panel.xaxis.set_label_position("top")
    for name, spine in panel.spines.items():
        spine.set(visible=name == "top", color=ink)


def timings(look: FigureSettings, study: Study) -> Iterator[Plot]:
    methods = list(dict.fromkeys(row["method"] for row in study.timings))
    figure, axes = style.panels(look, 2, height=2.1, narrowest=2.4)
    handles = {}
    for panel, size, label in zip(
        axes, ("transactions", "items"), ("Rows", "Columns"), strict=True
    ):
        for index, method in enumerate(methods):
            points = [(r[size], r["seconds"]) for r in study.timings if r["method"] == method]
            (handles[method],) = panel.plot(*zip(*points, strict=True), **style.points(index))
        panel.set(xlabel=label, ylabel="Seconds")
        style.scale(panel.xaxis, [row[size] for row in study.timings], whole=True)
        style.scale(panel.yaxis, [row["seconds"] for row in study.timings])
    style.legend(figure, handles)
    caption = "The time to learn terms and mine rules on each data set, against its transactions "
    caption += "and its items. Unless `timing` is on, other jobs ran at the same time."
    yield Plot("timings", caption, figure, study.timings)
