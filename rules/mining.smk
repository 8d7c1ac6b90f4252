# Each method's rules, and the trials by which the methods are compared.


rule mine:
    """Find one method's itemsets and rules."""
    input:
        script=script_file("mine.py"),
        files=files_of(lambda wildcards: [setup(wildcards).settings, setup(wildcards).ratings]),
        read=made_by("preprocess"),
        fuzzified=made_by("fuzzify"),
    output:
        cache_entry("{dataset}/mine/{method}/{key}"),
    log:
        log_file("{dataset}/mine/{method}/{key}"),
    threads: needs.threads(large_result=True, timed=True)
    resources:
        mem_mb=needs.memory(48, base=3000),  # This suits a search up to the default limits.
        runtime=needs.minutes(),
    params:
        **keyed(
            settings=lambda wildcards: setup_to_mine(wildcards).settings,
            ratings=lambda wildcards: setup(wildcards).ratings,
            simulation=lambda wildcards: source(wildcards).simulate,
            timing=project.config.timing,  # A timing run cannot reuse times taken beside other jobs.
        ),
    run:
        pipeline.run(output, threads, log)


rule evaluate:
    """Run one shard of a data set's held-out splits and sweep points."""
    input:
        script=script_file("evaluate.py"),
        read=made_by("preprocess"),
        fuzzified=made_by("fuzzify", method=lambda w: [each.method for each in reused_methods(w)]),
    output:
        cache_entry("{dataset}/evaluate/{shard}/{key}"),
    log:
        log_file("{dataset}/evaluate/{shard}/{key}"),
    threads: needs.threads(large_result=True, timed=True)
    resources:
        mem_mb=needs.memory(64, base=3000),
        runtime=needs.minutes(lambda wildcards: [trial.setup for trial in trials(wildcards)]),
    params:
        **keyed(
            trials=trials,
            source=source,
            origins=lambda wildcards: list(map(origin_of_terms, reused_methods(wildcards))),
        ),
    run:
        pipeline.run(output, threads, log)
