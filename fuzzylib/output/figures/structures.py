"""Figures of nodes and edges: the rule graph and the FP-tree."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.evaluation.results import Overview
from fuzzylib.output.figures import style
from fuzzylib.output.figures.style import Plot
from fuzzylib.output.small_tables import top_rules
from fuzzylib.rules.ruleset import Rules
from fuzzylib.settings.config import Setup
from fuzzylib.settings.figures import COLUMN, PAGE, FigureSettings

_ROW = 0.2
"""Inches from one label to the next."""


def rule_graph(
    look: FigureSettings, data: Transactions, setup: Setup, overview: Overview
) -> Iterator[Plot]:
    table = top_rules(setup.method, overview.shown)
    if not table.rows:
        return
    rules = overview.shown.leading(len(table.rows))
    lines = max(len(np.unique(rules.antecedents[rules.antecedents >= 0])), len(rules)) + 1
    width = look.width or PAGE
    row = _ROW * style.magnified() * (1 if style.letters(width) > 90 else 1.35)
    figure, axes = style.canvas(width, row * lines)
    draw_rules(axes, rules)
    caption = f"The leading rules of {setup.method}. Lines that meet at a box are joined by 'and'."
    private = not setup.settings.public and bool(rules.are_thin(data).any())
    yield Plot(f"rule-graph-{setup.method}", caption, figure, table.rows, private)


def draw_rules(panel: Axes, rules: Rules) -> None:
    """Antecedent terms on the left, rules in the middle, consequents on the right.

    Lines end at the edges of the column of boxes, so none passes behind another rule's box.
    """
    terms, consequents = rules.terms, list(dict.fromkeys(rules.consequents.tolist()))
    order = sorted(range(len(rules)), key=lambda rule: consequents.index(rules.consequents[rule]))
    members = {rule: [term for term in rules.antecedents[rule] if term >= 0] for rule in order}
    # Each term sits near the mean of its rules, which keeps crossings few.
    antecedents = sorted(
        {term for conditions in members.values() for term in conditions},
        key=lambda term: (np.mean([at for at, r in enumerate(order) if term in members[r]]), term),
    )
    lines, inches = max(len(antecedents), len(rules)), panel.bbox.width / panel.figure.dpi
    panel.set(xlim=(-1, 1), ylim=(lines, -1))
    panel.set_axis_off()

    def spread(keys: list[int]) -> dict[int, float]:
        return {key: lines * (at + 0.5) / len(keys) for at, key in enumerate(keys)}

    def write(x: float, y: float, text: str, side: str, **more: Any) -> None:
        panel.text(x, y, text, ha=side, va="center", size=style.small(), parse_math=False, **more)

    left, middle, right = spread(antecedents), spread(order), spread(consequents)
    box = 0.36 * style.magnified() / inches
    longest = max(len(terms.text_of(term)) + 2 for term in [*antecedents, *consequents])
    reach = np.clip(0.95 - 2 * longest / style.letters(inches), box + 0.26, 0.6)
    for rule, y in middle.items():
        consequent = rules.consequents[rule]
        for term in members[rule]:
            colour = style.term_colour(terms.names[term])
            panel.plot([-reach, -box], [left[term], y], color=colour, linewidth=0.7)
        colour = style.term_colour(terms.names[consequent])
        arrow = {"arrowstyle": "-|>", "color": colour, "lw": 0.7, "shrinkA": 0, "shrinkB": 0}
        panel.annotate("", (reach, right[consequent]), (box, y), arrowprops=arrow)
        frame: dict[str, Any] = {"fill": False, "edgecolor": style.ink(), "linewidth": 0.6}
        panel.add_patch(Rectangle((-box, y - 0.36), 2 * box, 0.72, **frame))
        confidence = rules.measures["confidence"][rule]
        write(0, y, "" if np.isnan(confidence) else f"{confidence:.0%}", "center")
    room = style.letters((0.97 - reach) * inches / 2)
    for places, sign, side, title in ((left, -1, "right", "If"), (right, 1, "left", "Then")):
        write(sign * (reach + 0.02), -0.5, title, side, weight="bold")
        for term, y in places.items():
            write(sign * (reach + 0.02), y, _label(terms, term, room), side, linespacing=1)
    write(0, -0.5, "Confidence", "center", weight="bold")


def _label(terms: Terms, term: int, room: int) -> str:
    """On two lines where there is little room."""
    item, name = terms.label_of(term), style.clipped(terms.name_of(term), min(room, 18))
    if room < 28 and len(item) + len(name) + 2 > room:
        return f"{style.clipped(item, room - 1)}:\n{name}"
    return f"{style.clipped(item, room - len(name) - 2)}: {name}"


def fp_tree(
    look: FigureSettings, data: Transactions, setup: Setup, overview: Overview
) -> Iterator[Plot]:
    if not overview.tree:
        return
    terms, nodes = overview.shown.terms, [(), *sorted(overview.tree)]
    leaves = [node for node in nodes if not any(other[:-1] == node for other in nodes[1:])]
    width = look.width or (COLUMN if len(leaves) <= 3 else PAGE)
    figure, axes = style.canvas(width, 0.6 * max(map(len, nodes)) + 0.5)

    def place(node: tuple) -> tuple[float, float]:
        below = [at for at, leaf in enumerate(leaves) if leaf[: len(node)] == node]
        return width * (float(np.mean(below)) + 0.5) / len(leaves), 0.2 + 0.6 * len(node)

    box = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": style.ink()}
    axes.text(*place(()), "root", ha="center", va="center", fontsize=style.small(), bbox=box)
    rows, letters = [], style.letters(0.8 * width / len(leaves))
    for node in nodes[1:]:
        (term, degree), count = node[-1], overview.tree[node]
        axes.plot(*zip(place(node[:-1]), place(node), strict=True), color="#555555", linewidth=0.7)
        name = style.clipped(terms.text_of(term), letters)
        label = f"{name}\n{degree:.2f} \N{MULTIPLICATION SIGN} {count}"
        frame = box | {"edgecolor": style.term_colour(terms.names[term])}
        axes.text(*place(node), label, ha="center", va="center", fontsize=style.small(), bbox=frame)
        ids = {"node": nodes.index(node), "parent": nodes.index(node[:-1])}
        rows.append(ids | {"term": terms.text_of(term), "degree": degree, "count": count})
    caption = (
        f"The FP-tree of {setup.method}. A node is a term at one degree, "
        "with the number of transactions that pass through it."
    )
    yield Plot(f"fp-tree-{setup.method}", caption, figure, rows, not setup.settings.public)
