# Quantitative data to fuzzy rules.
#
# Every intermediate is a file in the cache, named after a key: a digest of its settings, its code
# and its inputs. Rule `x` runs `scripts/x.py`. Only `publish` touches what users read.

from fuzzylib.workflow.snakefile import Pipeline

pipeline = Pipeline(config, workflow)
IN_REPORT = ("report.html", "comparison.csv", ".png")


localrules:
    all,
    publish,


rule all:
    default_target: True
    input:
        pipeline.receipt,


# Read and clean a data set. The rules below inherit how this one is run.
rule preprocess:
    output:
        transactions=pipeline.output("preprocess"),
    log:
        pipeline.log,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        pipeline.run(wildcards, threads, log)


# Make the terms of a shard of the items: one GA for each item, or a fixed recipe.
use rule preprocess as learn with:
    input:
        data=pipeline.input("data"),
    output:
        terms=pipeline.output("learn"),


use rule preprocess as fuzzify with:
    input:
        data=pipeline.input("data"),
        shards=pipeline.input("shards"),
    output:
        database=pipeline.output("fuzzify"),


# Itemsets, rules and their tables.
use rule preprocess as mine with:
    input:
        data=pipeline.input("data"),
        database=pipeline.input("database"),
    output:
        outcome=pipeline.output("mine"),


# A batch of held-out splits and sweep points. It skips those that are in the cache.
use rule preprocess as evaluate with:
    input:
        data=pipeline.input("data"),
        databases=pipeline.input("databases"),
    output:
        trials=pipeline.output("evaluate"),


use rule preprocess as compare with:
    input:
        data=pipeline.input("data"),
        outcomes=pipeline.input("outcomes"),
        trials=pipeline.input("trials"),
    output:
        findings=pipeline.output("compare"),


use rule preprocess as figures with:
    input:
        data=pipeline.input("data"),
        outcomes=pipeline.input("outcomes"),
        findings=pipeline.input("findings"),
    output:
        pictures=pipeline.output("figures"),


use rule preprocess as report with:
    input:
        results=pipeline.input("results"),
    output:
        page=pipeline.output("report"),


# `update` keeps Snakemake from deleting the earlier results before the new ones are in place.
use rule preprocess as publish with:
    input:
        request=pipeline.request,
        results=pipeline.input("results"),
    output:
        shown=[update(report(f, category="Results")) for f in pipeline.results(IN_REPORT)],
        tables=[update(f) for f in pipeline.results(without=IN_REPORT)],
        receipt=pipeline.receipt,
    log:
        pipeline.publish_log,


onsuccess:
    pipeline.finish()
