"""Tables as booktabs LaTeX."""

from collections.abc import Mapping
from pathlib import Path

from fuzzylib.common.names import printable
from fuzzylib.output.files import write_rows
from fuzzylib.output.small_tables import SmallTable

_ESCAPES = str.maketrans(
    {
        **{special: f"\\{special}" for special in "&%$#_{}"},
        # At the start of a row, LaTeX would take these for an argument of the line break before.
        **{bracket: f"{{{bracket}}}" for bracket in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "-": "-{}",
        "±": r"$\pm$",
        "\N{EN DASH}": "--",
    }
)
_WIDEST = 32
"""A column with longer text than this wraps."""


def tabular(table: SmallTable) -> str:
    """A `tabular` to `\\input` into a table of one's own."""
    cells = table.cells
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    alignment = "".join(map(_alignment, table.numeric, widths))
    escaped = [[printable(c).translate(_ESCAPES) for c in row] for row in [table.headings, *cells]]
    for row, column in table.best:
        escaped[row + 1][column] = rf"\textbf{{{escaped[row + 1][column]}}}"
    head, *body = (" & ".join(row) + r" \\" for row in escaped)
    lines = [
        printable(f"% {table.title}. {table.caption}").rstrip(),
        r"% Needs \usepackage{booktabs}.",
    ]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", head, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _alignment(numeric: bool, width: int) -> str:
    if numeric:
        return "r"
    return "l" if width <= _WIDEST else r"p{0.3\linewidth}"


def write_tables(folder: Path, tables: Mapping[str, SmallTable]) -> None:
    """Each table that has rows, as LaTeX and as CSV."""
    for name, table in tables.items():
        if table.rows:
            write_rows(folder / name, table.rows)
            (folder / f"{name}.tex").write_text(tabular(table), encoding="utf-8")
