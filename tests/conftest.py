import os
import shutil
from pathlib import Path

import helpers
import pytest
from helpers import Project
from hypothesis import HealthCheck, settings
from showcase import showcase

import fuzzylib as fz

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    meaning = "skip the tests that run the workflow or read the real files"
    parser.addoption("--quick", action="store_true", help=meaning)


def pytest_configure(config):
    helpers.QUICK = config.getoption("--quick")


@pytest.fixture
def real_data():
    helpers.slow()
    if "FUZZYRULES_DATA" not in os.environ:
        pytest.skip("FUZZYRULES_DATA does not name the folder of real files")
    return Path(os.environ["FUZZYRULES_DATA"]).absolute()


@pytest.fixture(params=["apriori", "fpgrowth"])
def miner(request):
    return request.param


@pytest.fixture
def read(tmp_path):
    """Writes text or bytes to a file, and reads it."""

    def read(content, name="data.csv", **source):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return fz.read(tmp_path / name, **source)

    return read


@pytest.fixture(scope="session")
def finished_project(tmp_path_factory):
    project = Project.quick(tmp_path_factory.mktemp("finished"))
    project.run()
    return project


@pytest.fixture
def project(finished_project, tmp_path):
    """A copy of a small project that has been run."""
    folder = shutil.copytree(finished_project.folder, tmp_path / "My Projects")
    return Project.quick(folder)


@pytest.fixture(scope="session")
def shown(tmp_path_factory):
    """A finished run that tests only read."""
    return showcase(tmp_path_factory.mktemp("showcase"))
