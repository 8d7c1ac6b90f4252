"""Every measure: its name, heading, range and meaning, and the formula of one that rules have.

To give every rule a new measure, write its formula here and add it to `_OF_RULES`. It becomes a
column of the rules and a choice of `rank_by`. `Use.RULES` puts it in the report and the workbook.

The formulas are of a rule X -> Y, from unweighted fuzzy supports s. Those that compare a rule with
chance use the support that independent sides would have under the t-norm in use. For crisp degrees
and under the product that is s(X) s(Y), as in their sources.

The Snakefile reads this file to check a config, and should not wait for NumPy. So a formula that
calls NumPy imports it.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Flag, auto
from math import inf
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    import numpy as np

_SURE = 1 - 1e-12
"""A confidence this high counts as 1, since sums of degrees are rounded."""


class Supports(NamedTuple):
    """The supports of X, of Y, of both, and of both by chance, among so many transactions."""

    antecedent: np.ndarray
    consequent: np.ndarray
    both: np.ndarray
    chance: np.ndarray
    transactions: int


def support(s: Supports) -> np.ndarray:
    return s.both


def antecedent_support(s: Supports) -> np.ndarray:
    return s.antecedent


def consequent_support(s: Supports) -> np.ndarray:
    return s.consequent


def chance_support(s: Supports) -> np.ndarray:
    return s.chance


def count(s: Supports) -> np.ndarray:
    """The sum of the rule's degrees over all transactions."""
    return s.both * s.transactions


def confidence(s: Supports) -> np.ndarray:
    return s.both / s.antecedent


def chance_confidence(s: Supports) -> np.ndarray:
    return s.chance / s.antecedent


def lift(s: Supports) -> np.ndarray:
    """Support over that of chance (Brin, Motwani, Ullman and Tsur 1997, as "interest")."""
    return s.both / s.chance


def textbook_lift(s: Supports) -> np.ndarray:
    """Confidence over Y's support. Under the minimum it is above 1 for independent sides."""
    return confidence(s) / s.consequent


def leverage(s: Supports) -> np.ndarray:
    """Support beyond that of chance (Piatetsky-Shapiro 1991)."""
    return s.both - s.chance


def conviction(s: Supports) -> np.ndarray:
    """Failures expected by chance over those seen (Brin et al. 1997).

    It is inf if there are none, unless chance would give none either.
    """
    import numpy as np

    usual = chance_confidence(s)
    return np.where(usual >= _SURE, 1.0, (1 - usual) / (1 - confidence(s)))


def certainty_factor(s: Supports) -> np.ndarray:
    """The share of the possible rise or fall that X brings (Shortliffe and Buchanan 1975)."""
    import numpy as np

    usual = chance_confidence(s)
    gain = confidence(s) - usual
    nothing = (gain == 0) | (usual >= _SURE)
    return np.where(nothing, 0.0, gain / np.where(gain > 0, 1 - usual, usual))


class Use(Flag):
    """The tables in which a reader sees a measure, and what a comparison does with it."""

    FILES_ONLY = 0
    RULES = auto()
    """Shown beside each mined rule."""
    FINDINGS = auto()
    """Shown beside each finding."""
    OWN_FIGURES = auto()
    """In the table of each method by its own thresholds."""
    HELD_OUT = auto()
    """In the table of results on held-out transactions."""
    RULE_SETS = auto()
    """In the table of whole rule sets."""
    OTHER_TABLES = auto()
    """In a table that chooses its own columns, such as one of tests or of costs."""
    EXPLAINS = auto()
    """A share of held-out data explained. The verdict goes by the first that all methods have."""
    OF_LEADING_RULES = auto()
    """Of a split's leading rules on its held-out part. It gets an interval and paired tests."""
    OF_TRAINING_RULES = auto()
    """Of a whole rule set, and so recorded for each split's training part too."""


NumberStyle = Literal["any", "whole", "percent", "fine percent", "ratio", "p"]


class Measure(NamedTuple):
    """A column of numbers, whose name means the same in every table.

    Attributes
    ----------
    range : the least and the greatest value that it can take. Intervals are cut to it.
    meaning : plain words, for a reader who knows no statistics.
    formula : if it has one, every rule gets the measure.
    style : how the report and the workbook write it beside a rule.
    ranked_as : if a study ranks the methods by it, what the captions call it.
    """

    name: str
    heading: str
    range: tuple[float, float]
    meaning: str
    use: Use = Use.FILES_ONLY
    formula: Callable[[Supports], np.ndarray] | None = None
    style: NumberStyle = "any"
    lower_is_better: bool = False
    ranked_as: str = ""


