"""Plain words for each way to make terms, for a reader who knows no statistics."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

_TERMS = {
    "ga": "learns from the data where each item's Low, Middle and High lie, by trying many "
    "placings and breeding the best (a genetic algorithm)",
    "ga_published": "learns where each item's Low, Middle and High lie with a genetic algorithm, "
    "exactly as it was published",
    "hedge": "cuts each item's range into words such as Very Low and More High by a fixed scheme "
    "(a hedge algebra)",
    "hedge_tuned": "cuts each item's range into words such as Very Low and More High, and tunes "
    "the cuts to the data",
    "lateral": "starts from evenly spaced terms, and lets a genetic algorithm shift each sideways",
    "cmeans": "centres each item's terms on clusters of its values",
    "uniform": "spaces each item's terms evenly from its least value to its greatest",
    "quantile": "places each item's terms so that they hold about equal shares of the data",
    "fixed": "puts each item's terms at values that the config gives",
    "crisp": "cuts each item's values into sharp ranges that do not overlap",
}


def method_in_words(settings: Mapping[str, Any]) -> str:
    """What follows a method's name in a sentence."""
    terms = settings["terms"]
    made = _TERMS.get(terms, f"takes its terms, and nothing else, from {PurePath(terms).name}")
    if settings["weighted"]:
        return f"{made}, and gives more weight to any items that were rated important"
    return made
