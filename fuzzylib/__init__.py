"""Fuzzy association rules that people can read.

    import fuzzylib as fz

    data = fz.read("sales.csv", transaction="invoice", item="product", quantity="units")
    findings = fz.discover(data)  # The short list, which needs no thresholds.

    database = fz.fuzzify(data, fz.learn(data, min_support=0.01))
    rules = fz.find_rules(fz.mine(database, min_support=0.01), min_confidence=0.5)  # All of them.

`score`, `predict`, `explained`, `evidence` and `to_mlxtend` take either list.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fuzzylib.errors import FuzzyRulesError, LimitError

if TYPE_CHECKING:
    from fuzzylib.api.comparing import compare
    from fuzzylib.api.drawing import (
        plot_convergence,
        plot_ranks,
        plot_rules,
        plot_scores,
        plot_terms,
    )
    from fuzzylib.api.findings import discover
    from fuzzylib.api.frames import to_frame
    from fuzzylib.api.profiling import structure
    from fuzzylib.api.stages import find_rules, fuzzify, learn, mine, read
    from fuzzylib.api.using import evidence, explained, predict, score, to_mlxtend

_MODULES = ("stages", "profiling", "findings", "using", "frames", "comparing", "drawing")
"""Those of `api`, in the order in which a name is looked for. The slowest to load come last."""

__all__ = [
    "FuzzyRulesError",
    "LimitError",
    "compare",
    "discover",
    "evidence",
    "explained",
    "find_rules",
    "fuzzify",
    "learn",
    "mine",
    "plot_convergence",
    "plot_ranks",
    "plot_rules",
    "plot_scores",
    "plot_terms",
    "predict",
    "read",
    "score",
    "structure",
    "to_frame",
    "to_mlxtend",
]


def __getattr__(name: str) -> Any:
    """Load the interface on first use, so that a workflow job imports only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'fuzzylib' has no attribute '{name}'")
    modules = (import_module(f"fuzzylib.api.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
