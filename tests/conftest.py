import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture
def real_data():
    if "FUZZYRULES_DATA" not in os.environ:
        pytest.skip("FUZZYRULES_DATA does not name the folder of real files")
    return Path(os.environ["FUZZYRULES_DATA"]).absolute()


@pytest.fixture(params=["apriori", "fpgrowth"])
def miner(request):
    return request.param
