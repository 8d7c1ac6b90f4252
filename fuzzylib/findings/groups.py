"""Which findings are about the same few items, and so are read together."""

import numpy as np

from fuzzylib.rules.ruleset import Rules

_FEW = 5
"""A group does not grow past so many items."""


def groups(rules: Rules) -> np.ndarray:
    """Each rule's group, numbered from 1 in the order in which the groups begin.

    A rule joins a group with which it shares two items. In baskets one is enough, since a family
    of products shows as a chain of pairs.
    """
    items_of, shared_enough = rules.terms.table["item"], 1 if rules.terms.of_baskets else 2
    items_of_groups: list[set[int]] = []
    numbers = []
    for antecedent, consequent in zip(rules.antecedents, rules.consequents, strict=True):
        items = set(items_of[[*antecedent[antecedent >= 0], consequent]].tolist())
        shared = {
            place: len(group & items)
            for place, group in enumerate(items_of_groups)
            if len(group & items) >= shared_enough and len(group | items) <= max(_FEW, len(group))
        }
        if shared:
            place = max(shared, key=shared.__getitem__)  # On a tie, the earliest.
            items_of_groups[place] |= items
        else:
            place = len(items_of_groups)
            items_of_groups.append(items)
        numbers.append(place + 1)
    return np.array(numbers, np.int64)
