"""Rules as mlxtend's `association_rules` would give them, for code that is written against it."""

import numpy as np
import pandas as pd

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.rules.saved import RuleTable


def mlxtend_frame(table: RuleTable) -> pd.DataFrame:
    """Every measure follows from three supports, with their product as chance."""
    measures = table.measures
    unweighted = "plain_support" if "plain_support" in measures else "support"
    names = "antecedent_support", "consequent_support", unweighted
    if len(table) and not measures.keys() >= set(names):
        raise FuzzyRulesError(
            f"{table.origin}: these rules lack their supports; `score` them first"
        )
    before, after, both = (measures.get(name, np.empty(0)) for name in names)
    antecedents, consequents = table.term_texts()
    with np.errstate(divide="ignore", invalid="ignore"):
        confidence, leverage = both / before, both - before * after
        widest = np.maximum(both * (1 - before), before * (after - both))
        columns = {
            "antecedents": list(map(frozenset, antecedents)),
            "consequents": [frozenset([term]) for term in consequents],
            "antecedent support": before,
            "consequent support": after,
            "support": both,
            "confidence": confidence,
            "lift": confidence / after,
            "representativity": 1.0,
            "leverage": leverage,
            "conviction": np.where(confidence < 1, (1 - after) / (1 - confidence), np.inf),
            "zhangs_metric": np.where(widest == 0, 0, leverage / widest),
            "jaccard": both / (before + after - both),
            "certainty": np.where(after == 1, 0, (confidence - after) / (1 - after)),
            "kulczynski": (confidence + both / after) / 2,
        }
    return pd.DataFrame(columns)
