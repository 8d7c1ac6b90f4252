"""Figures with one series for each method."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from fuzzylib.evaluation.results import Comparison, Overview, Row
from fuzzylib.output.figures import style
from fuzzylib.output.figures.style import Plot
from fuzzylib.output.small_tables import heading, training_note, with_intervals
from fuzzylib.settings.figures import FigureSettings

Overviews = dict[str, Overview]


def held_out(look: FigureSettings, comparison: Comparison, overviews: Overviews) -> Iterator[Plot]:
    rows = comparison.methods
    if not any("rules_explained" in row for row in rows):
        return
    measures = ["explained", "heldout_confidence", "heldout_lift", "coverage", "recovered"]
    names = [name for name in measures if any(name in row for row in rows)]
    figure, axes = style.panels(look, len(names), height=0.55 + 0.18 * len(rows), narrowest=1.3)
    for panel, name in zip(axes, names, strict=True):
        draw_means(panel, rows, name)
        panel.tick_params(labelleft=style.starts_row(panel))
    caption = (
        "The findings and the leading rules on held-out transactions: means with 95% intervals. "
    )
    caption += training_note(rows)
    if "recovered" in names:
        caption += " Recovered is the share of planted rules found on all the data."
    yield Plot("held-out", caption, figure, with_intervals(rows, ["method", *names]))


def draw_means(panel: Axes, rows: list[Row], name: str) -> None:
    """Each method's mean of a measure, with its interval."""
    for index, row in enumerate(rows):
        if (mean := row.get(name)) is not None:
            ends = np.array([row.get(f"{name}_low"), row.get(f"{name}_high")], float)
            panel.plot(ends, [index, index], color=style.colour(index))
            panel.plot(mean, index, style.marker(index), color=style.colour(index))
    labels = [style.clipped(r["method"], 18) + ("" if r["splits"] else " (no rules)") for r in rows]
    panel.set_yticks(range(len(rows)), labels, parse_math=False)
    panel.set(xlabel=heading(name), ylim=(len(rows) - 0.5, -0.5))
    panel.tick_params(left=False)
    style.scale(panel.xaxis, [])


def thresholds(
    look: FigureSettings, comparison: Comparison, overviews: Overviews
) -> Iterator[Plot]:
    keys = [
        k
        for k in next(iter(overviews.values())).curves
        if any(len(o.curves[k]) for o in overviews.values())
    ]
    if not keys:
        return
    figure, axes = style.panels(look, len(keys), height=1.8, narrowest=2)
    handles, rows = {}, []
    for panel, (what, measure) in zip(axes, keys, strict=True):
        curves = {method: overview.curves[what, measure] for method, overview in overviews.items()}
        for index, (method, curve) in enumerate(curves.items()):
            if len(curve):
                (handles[method],) = panel.plot(
                    *curve.T, drawstyle="steps-pre", **style.line(index)
                )
            rows += [
                {"method": method, "what": what, "measure": measure, "threshold": x, "count": y}
                for x, y in curve.tolist()
            ]
        panel.set(xlabel=f"Minimum {measure}", ylabel=what.capitalize())
        x, y = np.concatenate(list(curves.values())).T
        style.scale(panel.xaxis, x if measure == "support" else [])
        style.scale(panel.yaxis, y, whole=True)
    style.legend(figure, handles)
    caption = "How many of the itemsets and rules found would reach a higher threshold."
    yield Plot("thresholds", caption, figure, rows)


