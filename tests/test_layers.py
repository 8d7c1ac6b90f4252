"""Imports point back along the flow of data only."""

import ast
import doctest
import graphlib
import re
import subprocess
import sys

import pytest
from helpers import ROOT

import fuzzylib.core.algebra
from fuzzylib.common.sources import sources
from fuzzylib.settings.method import Settings
from fuzzylib.settings.recipe import Recipe
from fuzzylib.settings.registry import TERM_METHODS
from fuzzylib.workflow.digests import key

LAYERS = [
    "errors common measures",
    "core",
    "settings",
    "profiling",
    "reading",
    "learning",
    "mining",
    "rules",
    "findings",
    "chain",
    "evaluation",
    "output",
    "api proposal workflow",
    "cli __init__ __main__",
]
LAYER = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
FILES = sorted((ROOT / "fuzzylib").rglob("*.py"))


def imported(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    for file in FILES:
        own = file.relative_to(ROOT / "fuzzylib").parts[0].removesuffix(".py")
        for name in imported(file):
            if name.startswith("fuzzylib."):
                assert LAYER[name.split(".")[1]] <= LAYER[own], (file, name)
            assert own == "workflow" or not name.startswith("snakemake"), file


def test_no_modules_import_each_other_in_a_circle():
    modules = {".".join(file.relative_to(ROOT).with_suffix("").parts): file for file in FILES}
    needs = {
        module: {part for name in imported(file) for part in (name, name.rpartition(".")[0])}
        & modules.keys()
        for module, file in modules.items()
    }
    # A circle raises a `CycleError` that lists its modules.
    assert set(graphlib.TopologicalSorter(needs).static_order()) == set(modules)


@pytest.mark.parametrize("script", sorted((ROOT / "scripts").glob("*.py")), ids=lambda p: p.stem)
def test_a_stages_key_covers_every_module_that_it_imports(script):
    covered = sources(script)
    for file in (file for file in covered if file.suffix == ".py"):
        for name in imported(file):
            assert not name.startswith("."), file
            if name.startswith("fuzzylib."):
                path = ROOT.joinpath(*name.split("."))
                assert {path.with_suffix(".py"), path.parent.with_suffix(".py")} & set(covered)


@pytest.mark.parametrize("method", TERM_METHODS)
def test_a_method_gets_no_setting_that_its_key_leaves_out(method):
    """Changing a setting either changes the key, or is invisible to the method."""
    usual = Settings.parse({"terms": method, "peaks": [1, 2]}).resolved()
    recipe = Recipe.of(usual)
    assert not hasattr(recipe.parameters, "min_confidence")
    for name in Settings.model_fields.keys() - {"terms", "fitness", "learn_support", "min_support"}:
        other = Recipe.of(usual.model_copy(update={name: 12345}))
        assert (key(other) == key(recipe)) == ("12345" not in repr(other)), name


def test_the_algebras_doctest():
    assert doctest.testmod(fuzzylib.core.algebra) == (0, 1)


def test_the_snakefile_waits_for_no_numerical_library():
    lines = re.findall(r"^from fuzzylib.*", (ROOT / "rules/common.smk").read_text(), re.MULTILINE)
    program = "\n".join([*lines, "import sys", "print(*sys.modules)"])
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fuzzylib.workflow.pipeline" in loaded
    assert not {"numba", "numpy", "pandas", "pyarrow", "matplotlib"} & set(loaded)
