# From a data set's file to each transaction's degrees in each method's terms.


rule preprocess:
    """Read and clean a data set."""
    input:
        script=script_file("preprocess.py"),
        files=files_of(source),
    output:
        cache_entry("{dataset}/preprocess/{key}"),
    log:
        log_file("{dataset}/preprocess/{key}"),
    threads: needs.threads()
    resources:
        mem_mb=needs.memory(64),
        runtime=needs.minutes(),
    params:
        **keyed(
            source=source,
        ),
    run:
        pipeline.run(output, threads, log)


rule learn:
    """Make the terms of one shard of the items."""
    input:
        script=script_file("learn.py"),
        files=files_of(recipe),
        read=made_by("preprocess"),
    output:
        cache_entry("{dataset}/learn/{method}/{shard}/{key}"),
    log:
        log_file("{dataset}/learn/{method}/{shard}/{key}"),
    threads: needs.threads()
    resources:
        mem_mb=needs.memory(24),
        runtime=needs.minutes(lambda wildcards: [setup(wildcards)]),
    params:
        **keyed(
            rows=sampling,
            recipe=recipe,
            shard=lambda wildcards: int(wildcards.shard),
            shards=lambda wildcards: len(item_shards(wildcards)),
        ),
    run:
        pipeline.run(output, threads, log)


rule fuzzify:
    """Gather the shards' terms, and give every transaction its degrees in them."""
    input:
        script=script_file("fuzzify.py"),
        read=made_by("preprocess"),
        learned=made_by("learn", shard=item_shards),
    output:
        cache_entry("{dataset}/fuzzify/{method}/{key}"),
    log:
        log_file("{dataset}/fuzzify/{method}/{key}"),
    resources:
        mem_mb=needs.memory(36),
        runtime=needs.minutes(),
    params:
        **keyed(
            rows=sampling,
            keep=lambda wildcards: recipe(wildcards).keep,
        ),
    run:
        pipeline.run(output, threads, log)