def support_against_confidence(
    look: FigureSettings, comparison: Comparison, overviews: Overviews
) -> Iterator[Plot]:
    rows = [
        {"method": method, "support": support, "confidence": confidence}
        for method, overview in overviews.items()
        for support, confidence in overview.scatter.tolist()
    ]
    if not rows:
        return
    drawn = [
        (index, method, overview)
        for index, (method, overview) in enumerate(overviews.items())
        if len(overview.scatter)
    ]
    apart = len(drawn) > 2  # More clouds than two cannot be told apart in grey.
    figure, axes = style.panels(look, len(drawn) if apart else 1, height=1.4 if apart else 2.4)
    handles = {}
    for panel, (index, method, overview) in zip(cycle(axes), drawn, strict=False):
        (handles[method],) = panel.plot(
            *overview.scatter.T,
            **style.points(index),
            markersize=3 if len(rows) > 100 else 4,
            alpha=0.6,
            zorder=2 + 1 / len(overview.scatter),  # A few points are drawn on top of many.
        )
        panel.set(xlabel="Support", title=style.clipped(method, 22) if apart else "")
        panel.set_ylabel("Confidence" if style.starts_row(panel) else "")
    for panel in axes[1:]:
        panel.sharex(axes[0])
        panel.sharey(axes[0])
    axes[0].autoscale()
    style.scale(axes[0].xaxis, [row["support"] for row in rows])
    style.scale(axes[0].yaxis, [])
    style.legend(figure, {} if apart else handles)
    caption = "Each rule by its method's own support and confidence"
    sampled = any(len(o.scatter) < o.summary.numbers["rules"] for o in overviews.values())
    yield Plot(
        "support-confidence", caption + ("; an even sample." if sampled else "."), figure, rows
    )


def sweeps(look: FigureSettings, comparison: Comparison, overviews: Overviews) -> Iterator[Plot]:
    """For each swept setting, what was found and, in a timing run, how long it took."""
    kinds = {
        "sweep": ["large_terms", "itemsets", "rules", "recovered", "heldout_confidence"],
        "time": ["learn_seconds", "mine_seconds"],
    }
    for setting in comparison.swept:
        if setting == "seed" and len(comparison.swept) > 1:
            continue
        fixed = {
            name: comparison.sweep[0][name]
            for name in comparison.swept
            if name not in (setting, "seed")
        }
        rows = [row for row in comparison.sweep if all(row[name] == fixed[name] for name in fixed)]
        caption = "".join(f", {name} {value}" for name, value in fixed.items()) + "."
        if setting != "seed" and "seed" in comparison.swept:
            caption += " Lines are means over seeds, and bands their range."
        for kind, columns in kinds.items():
            if columns := [name for name in columns if any(name in row for row in rows)]:
                opening = f"{'Time' if kind == 'time' else 'Results'} against {setting}"
                yield _against(look, f"{kind}-{setting}", opening + caption, setting, columns, rows)


def _against(
    look: FigureSettings, name: str, caption: str, setting: str, columns: list[str], rows: list[Row]
) -> Plot:
    figure, axes = style.panels(look, len(columns), height=1.7, narrowest=1.75)
    values = list(dict.fromkeys(row[setting] for row in rows))
    numeric = all(type(value) in (int, float) for value in values)
    values = sorted(values) if numeric else values
    x, handles = values if numeric else range(len(values)), {}
    for panel, column in zip(axes, columns, strict=True):
        for index, method in enumerate(dict.fromkeys(row["method"] for row in rows)):
            runs = [row for row in rows if row["method"] == method and column in row]
            groups = [[r[column] for r in runs if r[setting] == v] or [np.nan] for v in values]
            least, mean, most = (list(map(f, groups)) for f in (min, np.mean, max))
            panel.fill_between(x, least, most, color=style.colour(index), alpha=0.2, linewidth=0)
            dashes = style.line(index)
            if not numeric or setting.endswith("seed"):  # Nothing lies between such values.
                dashes["linestyle"] = "none"
            (handles[method],) = panel.plot(x, mean, marker=style.marker(index), **dashes)
        panel.set(xlabel=heading(setting), ylabel=heading(column))
        if numeric:
            style.scale(panel.xaxis, values, whole=all(value % 1 == 0 for value in values))
        else:
            panel.set_xticks(
                x, [style.clipped(str(v), 16) for v in values], rotation=30, ha="right"
            )
        heights = [row[column] for row in rows if column in row]
        style.scale(panel.yaxis, heights, whole=column in ("large_terms", "itemsets", "rules"))
    style.legend(figure, handles)
    shown = ["method", setting, *(["seed"] if "seed" in rows[0] else []), *columns]
    return Plot(name, caption, figure, [{c: row.get(c) for c in shown} for row in rows])
