"""Read and clean one data set."""

from fuzzylib.reading.layouts import read
from fuzzylib.source import Source
from fuzzylib.transactions import Transactions
from fuzzylib.workflow.runner import Run


def main(run: Run, source: Source) -> Transactions:
    return read(source)
