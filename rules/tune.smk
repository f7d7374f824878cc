rule propose:
    """Move the swarm, given the trials of all earlier generations."""
    input:
        inputs("tune.propose"),
    output:
        "work/tune/generation_{generation}/proposals.parquet",
    log:
        "logs/tune/generation_{generation}/propose.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("tune.propose"),
        versions=versions("tune.propose"),
    script:
        "../scripts/propose.py"


rule trial:
    """Train with one particle's hyperparameters, and score them on validation data."""
    input:
        inputs("tune.trial"),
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
        arguments=arguments("tune.trial"),
        versions=versions("tune.trial"),
    script:
        "../scripts/trial.py"


rule best:
    """Write the best trial as a config."""
    input:
        inputs("tune.best"),
    output:
        multiext("results/tune/", "config.yaml", "trials.csv", "summary.md"),
    log:
        "logs/tune/best.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("tune.best"),
        versions=versions("tune.best"),
    script:
        "../scripts/best.py"
