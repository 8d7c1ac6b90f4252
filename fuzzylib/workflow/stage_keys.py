"""What each stage of one point depends on. Points with equal keys share that stage."""

from pathlib import Path
from typing import Any

from fuzzylib.config import Point
from fuzzylib.settings import EVOLUTION, GENETIC, SEARCH, Settings
from fuzzylib.workflow.keys import LIBRARY, code, key, script

Split = tuple[float, int] | None


def data_key(point: Point) -> str:
    return key(code(script("preprocess")), point.source)


def terms_key(point: Point, split: Split = None) -> str:
    settings = point.settings
    seed = settings.seed if split or settings.sample else None
    rows = [settings.sample, split and split[0], seed]
    stages = [code(script("learn")), code(script("fuzzify"))]
    return key(stages, data_key(point), rows, _learning(settings))


def _learning(settings: Settings) -> dict[str, Any]:
    """Only what the method reads, so that sweeping anything else does not learn again."""
    names = ["terms", "keep", "peaks" if settings.terms == "fixed" else "n_terms"]
    if settings.terms in GENETIC:
        names += [*(name for name in EVOLUTION if name != "learn_support"), "large_support"]
    used = {name: getattr(settings, name) for name in names}
    if settings.terms in ("hedge", "hedge_tuned"):
        used["algebra"] = [settings.algebras.quantities, settings.domain, settings.hedges]
    return used


def search_key(point: Point, terms: str) -> str:
    """The search for itemsets, apart from its threshold."""
    settings = point.settings
    weights = ratings(point) and [ratings(point), settings.algebras.importance]
    targets = [settings.rules.antecedent, settings.rules.consequent]
    search = [getattr(settings, name) for name in SEARCH]
    return key(code(LIBRARY / "workflow" / "mining.py"), terms, search, weights, targets)


def lattice_key(point: Point, search: str, support: float, timing: bool) -> str:
    """A timing run must not borrow a time that was measured beside other jobs."""
    return key(search, support, point.settings.max_itemsets, timing)


def rules_key(point: Point, search: str) -> str:
    settings = point.settings
    thresholds = [settings.support, settings.confidence, settings.max_itemsets, settings.max_rules]
    return key(search, thresholds, settings.rules)


def ratings(point: Point) -> Path | None:
    return point.importance if point.settings.weighted else None
