"""The `figures` block, and drawing on given Axes."""

import numpy as np
import pytest
from helpers import DATA
from matplotlib.figure import Figure

import fuzzylib as fz
from fuzzylib.settings.figures import FigureSettings


@pytest.fixture(scope="module")
def penguins():
    return fz.read(DATA / "penguins.csv", layout="table")


@pytest.fixture
def ax():
    return Figure(figsize=(3.4, 3)).add_subplot()


def test_a_term_keeps_its_colour_and_dashes(penguins):
    looks = {}
    for count in (2, 3, 4, 7):
        terms, ax = fz.learn(penguins, "uniform", n_terms=count), Figure().add_subplot()
        assert fz.plot_terms(penguins, terms, "body_mass_g", ax=ax) is ax
        assert len(ax.lines) == count
        for line in ax.lines:
            look = line.get_color(), str(line._unscaled_dash_pattern)
            assert looks.setdefault(line.get_label(), look) == look
    assert [len(set(part)) for part in zip(*looks.values(), strict=True)] == [7, 7]


def test_no_line_of_the_rule_graph_passes_behind_a_box(penguins, ax):
    terms = fz.learn(penguins, "quantile")
    rules = fz.find_rules(fz.mine(fz.fuzzify(penguins, terms), 0.1), rank_by="leverage")
    fz.plot_rules(rules, terms, 20, ax=ax)
    arrows = [np.array([text.xyann, text.xy]) for text in ax.texts if hasattr(text, "xy")]
    assert (len(ax.patches), len(arrows)) == (20, 20)
    assert len(ax.lines) == rules.antecedent_items[:20].map(len).sum()
    for ends in [*(line.get_xydata() for line in ax.lines), *arrows]:
        points = np.linspace(*ends, 200)[1:-1]
        for box in ax.patches:
            assert not box.get_bbox().count_contains(points)


def test_scores_ranks_and_convergence_show_their_numbers(penguins):
    halves = dict(zip("ab", penguins.split(0.5, 0), strict=True))
    compared = fz.compare(halves, ["crisp", "quantile"], repeats=2, min_support=0.2)
    scores, ranks, course = Figure().subplots(3)
    fz.plot_scores(compared, dataset="b", ax=scores)
    means = [line.get_xdata()[0] for line in scores.lines[1::2]]
    assert means == pytest.approx(list(compared.summary.explained[2:]))
    fz.plot_ranks(compared, ax=ranks)
    assert [line.get_xdata()[0] for line in ranks.lines[:2]] == list(compared.ranks.mean_rank[:2])
    terms = fz.learn(penguins)
    fz.plot_convergence(terms, ax=course)
    last = np.mean([own["fitness"][-1] for own in terms.history.values()])
    assert course.lines[0].get_ydata()[-1] == pytest.approx(last)
    with pytest.raises(fz.FuzzyRulesError, match="Choose from: a, b"):
        fz.plot_scores(compared, ax=scores)


@pytest.mark.parametrize(
    ("item", "message"), [("body_mass", "Did you mean 'body_mass_g'"), ("sex", "no numbers")]
)
def test_an_item_that_cannot_be_drawn(penguins, ax, item, message):
    with pytest.raises(fz.FuzzyRulesError, match=message):
        fz.plot_terms(penguins, fz.learn(penguins, "uniform"), item, ax=ax)


@pytest.mark.parametrize(("width", "inches"), [("Column", 3.4), (5, 5), ("8.89 cm", 3.5)])
def test_widths(width, inches):
    assert FigureSettings.parse({"width": width}).width == pytest.approx(inches)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"width": 89}, "as in 3.5 or 89mm"),
        ({"width": "wide"}, "column, page"),
        ({"font": "DejaVu Serf"}, "Did you mean 'DejaVu Serif'"),
        ({"style": "greyscale"}, "Did you mean 'grayscale'"),
        ({"style": "lost.mplstyle"}, "no file"),
        ({"formats": ["doc"]}, "'pdf'"),
    ],
)
def test_bad_settings_are_refused_before_any_work(given, message):
    with pytest.raises(fz.FuzzyRulesError, match=message):
        FigureSettings.parse(given)
