# The results, which users read. A rule lists its results first among its outputs, and its receipt
# last. One job's files are replaced together, and those that described the old ones are removed.


rule discover:
    """Find and write one method's findings, the short list that a person reads."""
    input:
        script=script_file("discover.py"),
        read=made_by("preprocess"),
        fuzzified=made_by("fuzzify"),
        outdated=pipeline.outdated("discover"),
    output:
        result_files("{dataset}/{method}/findings.csv", "{dataset}/{method}/findings.parquet"),
        receipt("{dataset}/discover/{method}"),
    log:
        log_file("{dataset}/discover/{method}"),
    resources:
        mem_mb=needs.memory(28),
        runtime=needs.minutes(),
    params:
        **keyed(
            rows=sampling,
            wanted=lambda wildcards: setup(wildcards).settings.discovery,
        ),
    run:
        pipeline.run(output, threads, log)


rule tables:
    """Write one method's terms, itemsets and rules."""
    input:
        script=script_file("tables.py"),
        read=made_by("preprocess"),
        fuzzified=made_by("fuzzify"),
        mined=made_by("mine"),
        outdated=pipeline.outdated("tables"),
    output:
        result_files("{dataset}/{method}/terms.csv", "{dataset}/{method}/terms.parquet"),
        result_files("{dataset}/{method}/itemsets.csv", "{dataset}/{method}/itemsets.parquet"),
        result_files("{dataset}/{method}/rules.csv", "{dataset}/{method}/rules.parquet"),
        receipt("{dataset}/tables/{method}"),
    log:
        log_file("{dataset}/tables/{method}"),
    threads: needs.threads(large_result=True)
    resources:
        mem_mb=needs.memory(8, base=3000),
        runtime=needs.minutes(),
    run:
        pipeline.run(output, threads, log)


rule compare:
    """Set a data set's methods side by side, in tables and figures, and say how it is built."""
    input:
        script=script_file("compare.py"),
        files=files_of(figure_settings),
        read=made_by("preprocess"),
        mined=made_by("mine"),
        evaluated=made_by("evaluate", shard=trial_shards),
        tables=made_by("tables"),
        outdated=pipeline.outdated("compare"),
    output:
        reported_file("{dataset}/comparison.csv"),
        result_files("{dataset}/summary.json", "{dataset}/structure.csv", "{dataset}/timings.csv"),
        receipt("{dataset}/compare"),
    log:
        log_file("{dataset}/compare"),
    resources:
        mem_mb=needs.memory(8),
        runtime=needs.minutes(),
    params:
        **keyed(
            setups=methods,
            look=figure_settings,
        ),
    run:
        pipeline.run(output, threads, log)


rule figures:
    """Draw one method's terms and leading rules."""
    input:
        script=script_file("figures.py"),
        files=files_of(figure_settings),
        read=made_by("preprocess"),
        mined=made_by("mine"),
        tables=made_by("tables"),
        outdated=pipeline.outdated("figures"),
    output:
        reported_file("{dataset}/figures/terms-{method}.png"),
        receipt("{dataset}/figures/{method}"),
    log:
        log_file("{dataset}/figures/{method}"),
    resources:
        mem_mb=needs.memory(16),
        runtime=needs.minutes(),
    params:
        **keyed(
            setup=setup_to_mine,
            look=figure_settings,
        ),
    run:
        pipeline.run(output, threads, log)


rule study:
    """Rank and test the methods over all the data sets. The report asks for it if there are several."""
    input:
        script=script_file("study.py"),
        files=files_of(lambda _: project.config.figures),
        compared=made_by("compare"),
        outdated=pipeline.outdated("study"),
    output:
        reported_file("_study/summary.csv"),
        result_files("_study/ranks.csv", "_study/tests.csv", "_study/verdict.txt"),
        receipt("_study"),
    log:
        log_file("_study"),
    resources:
        mem_mb=needs.memory(0),
        runtime=needs.minutes(),
    params:
        **keyed(
            datasets=list(project.setups),
            look=project.config.figures,
        ),
    run:
        pipeline.run(output, threads, log)


rule workbook:
    """Write a data set's findings, rules, terms and comparison as one spreadsheet."""
    input:
        script=script_file("workbook.py"),
        mined=made_by("mine"),
        discovered=made_by("discover"),
        compared=made_by("compare"),
        outdated=pipeline.outdated("workbook"),
    output:
        result_files("{dataset}/results.xlsx"),
        receipt("{dataset}/workbook"),
    log:
        log_file("{dataset}/workbook"),
    resources:
        mem_mb=needs.memory(0, base=2000),
        runtime=needs.minutes(),
    params:
        **keyed(
            setups=methods,
        ),
    run:
        pipeline.run(output, threads, log)


rule illustrate:
    """Count what the report's small pictures show: each item's values, and each finding's."""
    input:
        script=script_file("illustrate.py"),
        read=made_by("preprocess"),
        discovered=made_by("discover"),
    output:
        cache_entry("{dataset}/illustrate/{key}"),
    log:
        log_file("{dataset}/illustrate/{key}"),
    resources:
        mem_mb=needs.memory(20),
        runtime=needs.minutes(),
    params:
        **keyed(
            rows=lambda wildcards: [Sampling.of(each.settings) for each in methods(wildcards)],
            public=lambda wildcards: all(each.settings.public for each in methods(wildcards)),
        ),
    run:
        pipeline.run(output, threads, log)


rule report:
    """Write the report and the provenance, and remove the results that have left the config."""
    input:
        script=script_file("report.py"),
        mined=made_by("mine"),
        discovered=made_by("discover"),
        compared=made_by("compare"),
        drawn=made_by("figures"),
        study=made_by("study") if len(project.setups) > 1 else [],
        illustrated=made_by("illustrate"),
        workbooks=made_by("workbook"),
        outdated=pipeline.outdated("report"),
    output:
        reported_file("report.html"),
        result_files("provenance.json"),
        receipt("report"),
    log:
        log_file("report"),
    resources:
        mem_mb=needs.memory(0, base=2000),
        runtime=needs.minutes(),
    params:
        **keyed(
            provenance=lambda _: provenance(project),
        ),
    run:
        pipeline.run(output, threads, log)


rule occasional_result:
    """Lets a file that only some runs write, such as sweep.csv, be asked for by name."""
    input:
        writer_of,
    output:
        result_files("{dataset}/{file}"),
    log:
        log_file("{dataset}/occasional/{file}"),
    wildcard_constraints:
        dataset=f"{DATASETS}|_study",
        file=f"{OCCASIONAL_RESULTS}|(?<=_study/)(?:{OCCASIONAL_IN_STUDY})",
    localrule: True
    run:
        if not os.path.exists(output[0]):
            raise WorkflowError(f"this config and its data give no {output[0]}")


ruleorder: figures > occasional_result
