"""Saying how a file is built."""

import pandas as pd

from fuzzylib.api.checks import expect
from fuzzylib.core.transactions import Transactions
from fuzzylib.output.structure_table import HEADER, structure_rows


def structure(data: Transactions) -> pd.DataFrame:
    """Say which columns only restate others. `discover` spends no finding on these facts.

    Parameters
    ----------
    data : Transactions
        What `read` returns.

    Returns
    -------
    DataFrame
        A row for each fact, with its `kind`, its `columns` joined by " & ", and a `sentence`.

    Examples
    --------
    >>> import pandas as pd
    >>> birds = pd.read_csv("data/penguins.csv")
    >>> birds["kilos"] = birds.body_mass_g / 1000
    >>> fz.structure(fz.read(birds, layout="table")).sentence[0]
    'kilos and body_mass_g rise and fall as one. kilos stands for them.'
    """
    expect(data, Transactions, "read")
    return pd.DataFrame(structure_rows(data), columns=list(HEADER), dtype=str)
