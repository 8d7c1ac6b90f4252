"""`python -m fuzzylib` is the `fuzzyrules` command."""

from fuzzylib.cli import app

app(prog_name="fuzzyrules")
