# Quantitative data to fuzzy rules.
#
# Each rule runs one script in scripts/. Snakemake would miss some changes, such as an edit to an
# imported module, so the rules go by content and not by dates. They use these words:
#
#   key        A digest of all that a job depends on: its code, its params and its inputs.
#   keyed()    Wraps params, which tells Snakemake to leave it to the key to notice a change.
#   entry      A job's folder in the cache, with the values that its script returned. A script
#              opens one as an `Entry`. It is named after the key, so one that exists is up to date.
#   made_by()  As an input, another rule's entry for the same data set and method. In a rule that
#              has no data set or no method, it is a list with the entry of each.
#   result     A file for users, such as rules.csv. Its name stays the same when its key changes.
#   receipt    The entry of a job that writes results. Its name has no key either.
#   outdated   An input that makes such a job run again if its key has changed, or if one of its
#              results is missing or has been edited.
#
# docs/extending.md says how to add a stage.


include: "rules/common.smk"


rule all:
    input:
        [] if DELETING else result("report.html"),
    output:
        pipeline.everything_written() if DELETING else [],


include: "rules/terms.smk"  # preprocess, learn, fuzzify
include: "rules/mining.smk"  # mine, evaluate
include: "rules/results.smk"  # discover, tables, compare, figures, study, workbook, illustrate, report
include: "rules/cache.smk"  # prune, prune_all


pipeline.check("report", occasional=OCCASIONAL_RESULTS)


# Snakemake runs this for the main workflow only, never for a module.
onstart:
    pipeline.start(workflow.scheduler)
