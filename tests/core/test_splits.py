"""Held-out parts keep related rows together, and stay near the share that was asked for."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fuzzylib as fz
from fuzzylib.core.dependence import Dependence, Repeats, Subjects, Timeline
from fuzzylib.core.splits import fold_numbers, held_out_share
from fuzzylib.evaluation.statistics import margin

SEEDS = range(20)
ITEMS = ["x", "y"]


def of_sizes(sizes):
    return np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))


def record(subjects=None, time=None, copies=None, items=ITEMS):
    return Dependence(
        None if subjects is None else Subjects("who", subjects),
        None if time is None else Timeline("when", time.astype(float)),
        [] if copies is None else [Repeats(items, copies)],
    )


def broken(codes, parts):
    """The codes whose rows lie in several parts."""
    return [code for code in set(codes.tolist()) - {-1} if len(set(parts[codes == code])) > 1]


def test_unrelated_rows_are_drawn_one_by_one():
    places = np.random.default_rng([4, 1]).permutation(50)
    for dependence in (record(), record(copies=np.arange(50) // 2, items=["x"])):
        assert (held_out_share(dependence, ITEMS, 50, 0.3, 4) == (places < 15)).all()
        assert (fold_numbers(dependence, ITEMS, 50, 5, 4) == places % 5).all()


@pytest.mark.parametrize(
    "sizes", [[10] * 100, [1, 2, 5, 40] * 20, [600, *[4] * 100], [50] * 6, [300, 700]]
)
def test_a_subject_stays_on_one_side(sizes):
    codes = of_sizes(sizes)
    for seed in SEEDS:
        held_out = held_out_share(record(codes), ITEMS, len(codes), 0.3, seed)
        assert not broken(codes, held_out)
        assert held_out.mean() == pytest.approx(0.3, abs=0.04)


def test_every_subject_has_its_chance_of_being_held_out():
    codes = of_sizes([40] * 10 + [2] * 300)
    masks = [held_out_share(record(codes), ITEMS, 1000, 0.3, seed) for seed in range(200)]
    assert np.mean(masks, axis=0)[codes < 10].mean() == pytest.approx(0.3, abs=0.04)


def test_rows_without_a_subject_stand_alone():
    codes = of_sizes([900, *[10] * 10]) - 1
    held_out = held_out_share(record(codes), ITEMS, 1000, 0.3, 0)
    assert not broken(codes, held_out)
    assert held_out[codes < 0].mean() == pytest.approx(0.3, abs=0.08)


def test_only_a_subject_that_leaves_no_choice_is_broken_up():
    codes = of_sizes([950, *[5] * 10])
    held_out = held_out_share(record(codes), ITEMS, 1000, 0.3, 0)
    assert broken(codes, held_out) == [0]
    assert held_out.mean() == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("sizes", "whole"), [([7] * 60, True), ([20] * 5, True), ([50] * 3, False)]
)
def test_folds_are_even_and_keep_subjects_if_there_are_enough(sizes, whole):
    codes = of_sizes(sizes)
    for seed in SEEDS:
        folds = fold_numbers(record(codes), ITEMS, len(codes), 5, seed)
        assert np.bincount(folds).tolist() == [len(codes) / 5] * 5
        assert (not broken(codes, folds)) == whole


def test_stretches_of_time_are_held_out():
    days, seen = of_sizes([3] * 365), set()
    for seed in SEEDS:
        held_out = held_out_share(record(time=days), ITEMS, len(days), 0.3, seed)
        assert not broken(days, held_out)
        assert held_out.mean() == pytest.approx(0.3, abs=0.02)
        in_order = held_out[days.argsort()]
        assert (in_order & ~np.roll(in_order, 1)).sum() == 4
        seen.add(in_order.tobytes())
    assert len(seen) == len(SEEDS)


@pytest.mark.parametrize("moments", [6, 12, 200])
def test_folds_in_time_are_never_empty(moments):
    days = of_sizes([10] * moments)
    for seed in SEEDS:
        folds = fold_numbers(record(time=days), ITEMS, len(days), 5, seed)
        assert not broken(days, folds)
        assert np.bincount(folds, minlength=5).min() >= len(days) / 10


def test_many_subjects_come_before_the_time_and_a_few_after_it():
    for count, by_subject in ((30, True), (4, False)):
        who, when = np.divmod(np.arange(count * 100), 100)
        held_out = held_out_share(record(who, when), ITEMS, len(who), 0.3, 1)
        assert (not broken(who, held_out), not broken(when, held_out)) == (
            by_subject,
            not by_subject,
        )


def test_copies_stay_together_whatever_else_is_known():
    copies, rows = np.arange(600) % 300, np.arange(600)
    for known in ({}, {"subjects": rows // 4}, {"time": np.where(rows % 7, rows, np.nan)}):
        held_out = held_out_share(record(copies=copies, **known), ITEMS, 600, 0.3, 2)
        assert not broken(copies, held_out)
        assert not broken(known.get("subjects", rows), held_out)
        assert held_out.mean() == pytest.approx(0.3, abs=0.15)


@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_tiny_data_with_one_subject_and_one_time(size):
    dependence = record(np.zeros(size, int), np.zeros(size))
    held_out = held_out_share(dependence, ITEMS, size, 0.3, 0)
    assert held_out.any() == (size > 1)
    assert not held_out.all()
    assert len(set(fold_numbers(dependence, ITEMS, size, 3, 0))) == min(size, 3)


def visits(patients):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"patient": np.arange(360) % patients, "x": rng.normal(size=360)})
    return frame.assign(y=frame.x + rng.normal(size=360), row=[f"r{at}" for at in range(360)])


def test_the_same_subjects_are_held_out_in_any_order_of_the_rows():
    frames = visits(40), visits(40).sample(frac=1, random_state=1)
    data, shuffled = (fz.read(frame, layout="table", transaction="row") for frame in frames)
    assert set(data.split(0.3, 5)[1].ids) == set(shuffled.split(0.3, 5)[1].ids)
    folds = [data.fold(fold, 4, 5)[1] for fold in range(4)]
    assert sorted(name for fold in folds for name in fold.ids) == sorted(data.ids)
    assert sum(len(set(fold.dependence.subjects.codes)) for fold in folds) == 40
    plain = replace(data, dependence=Dependence())
    assert len(set(plain.fold(0, 4, 5)[1].ids) ^ set(folds[0].ids)) > 0


def test_intervals_use_the_share_that_was_really_held_out():
    data = fz.read(visits(2), layout="table", subject="patient", ignore="row")
    found = fz.compare(data, {"a": {"terms": "quantile"}}, repeats=3, min_support=0.1)
    half_width = found.only.methods[0]["heldout_support_ci"]
    assert half_width == pytest.approx(margin(found.splits["heldout_support"], holdout=0.5))
