"""What the command prints when a run ends."""

from collections.abc import Sequence

from fuzzylib.common.names import printable
from fuzzylib.output.finding_sentences import NOTHING, sentences
from fuzzylib.output.report import MethodResults, Section

_HEADLINES = 10
"""The command prints about so many findings in all."""


def headlines(sections: Sequence[Section]) -> list[str]:
    """For each data set, its first method's leading findings, then a line for each method."""
    lines, shown = [], max(_HEADLINES // len(sections), 1)
    for section in sections:
        for method in [each for each in section.methods if each.seeks_findings][:1]:
            said = sentences(method.findings)
            first = f"{min(shown, len(said))} of {len(said)}" if shown < len(said) else len(said)
            lines.append(
                f"{section.name}: " + (f"findings of {method.name} ({first}):" if said else NOTHING)
            )
            lines += [f"  {' '.join(printable(sentence).split())}" for sentence in said[:shown]]
        lines += [
            " ".join([f"{section.name}/{method.name}: {_counts(method)}.", *method.overview.notes])
            for method in section.methods
        ]
    return lines


def _counts(method: MethodResults) -> str:
    rules, itemsets = (method.overview.summary.numbers[name] for name in ("rules", "itemsets"))
    return f"{rules:,} rule{'s' * (rules != 1)} from {itemsets:,} itemset{'s' * (itemsets != 1)}"
