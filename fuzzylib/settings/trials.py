"""Which runs a comparison and a sweep call for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from fuzzylib.settings.config import CompareSettings, Setup
from fuzzylib.settings.recipe import Recipe, Sampling
from fuzzylib.settings.source import Source

_OTHER_MINER = {"apriori": "fpgrowth", "fpgrowth": "apriori"}


@dataclass(frozen=True)
class Trial:
    """One run of a method. The workflow makes the main ones in rules of their own.

    Attributes
    ----------
    place : where it stands among the trials of its data set.
    holdout, judged : for a split, the share of rows held out and the most rules judged on them.
    fold : which fold is held out, if the splits are folds.
    timed : whether it must search for itself, since its time is reported.
    """

    place: int
    purpose: Literal["main", "split", "other miner", "sweep"]
    setup: Setup
    holdout: float | None = None
    judged: int = 0
    fold: int | None = None
    timed: bool = False

    @property
    def rows(self) -> Sampling:
        return Sampling.of(self.setup.settings, self.holdout, self.fold)

    @property
    def origin_of_terms(self) -> tuple[Source, Sampling, Recipe]:
        return origin_of_terms(self.setup, self.rows)


def origin_of_terms(setup: Setup, rows: Sampling | None = None) -> tuple[Source, Sampling, Recipe]:
    """All that a setup's terms depend on. By default no rows are held out."""
    return setup.source, rows or Sampling.of(setup.settings), Recipe.of(setup.settings)


def trials_for(
    methods: Sequence[Setup], swept: Sequence[Setup], compare: CompareSettings, *, timing: bool
) -> list[Trial]:
    """Repeat r splits the rows and seeds the GA with seed + r, the same for every method."""
    trials: list[Trial] = []
    holdout = 1 / compare.folds if compare.folds else compare.holdout

    def add_splits(setup: Setup) -> None:
        for seed in range(setup.settings.seed, setup.settings.seed + compare.repeats):
            split = _changed(setup, seed=seed), holdout, compare.rules
            for fold in range(compare.folds) if compare.folds else [None]:
                trials.append(Trial(len(trials), "split", *split, fold=fold, timed=timing))

    for setup in methods:
        add_splits(setup)
        if compare.miners:
            other = _changed(setup, miner=_OTHER_MINER[setup.settings.miner])
            trials.append(Trial(len(trials), "other miner", other, timed=True))
    for setup in swept:
        trials.append(Trial(len(trials), "sweep", setup, timed=timing))
        if compare.in_sweep:
            add_splits(setup)
    return trials


def _changed(setup: Setup, **settings: object) -> Setup:
    return replace(setup, settings=setup.settings.model_copy(update=settings))


def with_same_terms(trials: Iterable[Trial]) -> list[list[Trial]]:
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(repr(trial.origin_of_terms), []).append(trial)
    return list(groups.values())


def batches(trials: Iterable[Trial], count: int) -> list[list[Trial]]:
    """At most `count` batches. Trials with the same terms stay together, to learn them once."""
    groups = with_same_terms(trials)
    dealt = (groups[first::count] for first in range(min(count, len(groups))))
    return [[trial for group in batch for trial in group] for batch in dealt]
