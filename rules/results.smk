rule collect:
    """Join the scores of all jobs, and put their models among the results."""
    input:
        inputs_of(results.collect),
    output:
        runs=f"{RESULTS}/runs.parquet",
        predictions=f"{RESULTS}/predictions.parquet",
        curves=f"{RESULTS}/curves.parquet",
        models=f"{RESULTS}/models/{RECEIPT}",
    log:
        f"{LOGS}/collect.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(results.collect),
    run:
        execute(params.job, log, conda_env)


rule latest:
    """Copy the runs of the scale that was asked for last to the study's own folder."""
    input:
        inputs_of(latest_scale),
    output:
        "results/{study}/runs.parquet",
    log:
        "logs/{study}/latest.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(latest_scale),
    run:
        execute(params.job, log, conda_env)


rule tables:
    """A study's summary and other tables."""
    input:
        inputs_of(results.tables),
    output:
        f"{RESULTS}/summary.md",
        report(
            f"{RESULTS}/summary.csv",
            caption="captions/summary.rst",
            category="{study}",
            subcategory="{scale}",
        ),
        directory(f"{WORK}/tables"),
        f"{RESULTS}/tables/{RECEIPT}",
    log:
        f"{LOGS}/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(results.tables),
    run:
        execute(params.job, log, conda_env)


rule figures:
    """A study's figures."""
    input:
        inputs_of(results.figures),
    output:
        report(
            directory(f"{WORK}/figures"),
            patterns=["{name}.png"],
            caption="captions/figure.rst",
            category="{study}",
            subcategory="{scale}",
        ),
        f"{RESULTS}/figures/{RECEIPT}",
    log:
        f"{LOGS}/figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(results.figures),
    run:
        execute(params.job, log, conda_env)


rule embed:
    """Map a run's features to two dimensions."""
    input:
        inputs_of(results.embed),
    output:
        f"{WORK}/embeddings/{{task}}/{{method}}_seed_{{seed}}.parquet",
    log:
        f"{LOGS}/embed/{{task}}/{{method}}_seed_{{seed}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=job_of(results.embed),
    run:
        execute(params.job, log, conda_env)


rule tsne:
    """Draw an embedding: colour is the class, and marker the domain."""
    input:
        inputs_of(results.tsne),
    output:
        report(
            f"{RESULTS}/tsne/{{task}}/{{method}}_seed_{{seed}}.png",
            caption="captions/tsne.rst",
            category="{study}",
            subcategory="{scale}: t-SNE",
            labels={"task": "{task}", "method": "{method}", "seed": "{seed}"},
        ),
        f"{RESULTS}/tsne/{{task}}/{{method}}_seed_{{seed}}.pdf",
    log:
        f"{LOGS}/tsne/{{task}}/{{method}}_seed_{{seed}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(results.tsne),
    run:
        execute(params.job, log, conda_env)


rule provenance:
    """Record the settings, inputs, code and software behind a result."""
    input:
        inputs_of(results.provenance),
    output:
        f"{RESULTS}/provenance.json",
    log:
        f"{LOGS}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(results.provenance),
    run:
        execute(params.job, log, conda_env)
