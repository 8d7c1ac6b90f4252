"""Speed beside peers: `python -m benchmarks --help`."""