_SHARE, _SIGNED_SHARE, _UP_TO_ONE = (0, 1), (-1, 1), (-inf, 1)
_FROM_ZERO, _FROM_TWO, _ANY_NUMBER = (0, inf), (2, inf), (-inf, inf)

_BESIDE_ANY_RULE = Use.RULES | Use.FINDINGS
_EXPLAINING = Use.HELD_OUT | Use.EXPLAINS
_LEADING = Use.HELD_OUT | Use.OF_LEADING_RULES
_WHOLE_SET = Use.RULE_SETS | Use.OF_TRAINING_RULES

# Tables have their columns in the order of these lists.
# fmt: off
_OF_RULES = [
    Measure("group", "Group", _FROM_ZERO,
            "Findings about the same few items share a group.", Use.FINDINGS, style="whole"),
    Measure("matches", "Matches", _FROM_ZERO,
            "The baskets or rows in which the If holds as printed.", Use.FINDINGS, style="whole"),
    Measure("hits", "Hits", _FROM_ZERO,
            "Those of the matches in which the Then holds too.", Use.FINDINGS, style="whole"),
    Measure("support", "Support", _SHARE,
            "How much of the data the whole rule holds in. Except in a finding, a near fit counts "
            "in part.", Use.RULES, style="fine percent"),
    Measure("confidence", "Confidence", _SHARE,
            "Where the If holds, how often the Then does too.", _BESIDE_ANY_RULE, style="percent"),
    Measure("elsewhere", "Elsewhere", _SHARE,
            "How often the Then holds in the other rows, or in other baskets of the same size.",
            Use.FINDINGS, style="percent"),
    Measure("chance", "Chance", _SHARE,
            "How often the Then holds in all rows, or in all baskets of the same size."),
    Measure("left_out", "Left out", _FROM_ZERO,
            "The rows that a finding does not count, as they have no value in one of its columns."),
    Measure("plain_support", "Plain support", _SHARE,
            "The support, with no item weighing more than another.", formula=support),
    Measure("plain_confidence", "Plain confidence", _SHARE,
            "The confidence, with no item weighing more than another.", formula=confidence),
    Measure("lift", "Lift", _FROM_ZERO,
            "How many times as often as by chance. 1 means no link.", _BESIDE_ANY_RULE,
            formula=lift, style="ratio"),
    Measure("count", "Count", _FROM_ZERO,
            "The transactions in which the whole rule holds, some of them in part.", formula=count),
    Measure("leverage", "Leverage", _SIGNED_SHARE,
            "How much more of the data the rule holds in than by chance.", formula=leverage),
    Measure("conviction", "Conviction", _FROM_ZERO,
            "How many times as often the rule would fail by chance.", formula=conviction),
    Measure("certainty_factor", "Certainty factor", _SIGNED_SHARE,
            "How far the rule goes from chance (0) towards certainty (1).",
            formula=certainty_factor),
    Measure("antecedent_support", "Antecedent support", _SHARE,
            "How much of the data the If holds in.", formula=antecedent_support),
    Measure("consequent_support", "Consequent support", _SHARE,
            "How much of the data the Then holds in.", formula=consequent_support),
    Measure("chance_support", "Chance support", _SHARE,
            "The support that the rule would have by chance.", formula=chance_support),
    Measure("textbook_lift", "Textbook lift", _FROM_ZERO,
            "The confidence over the support of the Then.", formula=textbook_lift),
    Measure("typical", "Typical", _ANY_NUMBER,
            "The median value or amount of the Then's item among the hits."),
    Measure("gain", "Gain", _SHARE,
            "The share of the data's variance that a finding explained when it was chosen."),
    Measure("holds", "Holds", _SHARE,
            "Whether a finding is borne out by the data that it was scored on."),
    Measure("p_value", "p", _SHARE,
            "How easily luck could give it, which for a rule allows for the whole search. Above "
            "0.05, do not rely on it.", _BESIDE_ANY_RULE | Use.OTHER_TABLES,
            style="p", lower_is_better=True),
    Measure("redundant", "Redundant", _SHARE,
            "A shorter rule says the same, at least as confidently."),
]

