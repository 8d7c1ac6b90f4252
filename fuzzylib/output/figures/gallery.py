"""Drawing the figures of the catalogue, and saving each with its data beside it."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg

from fuzzylib.core.transactions import Transactions
from fuzzylib.evaluation.results import Comparison, Overview
from fuzzylib.evaluation.study import Study
from fuzzylib.evaluation.verdicts import whose_rules, with_terms_from_files
from fuzzylib.output import catalogue
from fuzzylib.output.figures import comparisons, structures, studies, terms
from fuzzylib.output.figures.picture import Picture
from fuzzylib.output.figures.style import Plot, styles
from fuzzylib.output.files import write_rows
from fuzzylib.settings.config import Setup
from fuzzylib.settings.figures import FigureSettings
from fuzzylib.settings.recipe import Sampling

_MODULES = {
    "comparisons": comparisons,
    "structures": structures,
    "studies": studies,
    "terms": terms,
}
"""Those that the catalogue names. They are imported here so that an edit to one redraws figures."""
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "tiff": {"dpi": 600, "pil_kwargs": {"compression": "tiff_lzw"}},
}


def draw_method(
    folder: Path, look: FigureSettings, data: Transactions, setup: Setup, overview: Overview
) -> list[Picture]:
    training = Sampling.of(setup.settings).training(data)
    return _draw(folder, catalogue.FIGURES_OF_A_METHOD, look, training, setup, overview)


def draw_comparison(
    folder: Path, look: FigureSettings, comparison: Comparison, overviews: dict[str, Overview]
) -> list[Picture]:
    pictures = _draw(folder, catalogue.FIGURES_OF_THE_COMPARISON, look, comparison, overviews)
    return _noted(pictures, whose_rules(with_terms_from_files(comparison.methods)))


def draw_study(folder: Path, look: FigureSettings, study: Study) -> list[Picture]:
    pictures = _draw(folder, catalogue.FIGURES_OF_THE_STUDY, look, study)
    return _noted(pictures, whose_rules(study.from_files))


def _noted(pictures: list[Picture], note: str) -> list[Picture]:
    return [replace(picture, caption=picture.caption + note) for picture in pictures]


def _function(name: str) -> Callable[..., Iterator[Plot]]:
    module, _, function = name.partition(":")
    return getattr(_MODULES[module], function)


def _draw(
    folder: Path, figures: catalogue.Figures, look: FigureSettings, *subject: Any
) -> list[Picture]:
    style = matplotlib.style.context(styles(look), after_reset=True)
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        plots = (plot for name in figures for plot in _function(name)(look, *subject))
        return [_save(folder, plot, look) for plot in plots]


def _save(folder: Path, plot: Plot, look: FigureSettings) -> Picture:
    """There is always a PNG, since the report embeds it."""
    figure = plot.figure
    write_rows(folder / plot.name, plot.data)
    # Lay the figure out once. Left to itself, each save would draw it twice.
    if engine := figure.get_layout_engine():
        FigureCanvasAgg(figure)
        engine.execute(figure)
    figure.set_layout_engine(None)
    for kind in dict.fromkeys(["png", *look.formats]):
        figure.savefig(folder / f"{plot.name}.{kind}", **_SAVING[kind])
    return Picture(plot.name, plot.caption, figure.get_figwidth(), plot.private)
