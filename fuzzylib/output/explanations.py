"""Plain words for every measure and method, for a reader who knows no statistics."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

OF_FINDINGS = {
    "group": "Findings about the same few items share a group.",
    "matches": "The baskets or rows in which the first half of the sentence holds.",
    "hits": "Those of the matches in which the second half holds too.",
    "confidence": "Hits as a share of matches.",
    "chance": "The share that all rows have, or other baskets of the same size.",
    "lift": "Confidence over chance: 2 is twice as often as usual.",
    "p_value": "How easily luck could give it, allowing for the whole search. Smaller is surer.",
}
OF_RULES = {
    "support": "How much of the data the whole rule holds in. A near fit counts in part.",
    "confidence": "Where the If holds, how often the Then does too.",
    "lift": "How many times as often as by chance. 1 means no link.",
    "p_value": "How easily luck could give it. Above 0.05, do not rely on it.",
    "redundant": "A shorter rule says the same, at least as confidently.",
}
OF_COMPARISONS = {
    "min_support": "Rules that hold in a smaller share of the data were not listed.",
    "min_confidence": "Rules that come true less often than this were not listed.",
    "itemsets": "Combinations of terms that are common enough to make rules from.",
    "rules": "All the rules that pass both thresholds.",
    "nonredundant_rules": "Those that say more than any shorter rule.",
    "significant_rules": "Those that luck would hardly give.",
    "resolution": "How much of the detail in the values the terms keep, from 0 to 1.",
    "recovered": "The share of the rules planted in simulated data that were found.",
    "explained": "The share of unseen data that twenty findings predict. Higher is better.",
    "rules_explained": "The same for the first twenty rules.",
    "splits": "How many times the test was made, each with other rows set aside.",
    "rules_compared": "How many leading rules were tested each time.",
    "heldout_support": "The share of unseen rows in which a leading rule holds.",
    "heldout_confidence": "How often a leading rule comes true in unseen rows.",
    "heldout_lift": "How many times as often as by chance. 1 means no link.",
    "coverage": "The share of unseen rows of which some leading rule speaks.",
    "rule_length": "The number of terms in a rule. Shorter is easier to read.",
    "stability": "How far the same rules come back from other rows, from 0 to 1.",
    "with_rules": "The data sets on which the method found any rule.",
    "mean_support": "The share of the data in which an average rule holds.",
    "mean_confidence": "How often an average rule comes true.",
    "mean_lift": "How many times as often as by chance. 1 means no link.",
    "mean_conviction": "How many times as often a rule would fail by chance. 1 means no link.",
    "mean_certainty_factor": "How far a rule goes from chance (0) towards certainty (1).",
    "mean_netconf": "How much likelier the Then is with the If than without, from -1 to 1.",
    "mean_yules_q": "How closely the two halves of a rule go together, from -1 to 1.",
    "mean_length": "The number of terms in an average rule.",
    "records_covered": "The share of the data in which at least one rule holds.",
    "gm3m": "How near the terms are to evenly spaced ones, from 0 to 1.",
    "wins": "The data sets on which the method did better than the other; losses are the reverse.",
    "r_plus": "The wins, with larger ones counting for more. The next column is of the losses.",
    "statistic": "How far apart the ranks are. The p beside it says whether that is much.",
    "difference": "The method's figure minus the other's.",
    "p_value": "How easily luck could give such a difference. Above 0.05, it may well be luck.",
    "p_holm": "The same, allowing for the number of pairs compared. This is the one to go by.",
    "agreement": "0 if two methods' rules are about different items, and 1 if about the same.",
    "learn_seconds": "The time taken to make the terms.",
    "mine_seconds": "The time taken to find the rules.",
    "peak_mb": "The most memory in use at once.",
    "identical": "Whether the two ways to search found exactly the same.",
}
OWN_MEASURE = "A measure of your own, from the config. Higher ranks first."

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
