"""Runs only beside the one-node Slurm that `.ci/slurm` starts."""

import os
import subprocess

import pytest
from helpers import Project

POLL_OFTEN = ["--seconds-between-status-checks=1", "--slurm-init-seconds-before-status-checks=1"]


@pytest.mark.skipif(
    not os.environ.get("SLURM_CONF", "").startswith("/tmp/slurm."), reason="needs .ci/slurm"
)
def test_slurm_gives_the_same_results_as_a_local_run(tmp_path):
    config = {"sweep": {"seed": [0, 1, 2]}, "compare": {"repeats": 2, "miners": False}}
    local, cluster = (Project.lean(tmp_path / name, **config) for name in ("local", "cluster"))
    local.run()
    cluster.run("--workflow-profile", "slurm", "--max-threads", "2", *POLL_OFTEN)
    assert cluster.reproducible() == local.reproducible()
    queue = ["squeue", "--noheader", "--states", "COMPLETED", "--format", "%k"]
    jobs = subprocess.check_output(queue, text=True)
    assert (jobs.count("rule_learn"), jobs.count("rule_evaluate")) == (2, 2)
