rule propose:
    """Move the swarm, given the trials of all earlier generations."""
    input:
        inputs_of(tune.propose),
    output:
        "work/tune/generation_{generation}/proposals.parquet",
    log:
        "logs/tune/generation_{generation}/propose.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(tune.propose),
    run:
        execute(params.job, log, conda_env)


rule trial:
    """Train with one particle's hyperparameters, and score them on validation data."""
    input:
        inputs_of(tune.trial),
    output:
        "work/tune/generation_{generation}/particle_{particle}.parquet",
    log:
        "logs/tune/generation_{generation}/particle_{particle}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
        gpu=GPUS,
    params:
        job=job_of(tune.trial),
    run:
        execute(params.job, log, conda_env)


rule best:
    """Write the best trial as a config."""
    input:
        inputs_of(tune.best),
    output:
        multiext("results/tune/", "config.yaml", "trials.csv", "summary.md"),
    log:
        "logs/tune/best.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(tune.best),
    run:
        execute(params.job, log, conda_env)
