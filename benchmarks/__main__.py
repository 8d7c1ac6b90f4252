"""Times the workloads beside whichever peers are installed."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from llvmlite.binding import get_host_cpu_name

from benchmarks import baskets, features, findings, million, targets, workflows
from fuzzylib.common.compiled import usable_cores

WITH_RETAIL = [findings.findings, targets.sparse, targets.pami, targets.many_rules, baskets.crisp]
WITH_RETAIL += [targets.read, workflows.rerun]
WORKLOADS = [targets.learn, *WITH_RETAIL, targets.dense, baskets.sparse_frame]
WORKLOADS += [workflows.smallest, workflows.many, workflows.scale]
WORKLOADS += [features.features, million.million]


def main() -> None:
    known = {workload.__name__: workload for workload in WORKLOADS}
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.workloads) - known.keys():
        parser.error(f"there is no workload {unknown.pop()}")
    retail = Path(os.environ.get("FUZZYRULES_DATA", "data"), "online_retail.csv.gz").absolute()

    print(f"{get_host_cpu_name()}, {usable_cores()} cores, Python {platform.python_version()}")
    for name in options.workloads or known:
        if known[name] in WITH_RETAIL and not retail.exists():
            print(f"\n{name} is left out: it needs {retail.name} in the folder FUZZYRULES_DATA.")
            continue
        with tempfile.TemporaryDirectory() as folder:
            known[name](Path(folder), retail, options.repeats)


if __name__ == "__main__":
    main()
