"""A rule at given wildcards, and its key.

The key is read off the rule itself: its script, its params and its inputs. The script is given
nothing else, so no result can depend on what its key leaves out.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from fuzzylib.workflow import reads
from fuzzylib.workflow.digests import key, script_key, user_plugins
from fuzzylib.workflow.ledger import CACHE, READS
from fuzzylib.workflow.publication import Part


@dataclass(frozen=True)
class Step:
    """One job of a rule.

    Attributes
    ----------
    title : its data set and method, for messages.
    inputs : the entries of other steps that it reads, by the rule's names for them.
    entry : the rule's last output, a folder in the cache.
    results : the rule's other outputs, which belong to `part`.
    record : if its params name plug-ins, the file that lists what they read; see `reads`.
    records : the `record` of this step and of every step before it.
    """

    key: str
    title: str
    script: Path
    inputs: dict[str, str | list[str]]
    params: dict[str, Any]
    entry: Path
    results: list[Path]
    part: Part | None
    record: Path | None
    records: list[Path]


class Steps:
    """Reads steps off Snakemake's `rules`, and remembers them.

    `config` is the name under which the ledger records the config's file.
    """

    def __init__(self, rules: Any, output: Path, config: str) -> None:
        self._rules, self._output, self._config = rules, output, config
        self._found: dict[tuple[Any, ...], Step] = {}
        self._by_key: dict[tuple[str, str], Step] = {}
        self.by_entry: dict[str, Step] = {}

    def wildcards(self, rule: str) -> list[str]:
        """The names of a rule's wildcards that say which job is meant, which are all but `key`."""
        return re.findall(r"\{(?!key\})(\w+)\}", getattr(self._rules, rule).output[-1])

    def of(self, rule: str, wildcards: dict[str, str]) -> Step:
        asked = (rule, *sorted(wildcards.items()))
        if asked not in self._found:
            step = self._read(getattr(self._rules, rule), wildcards)
            if step.part is None:  # Methods that agree up to here share the first one's entry.
                step = self._by_key.setdefault((wildcards.get("dataset", ""), step.key), step)
            self._found[asked] = self.by_entry[str(step.entry)] = step
        return self._found[asked]

    def _read(self, rule: Any, wildcards: dict[str, str]) -> Step:
        def value(given: Any) -> Any:
            return given(SimpleNamespace(**wildcards)) if callable(given) else given

        # The input `outdated` is worked out from the key, so the key cannot depend on it.
        given = {name: value(files) for name, files in rule.input.items() if name != "outdated"}
        params = {name: value(param) for name, param in rule.params.items()}
        script = Path(given.pop("script"))
        paths = [
            f for files in given.values() for f in ([files] if isinstance(files, str) else files)
        ]
        before = [self.by_entry.get(path) or Path(path) for path in paths]
        step_key = key(
            script_key(script), params, [b.key if isinstance(b, Step) else b for b in before]
        )
        record = self._output / READS / f"{step_key}.json" if user_plugins(params) else None
        if record and (edited := reads.changed(reads.recorded(record))):
            step_key = key(step_key, edited)
        records = {r for step in before if isinstance(step, Step) for r in step.records}
        if record:
            records.add(record)

        *results, entry = (
            Path(str(path).format(key=step_key, **wildcards)) for path in rule.output
        )
        title = "/".join(wildcards[name] for name in ("dataset", "method") if name in wildcards)
        part = self._part(step_key, entry, results[0], before) if results else None
        return Step(
            step_key, title, script, given, params, entry, results, part, record, sorted(records)
        )

    def _part(self, step_key: str, entry: Path, result: Path, before: list[Step | Path]) -> Part:
        parts = [step.part for step in before if isinstance(step, Step) and step.part]
        made_from = sorted({name for part in parts for name in (part.name, *part.made_from)})
        name = entry.parent.relative_to(self._output / CACHE).as_posix()
        return Part(
            name, step_key, result.parent.relative_to(self._output), made_from, self._config
        )
