"""A category that is a band of a number, as an age group is of the age.

Their names must show it. A class that happens to change at two values of x is a finding.
"""

from collections import defaultdict

import numpy as np

from fuzzylib.profiling.cells import Cells, where_known
from fuzzylib.profiling.chance import is_beyond_chance, log_arrangements
from fuzzylib.profiling.determination import KIND, TYPOS
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import name, words

_BAND_WORDS = words(
    "group grp gp band bracket range bin binned bucket class cat category level tier quartile "
    "quintile decile is has high low over under above below"
)
_SHORTEST_STEM = 3
_MOST_NAMESAKES = 10
"""A stem that more numbers share, as q1 to q50 do, shows nothing."""


def note_bands(cells: Cells, notes: Notes) -> None:
    data, numbers = cells.data, defaultdict(list)
    for item in notes.in_play(cells.numeric):
        for stem in _stems(data.labels[item]):
            numbers[stem].append(item)
    for band in notes.in_play(cells.nominal):
        alike = [numbers[stem] for stem in _stems(data.labels[band])]
        for item in sorted({i for items in alike if len(items) <= _MOST_NAMESAKES for i in items}):
            if not notes.are_linked(item, band) and _is_band(cells, band, item):
                notes.link(item, [band])
                notes.determined |= {band} - notes.outcomes
                sentence = f"Each {name(data, band)} is a range of {name(data, item)}."
                notes.facts.append(Fact(KIND, [item, band], sentence))


def _stems(label: str) -> set[str]:
    """What a name is of, such as "age" for agegroup, age_band and "Age (years)"."""
    parts = [word for word in words(label) if word not in _BAND_WORDS]
    stems = {part.removesuffix(end) for part in parts for end in _BAND_WORDS}
    stems = {stem for stem in stems if len(stem) >= _SHORTEST_STEM}
    return stems | {"".join(parts) + "".join(filter(str.isdigit, label))} - {""}


def _is_band(cells: Cells, band: int, item: int) -> bool:
    """Whether the categories' ranges, less a few typos at each end, do not overlap."""
    codes, values = where_known(*cells.sample([band, item]))
    counts = np.unique(codes, return_counts=True)[1]
    values, ends = values[np.lexsort((values, codes))], np.cumsum(counts)
    typos = (TYPOS * counts).astype(int)
    least, most = values[ends - counts + typos], values[ends - 1 - typos]
    order = least.argsort()
    evidence = log_arrangements(counts) - log_arrangements(np.ones(len(counts)))
    are_apart = bool((most[order][:-1] < least[order][1:]).all())
    return are_apart and is_beyond_chance(evidence, len(cells.nominal))
