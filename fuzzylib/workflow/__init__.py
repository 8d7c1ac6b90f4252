"""What the Snakefile needs: keys, stored intermediates, job processes and publishing.

A *step* is one Snakemake rule at given wildcards. Its *key* is a digest of all that it depends on.
Its values go into an *entry*, a folder in the cache that is named after the key. Some steps also
*publish* results, the files that users open. Such a step's entry is called its *receipt*, and shows
that it has finished. The results of one step are a *part*, and the *ledger* lists every part.

Starting a run
  launcher.py      Starts Snakemake for `fuzzyrules run`, and shortens what it prints.
  headstart.py     Starts the jobs' server while Snakemake is still loading.
  loading.py       Checks the config.
Planning it, inside Snakemake
  pipeline.py      What the rules call. Start here.
  steps.py         Reads each step and its key off its rule.
  digests.py       Makes keys. reads.py adds the files that plug-ins read.
  resources.py     Estimates each job's threads, memory and time.
  guards.py        Refuses a run that would replace a user's file.
  backups.py       Turns off Snakemake's backups of results.
  housekeeping.py  Locks the output folder, and prunes its cache.
Running one job
  processes.py     Forks a process for it.
  runner.py        Runs its script, which is given the `Job` of job.py.
  store.py         Writes and reads entries, as JSON by way of codec.py.
  publication.py   Moves results into place, and lists them in the ledger of ledger.py.
  provenance.py    Describes what the results were made from.
"""
