"""Why a list of findings is empty. That the data holds only chance is one reason among several."""

import numpy as np

from fuzzylib.common.names import enumerated
from fuzzylib.findings.design import Design
from fuzzylib.findings.examination import Examiner

_ONLY_CHANCE = "Nothing was found that is both plain to see and beyond chance."
_NEARLY_ALL = 0.9
"""Terms hardly split a column if one of them has this share of its rows, and no value does."""
_FEW_GOODS = 4
_NAMED = 3


def why_empty(design: Design, examiner: Examiner) -> str:
    data, reasons = design.data, []
    if restating := [data.labels[item] for item in sorted(design.structure.links)]:
        reasons.append(f"Links among {_some(restating)} are part of the file's structure.")
    if unsplit := [data.labels[item] for item in _hardly_split(design)]:
        reasons.append(
            f"The terms of {_some(unsplit)} put nearly all rows in one range, which can hide a "
            "link; `ga` or `quantile` terms would split them."
        )
    if 1 < design.goods.sum() <= _FEW_GOODS:
        reasons.append(
            "With so few items, a basket's size accounts for most links; "
            "`layout: table` compares columns of yes and no without it."
        )
    if examiner.confounders_found:
        columns = _some(list(dict.fromkeys(examiner.confounders_found)))
        reasons.append(f"Some links vanish or reverse within the groups of {columns}.")
    if examiner.tests.dependence_mattered:
        known = [part.column for part in (data.dependence.subjects, data.dependence.time) if part]
        causes = " and ".join(known + ["repeated rows"] * bool(data.dependence.repeats))
        reasons.append(f"Some links could be chance once the tests allow for {causes}.")
    return " ".join(["Nothing was found to list.", *reasons]) if reasons else _ONLY_CHANCE


def _hardly_split(design: Design) -> list[int]:
    data, found = design.ordinary, []
    sizes = np.diff(design.database.starts) * ~(design.is_presence | design.is_apart)
    for item in () if data.quantities else data.numeric_items().tolist():
        values, of_item = data.values_of(item), sizes[design.items == item]
        most = _NEARLY_ALL * len(values)
        is_even = ((len(values) - most <= of_item) & (of_item <= most)).any()
        if (
            not is_even
            and np.unique(values, return_counts=True)[1].max() < most / 2
            and of_item.any()
        ):
            found.append(item)
    return found


def _some(names: list[str]) -> str:
    shown = names if len(names) <= _NAMED + 1 else [*names[:_NAMED], f"{len(names) - _NAMED} more"]
    return enumerated(shown)