# The package `evaluation` computes these.
_OF_METHODS = [
    Measure("min_support", "Min. support", _SHARE,
            "Rules that hold in a smaller share of the data were not listed.", Use.OWN_FIGURES),
    Measure("min_confidence", "Min. conf.", _SHARE,
            "Rules that come true less often than this were not listed.", Use.OWN_FIGURES),
    Measure("large_terms", "Large terms", _FROM_ZERO,
            "The terms that are common enough on their own.", Use.OTHER_TABLES),
    Measure("itemsets", "Itemsets", _FROM_ZERO,
            "Combinations of terms that are common enough to make rules from.", Use.OWN_FIGURES),
    Measure("rules", "Rules", _FROM_ZERO,
            "All the rules that pass both thresholds.", Use.OWN_FIGURES | _WHOLE_SET),
    Measure("nonredundant_rules", "Non-redundant", _FROM_ZERO,
            "Those that say more than any shorter rule.", Use.OWN_FIGURES),
    Measure("significant_rules", "Significant", _FROM_ZERO,
            "Those that luck would hardly give.", Use.OWN_FIGURES),
    Measure("resolution", "Resolution", _SHARE,
            "How much of the detail in the values the terms keep, from 0 to 1.", Use.OWN_FIGURES),
    Measure("recovered", "Recovered", _SHARE,
            "The share of the rules planted in simulated data that were found.", Use.OWN_FIGURES),

    Measure("explained", "Explained", _UP_TO_ONE,
            "The share of unseen data that twenty findings predict, as they are printed. "
            "Higher is better.", _EXPLAINING,
            ranked_as="the share of held-out data that the findings explain as printed"),
    Measure("explained_by_degrees", "By degrees", _UP_TO_ONE,
            "The same if a value may belong to a term in part.", _EXPLAINING,
            ranked_as="the share of held-out data that the findings explain by their degrees"),
    Measure("rules_explained", "Rules explained", _UP_TO_ONE,
            "The same for the first twenty rules, as they are printed.", _EXPLAINING,
            ranked_as="the share of held-out data that the twenty leading rules explain"),
    Measure("splits", "Splits", _FROM_ZERO,
            "How many times the test was made, each with other rows set aside.", Use.HELD_OUT),
    Measure("rules_compared", "Rules", _FROM_ZERO,
            "How many leading rules were tested each time.", Use.HELD_OUT),
    Measure("heldout_support", "Support", _SHARE,
            "The share of unseen rows in which a leading rule holds.", _LEADING),
    Measure("heldout_confidence", "Confidence", _SHARE,
            "How often a leading rule comes true in unseen rows.", _LEADING,
            ranked_as="the held-out confidence of the leading rules"),
    Measure("heldout_lift", "Lift", _FROM_ZERO,
            "How many times as often as by chance. 1 means no link.", _LEADING,
            ranked_as="the held-out lift of the leading rules"),
    Measure("coverage", "Coverage", _SHARE,
            "The share of unseen rows of which some leading rule speaks.", _LEADING,
            ranked_as="the share of held-out transactions to which a leading rule applies"),
    Measure("rule_length", "Length", _FROM_TWO,
            "The number of terms in a rule. Shorter is easier to read.", _LEADING),
    Measure("stability", "Stability", _SHARE,
            "How far the same rules come back from other rows, from 0 to 1.", Use.HELD_OUT),

    Measure("with_rules", "With rules", _FROM_ZERO,
            "The data sets on which the method found any rule.", Use.OTHER_TABLES),
    Measure("mean_support", "Support", _SHARE,
            "The share of the data in which an average rule holds.", _WHOLE_SET),
    Measure("mean_confidence", "Conf.", _SHARE,
            "How often an average rule comes true.", _WHOLE_SET),
    Measure("mean_lift", "Lift", _FROM_ZERO,
            "How many times as often as by chance. 1 means no link.", _WHOLE_SET),
    Measure("mean_textbook_lift", "Mean textbook lift", _FROM_ZERO,
            "An average rule's confidence over the support of its Then.", Use.OF_TRAINING_RULES),
    Measure("mean_conviction", "Conv.", _FROM_ZERO,
            "How many times as often a rule would fail by chance. 1 means no link.", _WHOLE_SET),
    Measure("mean_certainty_factor", "CF", _SIGNED_SHARE,
            "How far a rule goes from chance (0) towards certainty (1).", _WHOLE_SET),
    Measure("mean_netconf", "Netconf", _SIGNED_SHARE,
            "How much likelier the Then is with the If than without, from -1 to 1.", _WHOLE_SET),
    Measure("mean_yules_q", "Yule's Q", _SIGNED_SHARE,
            "How closely the two halves of a rule go together, from -1 to 1.", _WHOLE_SET),
    Measure("mean_length", "Length", _FROM_TWO,
            "The number of terms in an average rule.", _WHOLE_SET),
    Measure("records_covered", "Covered", _SHARE,
            "The share of the data in which at least one rule holds.", _WHOLE_SET),
    Measure("gm3m", "GM3M", _SHARE,
            "How near the terms are to evenly spaced ones, from 0 to 1.", _WHOLE_SET),
]

