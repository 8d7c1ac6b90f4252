"""Writing the proposed config."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import Any

from fuzzylib.common.names import printable
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.proposal.account import account, gaps_sentence
from fuzzylib.proposal.assignments import as_options, parse_assignments, with_given
from fuzzylib.proposal.dependence import dependence_keys
from fuzzylib.proposal.extras import (
    likely_gaps,
    lost_measurements,
    main_worksheet,
    not_goods,
    suggestions,
    with_looked_up_label,
)
from fuzzylib.proposal.thresholds import MIN_LIFT, propose_thresholds
from fuzzylib.reading.formats import load
from fuzzylib.reading.guessing.choice import likeliest_keys
from fuzzylib.reading.layouts import interpret, layouts_with, load_source
from fuzzylib.settings.config import DEFAULT_METHODS
from fuzzylib.settings.source import Source

_COMMENTS = {
    "path": "relative to this file",
    "layout": "baskets, lists, matrix or table",
    "transaction": "one column, or a list of them",
    "quantity": "without it, every line counts 1",
    "label": "the name shown for an item",
    "exclude": "charges and placeholders, which are not goods",
    "nominal": "numbers that look like codes, so each is a category",
    "ignore": "identifiers, contact details, dates, free text and constants",
    "missing": "stands for a gap among numbers",
    "subject": "whose rows these are, which tests allow for; or none",
    "time": "what puts the rows in order, which tests allow for; or none",
    "day_first": "whether 01/02 is 1 February",
    "context": "a basket's own columns, as conditions",
    "category": "rules about groups of items",
    "price": "rules about money spent",
    "presence_only": "rules about what is bought, whatever the amount",
}


def write_config(data_file: Path, config: Path, assignments: list[str]) -> str:
    """Never overwrites a file. Returns what to tell the user."""
    if config.exists() or config.is_symlink():
        raise FuzzyRulesError(f"{config} already exists; move it, or name another with --config")
    given = parse_assignments(assignments) | {"path": data_file}
    try:
        given = given if "sheet" in given else main_worksheet(data_file) | given
        sheet = load(data_file, stated := Source.parse(given))
        guess, *rivals = likeliest_keys(sheet, stated, layouts_with(stated))
        if guess["layout"] == "lists" and not sheet.layout:
            # Items that run across the cells are gathered as the file is loaded.
            sheet = load(data_file, Source.parse(with_given(guess, given)))
        keys = with_given(guess, given)
        keys = with_looked_up_label(sheet, keys, Source.parse(keys))
        source, data = _read(keys)
        if given.get("exclude") != [] and (charges := not_goods(data)):
            source, data = _read(keys := with_given(keys | {"exclude": charges}, given))
    except FuzzyRulesError as error:
        if "`" not in str(error):
            raise
        advice = "With init, give a key as --set KEY=VALUE."
        raise FuzzyRulesError(f"{str(error).rstrip('.')}. {advice}") from None

    further = suggestions(sheet, source)
    source = Source.parse(keys := keys | dependence_keys(sheet, source, data.dependence))
    said = account(sheet, source, data)
    doubt = _doubt(guess, rivals)
    offer = [] if stated.layout else _offer_of_table(lost_measurements(sheet, source), rivals)
    entries = [f"    # {line}" for line in [*doubt, *offer]]
    entries += [_entry(key, value) for key, value in _as_written(keys, source, config).items()]
    entries += [_entry(f"# {key}", value) for key, value in further.items()]
    if gaps := likely_gaps(data):
        said.append(gaps_sentence(gaps))
        entries += [
            f"    # {said[-1]}",
            f"    # missing: {_yaml([*(source.missing or ()), *gaps])}",
        ]
    lines, notes = _config_lines(data_file, config, entries, data)
    with config.open("x", encoding="utf-8") as file:
        file.write("\n".join(lines) + "\n")
    said += [*notes, "", *doubt, *offer]
    if doubt:
        said.append(f"Wrote {config} with the first. For another, delete it and run init again.")
    else:
        said.append(f"Wrote {config}. If the reading is wrong, edit it or use --set KEY=VALUE.")
    return "\n".join([*said, f"Check it, then: fuzzyrules run {shlex.quote(str(config))}"])


def _read(keys: dict[str, Any]) -> tuple[Source, Transactions]:
    """The file is loaded anew, as a run will load it: the keys can change where its header is."""
    source = Source.parse(keys)
    return source, interpret(load_source(source), source)


def _doubt(guess: dict[str, Any], rivals: list[dict[str, Any]]) -> list[str]:
    options = [f"  {as_options(keys)}" for keys in [guess, *rivals]]
    lines = ["Not sure: these readings are about as likely.", *options] if rivals else []
    return list(map(printable, lines))


def _offer_of_table(lost: list[str], rivals: list[dict[str, Any]]) -> list[str]:
    if not lost or any(keys["layout"] == "table" for keys in rivals):
        return []
    sentence = f"Baskets leave out {', '.join(lost)}. To mine those, with each line as a case:"
    return [printable(sentence), "  --set layout=table"]


def _as_written(keys: dict[str, Any], source: Source, config: Path) -> dict[str, Any]:
    """The keys in their usual order, with paths that start from the config."""

    def relative(path: Path) -> str:
        return os.path.relpath(path.resolve(), config.resolve().parent)

    written = source.model_dump(include={*source.stated(*keys)})
    for key in written.keys() & {"transaction", "time"}:
        written[key] = written[key][0] if len(written[key]) == 1 else written[key]
    for key in written.keys() & {"path", "categories"}:
        written[key] = relative(written[key])
    return written | ({"lookup": list(map(relative, source.lookup))} if source.lookup else {})


def _config_lines(
    data_file: Path, config: Path, entries: list[str], data: Transactions
) -> tuple[list[str], list[str]]:
    """The config, with thresholds tried on the data, and a note on each method without rules."""
    name = re.sub(r"\W+", "_", data_file.name.split(".")[0]).strip("_")[:60] or "data"
    if name.lower() in ("figures", "tables"):  # The results already have folders of these names.
        name += "_data"
    lines = [
        "# Proposed by `fuzzyrules init`. The project's docs/config.md describes every key.",
        f"output: {_yaml(_output_for(config, name))}",
        "seed: 0",
        "",
        "datasets:",
        f"  {_yaml(name)}: # {len(data):,} transactions, {len(data.items):,} items",
        *entries,
        "",
        "# The methods measure support differently, so each has thresholds of its own.",
        "methods:",
    ]
    choices = {
        method: propose_thresholds(data, settings) for method, settings in DEFAULT_METHODS.items()
    }
    for method, choice in choices.items():
        settings = DEFAULT_METHODS[method]
        lines += [f"  {method}:", *(_entry(key, value) for key, value in settings.items())]
        if choice.rules:
            lines.append(f"    min_support: {choice.min_support} # lower it for more rules")
            lines.append(f"    min_confidence: {choice.min_confidence}")
        lines.append(f"    max_length: {choice.max_length} # the most terms in a rule")
    lines += [
        "",
        "rules:",
        f"  rank_by: {'confidence' if data.quantities else 'leverage'} # or lift, p_value",
        "  # top_k: 100",
    ]
    if all(choice.useful for choice in choices.values()):
        lines.append(f"  # min_lift: {MIN_LIFT}")
    if concluded := frozenset.intersection(*(choice.concluded for choice in choices.values())):
        item = max(sorted(concluded), key=data.frequencies.__getitem__)
        lines.append(f"  # consequent: {_yaml([data.labels[item]])}")
    idle = [method for method, choice in choices.items() if not choice.rules]
    return lines, [f"No thresholds that were tried give {method} any rule." for method in idle]


def _output_for(config: Path, dataset: str) -> str:
    """Each config gets a folder of its own, and none gets one that holds other results."""
    stem = re.sub(r"\W+", "_", config.stem)
    usual = "results" if config.name == "config.yaml" else f"results-{stem}"
    folder = config.parent / usual
    taken = (folder / "report.html").exists() and not (folder / dataset).is_dir()
    return f"{usual}-{dataset}" if taken else usual


def _entry(key: str, value: Any) -> str:
    comment = _COMMENTS.get(key.removeprefix("# "))
    return f"    {key}: {_yaml(value)}" + (f" # {comment}" if comment else "")


def _yaml(value: Any) -> str:
    """On one line, in quotes unless it is plainly text. JSON is also YAML."""
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_yaml(key)}: {_yaml(inner)}' for key, inner in value.items())}}}"
    if not isinstance(value, str):
        return json.dumps(value)
    plain = re.fullmatch(r"[A-Za-z_][\w./-]*", value, re.ASCII)
    if plain and value.lower() not in ("null", "true", "false", "yes", "no", "on", "off"):
        return value
    return json.dumps(value, ensure_ascii=not value.isprintable())
