"""What the command prints when a run ends."""

from collections.abc import Sequence

from fuzzylib.common.names import printable
from fuzzylib.output.finding_sentences import sentences
from fuzzylib.output.report import MethodResults, Section

_HEADLINES = 10
"""The command prints about so many findings in all."""


def headlines(sections: Sequence[Section]) -> list[str]:
    """For each data set, its first method's leading findings, then a line for each method."""
    lines, shown = [], max(_HEADLINES // len(sections), 1)
    for section in sections:
        if seeking := [method for method in section.methods if method.seeks_findings]:
            lines += _findings(section.name, seeking[0], shown)
        lines += [
            " ".join([f"{section.name}/{method.name}: {_counts(method)}.", *method.overview.notes])
            for method in section.methods
        ]
    return lines


def _findings(dataset: str, method: MethodResults, most: int) -> list[str]:
    said = sentences(method.findings)
    if not said:
        return [f"{dataset}: {method.findings.why_empty}"]
    count = f"{most} of {len(said)}" if most < len(said) else str(len(said))
    lines = [f"  {' '.join(printable(sentence).split())}" for sentence in said[:most]]
    return [f"{dataset}: findings of {method.name} ({count}):", *lines]


def _counts(method: MethodResults) -> str:
    numbers = method.overview.summary.numbers
    return f"{_counted(numbers['rules'], 'rule')} from {_counted(numbers['itemsets'], 'itemset')}"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
