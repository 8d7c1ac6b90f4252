"""What the Snakefile and its scripts stand on: the plan, stage keys and the cache."""