_OF_TESTS = [
    Measure("wins", "Wins", _FROM_ZERO,
            "The data sets on which the method did better than the other; losses are the reverse.",
            Use.OTHER_TABLES),
    Measure("r_plus", "R+", _FROM_ZERO,
            "The wins, with larger ones counting for more.", Use.OTHER_TABLES),
    Measure("r_minus", "R\N{EN DASH}", _FROM_ZERO,
            "The losses, counted in the same way.", Use.OTHER_TABLES),
    Measure("statistic", "Statistic", _FROM_ZERO,
            "How far apart the ranks are. The p beside it says whether that is much.",
            Use.OTHER_TABLES),
    Measure("difference", "Difference", _ANY_NUMBER,
            "The method's figure minus the other's.", Use.OTHER_TABLES),
    Measure("p_holm", "Holm's p", _SHARE,
            "The same, allowing for the number of pairs compared. This is the one to go by.",
            Use.OTHER_TABLES),
    Measure("agreement", "Agreement", _SHARE,
            "0 if two methods' rules are about different items, and 1 if about the same.",
            Use.OTHER_TABLES),
    Measure("identical", "Identical", _SHARE,
            "Whether the two ways to search found exactly the same.", Use.OTHER_TABLES),
]

_OF_COSTS = [
    Measure("learn_seconds", "Learn (s)", _FROM_ZERO,
            "The time taken to make the terms.", Use.OTHER_TABLES),
    Measure("mine_seconds", "Mine (s)", _FROM_ZERO,
            "The time taken to find the rules.", Use.OTHER_TABLES),
    Measure("peak_mb", "Peak (MB)", _FROM_ZERO,
            "The most memory in use at once.", Use.OTHER_TABLES),
    Measure("apriori_seconds", "Apriori (s)", _FROM_ZERO,
            "The time that Apriori took.", Use.OTHER_TABLES),
    Measure("apriori_peak_mb", "Apriori (MB)", _FROM_ZERO,
            "The most memory that Apriori used.", Use.OTHER_TABLES),
    Measure("fpgrowth_seconds", "FP-growth (s)", _FROM_ZERO,
            "The time that FP-growth took.", Use.OTHER_TABLES),
    Measure("fpgrowth_peak_mb", "FP-growth (MB)", _FROM_ZERO,
            "The most memory that FP-growth used.", Use.OTHER_TABLES),
]
# fmt: on

MEASURES = {m.name: m for m in [*_OF_RULES, *_OF_METHODS, *_OF_TESTS, *_OF_COSTS]}
FORMULAS = {m.name: m.formula for m in _OF_RULES if m.formula}
"""Every mined rule has these measures, in this order."""
RANKINGS = ["confidence", "support", *FORMULAS, "p_value"]
"""The choices of `rank_by`. The first two are the method's own, which may be weighted."""
RANKED_IN_A_STUDY = [m.name for m in _OF_METHODS if m.ranked_as]


def measures_for(use: Use) -> list[str]:
    """The names of the measures that have this use, or any of these uses."""
    return [name for name, measure in MEASURES.items() if measure.use & use]


def lower_is_better(name: str) -> bool:
    """A user's measure is not in the table, and its highest value ranks first."""
    return name in MEASURES and MEASURES[name].lower_is_better
