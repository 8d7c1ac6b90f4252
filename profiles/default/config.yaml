cores: all
scheduler: greedy # the default solver takes longer to choose a job than most jobs take to run
rerun-triggers: [mtime] # stage keys already cover code, settings and inputs
rerun-incomplete: true
nolock: true # the workflow takes a lock that a killed run cannot leave behind
force-use-threads: true # each job forks its own process, so Snakemake need not start one
