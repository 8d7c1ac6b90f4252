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
    >>> birds["mass_in_pounds"] = birds.body_mass_g / 453.6
    >>> fz.structure(fz.read(birds, layout="table")).iloc[0, :2].tolist()
    ['move as one', 'body_mass_g & mass_in_pounds']
    """
    expect(data, Transactions, "read")
    return pd.DataFrame(structure_rows(data), columns=list(HEADER), dtype=str)
