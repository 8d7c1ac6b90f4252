"""How results display in a notebook."""

from collections.abc import Mapping
from html import escape
from typing import Any

SHOWN = 30
"""The most rows of a long result to show."""


def html_table(result: object, columns: Mapping[str, Any], *, total: int) -> str:
    """A result's `repr` as a heading, above a table of some of its `total` rows."""
    import pandas as pd

    frame = pd.DataFrame(columns)
    table = frame.to_html(index=False, na_rep="", float_format="{:.5g}".format, border=0)
    more = f"<p>and {total - len(frame):,} more</p>" if total > len(frame) else ""
    return as_text_only(f"<p>{escape(repr(result).strip('<>'))}</p>{table}{more}")


def as_text_only(html: str) -> str:
    """Keep a notebook from taking what lies between two dollar signs for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'
