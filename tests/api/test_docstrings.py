"""Each public call documents its parameters, and has an example that runs."""

import doctest
import inspect

import matplotlib.pyplot as plt
import pytest
from helpers import ROOT

import fuzzylib as fz


@pytest.mark.parametrize("name", [name for name in fz.__all__ if not name.endswith("Error")])
def test_a_public_call(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    call = getattr(fz, name)
    parameters = inspect.getdoc(call).split("\nParameters\n")[1].split("\nReturns\n")[0]
    headings = [line.split(" : ")[0] for line in parameters.splitlines() if line[:1].strip()]
    documented = {word.strip("*") for heading in headings for word in heading.split(", ")}
    assert set(inspect.signature(call).parameters) <= documented

    (example,) = doctest.DocTestFinder().find(call, name, globs={"fz": fz})
    failed, attempted = doctest.DocTestRunner().run(example)
    plt.close("all")
    assert attempted and not failed
