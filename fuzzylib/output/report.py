"""report.html: one offline page."""

import base64
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from fuzzylib.evaluation.results import Comparison, Overview, Row
from fuzzylib.measures import MEASURES, Use, measures_for
from fuzzylib.output import explanations, small_tables
from fuzzylib.output.excerpts import fair_share
from fuzzylib.output.figures.picture import Picture
from fuzzylib.output.finding_sentences import sentences, stated_shares
from fuzzylib.output.page.contents import contents
from fuzzylib.output.page.illustrations import Histograms
from fuzzylib.output.page.origin import origin
from fuzzylib.output.page.packing import pack
from fuzzylib.output.small_tables import SmallTable
from fuzzylib.reading.cleaning import cleaning_sentence, identifiers_sentence
from fuzzylib.rules.ruleset import Rules

MOST_RULES, MOST_ITEMS, MOST_PICTURE_BYTES = 300_000, 20_000, 10_000_000
"""The page holds no more than this in all, to stay quick and small enough to send."""
MANY_DATA_SETS = 5
"""With so many, the page opens on the study."""
_IN_TABLES = Use.OWN_FIGURES | Use.HELD_OUT | Use.RULE_SETS | Use.OTHER_TABLES
_WHOLE_TIMES = 10
"""A smaller ratio is shown with two digits."""
_TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class MethodResults:
    """`rules` loads them all, and `applying` has the histogram of each of the `findings`."""

    name: str
    settings: dict[str, Any]
    overview: Overview
    rules: Callable[[], Rules]
    findings: Rules
    applying: np.ndarray

    @property
    def seeks_findings(self) -> bool:
        return bool(self.settings["findings"]["count"])

    @property
    def rules_shown(self) -> int:
        return int((~self.overview.withheld_rules).sum())


@dataclass(frozen=True)
class Section:
    """One data set's part of the report. Its `pictures` go by their files' paths."""

    name: str
    comparison: Comparison
    structure: list[Row]
    methods: list[MethodResults]
    histograms: Histograms
    pictures: dict[Path, Picture]


@dataclass(frozen=True)
class StudyResults:
    """The comparison across data sets."""

    verdict: str
    tables: dict[str, SmallTable]
    pictures: dict[Path, Picture]


def write_report(
    path: Path, sections: Sequence[Section], study: StudyResults | None, provenance: dict[str, Any]
) -> None:
    pairs = [(section, method) for section in sections for method in section.methods]
    most_rules = fair_share([method.rules_shown for _, method in pairs], MOST_RULES)
    most_items = fair_share([len(s.histograms.frequencies) for s, _ in pairs], MOST_ITEMS)

    def packed(section: Section, method: MethodResults) -> str:
        rules, withheld = method.rules(), method.overview.withheld_terms
        if method.rules_shown < len(rules):
            rules = rules[~method.overview.withheld_rules]
        found = rules, method.findings, section.histograms, method.applying
        return pack(
            contents(*found, withheld=withheld, most_rules=most_rules, most_items=most_items)
        )

    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"commas": "{:,}".format, "plain": _plain}
    environment.globals |= {
        "explanations": explanations,
        "meanings_in_tables": {name: MEASURES[name].meaning for name in measures_for(_IN_TABLES)},
        "measures_of_rules": _measures_of_rules(),
        "heading": small_tables.heading,
        "images": dict(_images([*filter(None, [study]), *sections])),
    }
    page = environment.get_template("report.html").stream(
        sections=sections,
        study=study,
        opens_on_study=len(sections) >= MANY_DATA_SETS,
        groups=_groups,
        sentences=sentences,
        tables=_tables,
        packed=packed,
        cleaning_sentence=cleaning_sentence,
        identifiers_sentence=identifiers_sentence,
        origin=origin(provenance),
        script=_script(),
    )
    page.dump(str(path), encoding="utf-8")


def _measures_of_rules() -> dict[str, dict[str, str]]:
    """What the page's scripts need to show each built-in measure."""
    shown = (MEASURES[name] for name in [*measures_for(Use.RULES), "redundant"])
    return {m.name: {"heading": m.heading, "meaning": m.meaning, "style": m.style} for m in shown}


def _script() -> str:
    """The modules as one, each after those that it imports. So no two may define one name."""
    imports = re.compile(r'^import [^;]*"\./(\S+)";\n', re.MULTILINE)
    texts: dict[str, str] = {}

    def add(name: str) -> None:
        text = (_TEMPLATES / name).read_text(encoding="utf-8")
        for needed in imports.findall(text):
            if needed not in texts:
                add(needed)
        texts[name] = imports.sub("", text)

    add("main.js")
    return "\n".join(texts.values())


def _images(parts: Sequence[Section | StudyResults]) -> Iterator[tuple[Path, str]]:
    """The pictures of as many of the first parts as there is room for."""
    room = MOST_PICTURE_BYTES
    for part in parts:
        for file in (file for file, picture in part.pictures.items() if not picture.private):
            if (room := room - file.stat().st_size) < 0:
                return
            yield file, base64.b64encode(file.read_bytes()).decode()


def _groups(findings: Rules) -> Iterator[tuple[list[str], list[Row]]]:
    """For each group, its items and its findings."""
    rows: list[Row] = []
    for at, sentence in enumerate(sentences(findings)):
        before, label_of = findings.antecedents[at], findings.terms.label_of
        items = list(map(label_of, [*before[before >= 0], findings.consequents[at]]))
        row = {"at": at, "sentence": sentence, "items": items, "times": _times(findings, at)}
        rows.append(row | {"group": findings.measures["group"][at]})
    for _, group in groupby(rows, lambda row: row["group"]):
        members = list(group)
        yield list(dict.fromkeys(item for row in members for item in row["items"])), members


def _times(findings: Rules, at: int) -> tuple[str, str]:
    """The headline beside a sentence, such as ("Never", "together")."""
    here, elsewhere = stated_shares(findings, at)
    if not here:
        return "Never", "together"
    if not elsewhere > 0:
        return "Only", "here"
    ratio = here / elsewhere
    figure = f"{ratio:,.0f}" if ratio >= _WHOLE_TIMES else f"{ratio:#.2g}".rstrip(".")
    return f"{figure}\N{MULTIPLICATION SIGN}", "as often as elsewhere"


def _tables(section: Section) -> dict[str, SmallTable]:
    comparison = section.comparison
    tables = small_tables.comparison_tables(comparison)
    if comparison.sweep:
        caption = "A row for each method at each of the settings that were tried."
        tables["sweep"] = SmallTable("The sweep", caption, comparison.sweep)
    # The steps of a worked example list its transactions.
    public = {m.name: m.overview for m in section.methods if m.settings["public"]}
    return tables | small_tables.step_tables(public)


def _plain(rows: list[Row]) -> list[list[Any]]:
    """A table's header and rows as JSON, which has no NaN or infinity."""

    def cell(value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return None if math.isnan(value) else str(value)
        return value

    names = list(dict.fromkeys(name for row in rows for name in row))
    return [names, *([cell(row.get(name)) for name in names] for row in rows)]
