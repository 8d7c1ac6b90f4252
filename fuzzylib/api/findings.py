"""Findings: making them, predicting with them, and measuring what they explain."""

from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from fuzzylib.api.checks import Table, expect, is_product
from fuzzylib.api.stages import learn, source_of
from fuzzylib.common.progress import log
from fuzzylib.core.ids import Ids
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError, NoRowsError, NoValuesError
from fuzzylib.findings import discover as discovery
from fuzzylib.findings import predict as prediction
from fuzzylib.findings.discover import Findings
from fuzzylib.findings.explained import Yardstick
from fuzzylib.findings.saved import read_findings
from fuzzylib.output.finding_tables import NOTHING, findings_table, predictions_table
from fuzzylib.reading.new_data import read_for
from fuzzylib.rules.saved import read_rules
from fuzzylib.settings.method import Discovery


def discover(
    data: Transactions,
    terms: Terms | Table | None = None,
    count: int = 20,
    antecedent: str | list[str] | None = None,
    consequent: str | list[str] | None = None,
    *,
    max_length: int = 3,
) -> pd.DataFrame:
    """The findings in reading order, with the columns of findings.parquet.

    `terms` are what `learn` returns or anything that it takes; by default, those of `ga`.
    `antecedent` and `consequent` name the items, or the single terms, allowed on each side.
    """
    expect(data, Transactions, "read")
    sides = {"antecedent": antecedent, "consequent": consequent}
    wanted = Discovery.parse({"count": count, "max_length": max_length, **sides})
    if not isinstance(terms, Terms):
        terms = learn(data, "ga" if terms is None else terms)
    findings = discovery.discover(data, terms, wanted)
    if count and not len(findings):
        log.warning("%s", NOTHING)
    return findings_table(findings).to_pandas()


def predict(findings: Table, new_data: Any, **source: Any) -> pd.DataFrame:
    """The likely items or values of new baskets or rows, each with the finding behind it.

    `findings` is what `discover` returns, or a saved findings.csv or findings.parquet. `new_data`
    is what `read` returns or anything that it takes, with its keywords. Its columns get the types
    that the findings were learned with.
    """
    known, sentences = read_findings(findings)
    data = _new_data(known, new_data, source)
    rows = speaking = np.empty(0, np.int64)
    if data is not None:
        rows, speaking = prediction.predict(known, data)
    ids = Ids.of_numbers(rows) if data is None else data.ids
    frame = predictions_table(known, sentences, ids, rows, speaking).to_pandas()
    if isinstance(new_data, pd.DataFrame) and ids.numbered:
        frame["index"] = new_data.index.take(frame["transaction"].astype(int) - 1).to_flat_index()
    return frame


def _new_data(known: Findings, new_data: Any, source: dict[str, Any]) -> Transactions | None:
    """None if there is nothing for a finding to speak of."""
    if isinstance(new_data, Transactions):
        for key in source:
            raise FuzzyRulesError(f"`{key}` has no meaning for data that has already been read")
        return new_data
    if not len(known):
        return None
    conditions = known.terms.select(np.unique(known.antecedents[known.antecedents >= 0]))
    try:
        return read_for(conditions, known.notation, *source_of(new_data, source))
    except NoValuesError:
        return None
    except NoRowsError:
        if isinstance(new_data, str | PathLike):  # Its header may have been misread.
            raise
        return None


def explained(
    rules: Table,
    training: Transactions,
    held_out: Transactions,
    terms: Terms | None = None,
    t_norm: str = "minimum",
) -> float:
    """The share of the held-out data that the first 20 findings or rules predict.

    Findings stand alone. Rules need the `terms` that they were mined with.
    """
    expect(training, Transactions, "read")
    expect(held_out, Transactions, "read")
    known = read_findings(rules)[0] if terms is None else read_rules(rules, terms)
    return Yardstick(training, held_out).explained(known, product=is_product(t_norm))
