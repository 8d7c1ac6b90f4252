"""Rules on data that they were not mined from, and the transactions behind a rule."""

from dataclasses import replace

import numpy as np

from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.printed import RowFilter
from fuzzylib.mining.recount import by_chance, count_rules
from fuzzylib.rules.measuring import measure
from fuzzylib.rules.ruleset import Rules


def score(rules: Rules, database: FuzzyDatabase, *, product: bool, threads: int = 1) -> Rules:
    """The same rules with their unweighted measures on `database`, which has the same terms."""
    sides = rules.antecedents, rules.consequents
    before, both = count_rules(database, *sides, product=product, threads=threads)
    chance = by_chance(database, *sides, before, product=product, threads=threads)
    return replace(rules, measures=measure(database, before, rules.consequents, both, chance))


def evidence(
    rules: Rules,
    database: FuzzyDatabase,
    count: int,
    *,
    product: bool,
    printed: RowFilter | None = None,
) -> dict[str, np.ndarray]:
    """For each rule, up to `count` transactions that support it most, and that contradict it most.

    A transaction supports a rule as far as both sides hold. It contradicts it as far as the
    antecedent holds beyond that, which is just what lowers the confidence. If the rules are counted
    as `printed`, only their hits support them, and only their other matches contradict them.
    """
    found: list[tuple[int, str, str, float, float, float]] = []
    for rule in range(len(rules)):
        before = database.joint(rules.antecedents[rule], product=product)
        after = database.column(rules.consequents[rule])
        both = before * after if product else np.minimum(before, after)
        support, contradiction = both, before - both
        if printed is not None:
            counted = printed.counted([*rules.antecedents[rule], rules.consequents[rule]])
            matches = printed.mask(rules.antecedents[rule]) & counted
            hits = matches & printed.mask([rules.consequents[rule]])
            support, contradiction = both * hits, np.minimum(before, 1 - after) * (matches & ~hits)
        for verdict, strength in (("supports", support), ("contradicts", contradiction)):
            rows = np.flatnonzero(strength)
            for row in rows[np.argsort(-strength[rows], kind="stable")[:count]]:
                degrees = strength[row], before[row], after[row]
                found.append((rule, verdict, database.ids[row], *degrees))
    kinds = {"rule": int, "verdict": str, "transaction": str}
    kinds |= dict.fromkeys(["strength", "antecedent_degree", "consequent_degree"], float)
    return {
        name: np.array([row[at] for row in found], kind)
        for at, (name, kind) in enumerate(kinds.items())
    }
