"""What `workflow/` needs of Snakemake beyond its public interface.

These tests run small Snakefiles that use nothing of ours. If one fails after an upgrade, its
message says what has changed. Mend that before raising Snakemake's upper bound in pyproject.toml.
"""

import json
from importlib.metadata import version

import pytest
from helpers import snakemake

# It writes down the value of each expression, or the error that it gives.
PROBE = """
import json

rule only:
    input:
        script="Snakefile",
    output:
        "made.txt",
    params:
        size=3,
    shell:
        "touch {output}"

def value_of(expression):
    try:
        return eval(expression)
    except Exception as error:
        return repr(error)

onstart:
    with open("asked.json") as asked, open("found.json", "w") as found:
        json.dump({text: value_of(text) for text in json.load(asked)}, found, default=repr)
"""
EXPECTED = {
    "workflow.is_main_process": True,
    "os.path.basename(workflow.main_snakefile)": "Snakefile",
    "[os.path.basename(file) for file in workflow.configfiles]": ["given.yaml"],
    "[os.path.basename(file) for file in workflow.overwrite_configfiles]": ["given.yaml"],
    "dict(workflow.config_settings.config)": {"on_the_command_line": 2},
    # The pipeline knows the default limit by these numbers, and then removes it.
    "workflow.scheduler.job_rate_limiter.max_jobs": 100,
    "workflow.scheduler.job_rate_limiter.timespan": 1,
    # A job's key is read off its rule.
    "dict(rules.only.input.items())": {"script": "Snakefile"},
    "dict(rules.only.params.items())": {"size": 3},
    "list(rules.only.output)": ["made.txt"],
    # Only a Snakefile that is imported as a module has a name.
    "__name__": None,
}

UNLIMITED = """
rule only:
    output:
        touch("made.txt"),

onstart:
    workflow.scheduler.job_rate_limiter = None
"""

# Its job changes a file and fails, while Snakemake's backups are replaced as in backups.py.
FAILING = """
from snakemake import persistence

def noting(name):
    def method(self, path):
        with open("calls.txt", "a") as calls:
            print(name, path.as_posix(), file=calls)
        return True
    return method

base = getattr(persistence, "PersistenceBase", None)
for name in ("backup_output", "restore_output"):
    if hasattr(base, name):
        setattr(base, name, noting(name))

rule only:
    output:
        update("result.txt"),
    shell:
        "echo edited > {output}; exit 1"
"""


def changed(what, user="fuzzylib/workflow/"):
    return f"Snakemake {version('snakemake')}: {what}, which {user} relies on"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    (folder / "Snakefile").write_text(f"import os\n{PROBE}")
    (folder / "asked.json").write_text(json.dumps(list(EXPECTED)))
    (folder / "given.yaml").write_text("in_the_file: 1")
    snakemake(folder, "--configfile", "given.yaml", "--config", "on_the_command_line=2")
    return json.loads((folder / "found.json").read_text())


@pytest.mark.parametrize(("expression", "expected"), EXPECTED.items(), ids=list(EXPECTED))
def test_the_workflow_its_scheduler_and_its_rules_have_the_attribute(found, expression, expected):
    assert found[expression] == expected, changed(
        f"{expression} gives {found[expression]!r} and no longer {expected!r}"
    )


def test_the_scheduler_runs_without_its_rate_limiter(tmp_path):
    (tmp_path / "Snakefile").write_text(UNLIMITED)
    try:
        snakemake(tmp_path)
    except AssertionError as error:
        pytest.fail(changed("scheduler.job_rate_limiter may no longer be None") + f"\n{error}")
    assert (tmp_path / "made.txt").exists()


def test_backups_go_through_two_methods_that_can_be_replaced(tmp_path):
    (tmp_path / "Snakefile").write_text(FAILING)
    (calls := tmp_path / "calls.txt").touch()
    (result := tmp_path / "result.txt").write_text("old\n")
    snakemake(tmp_path, "--force", "--force-use-threads", status=1)
    user = "fuzzylib/workflow/backups.py"
    for name in ("backup_output", "restore_output"):
        assert f"{name} result.txt" in calls.read_text().splitlines(), changed(
            f"persistence.PersistenceBase.{name}(path) is no longer called for an update", user
        )
    assert result.exists() and result.read_text() == "edited\n", changed(
        "a failed job's output is no longer left alone when restore_output returns True", user
    )
