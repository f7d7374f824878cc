rule propose:
    """Move the swarm, given the trials of all earlier generations."""
    input:
        inputs("propose"),
    output:
        "work/tune/generation_{generation}/proposals.parquet",
    log:
        "logs/tune/generation_{generation}/propose.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("propose"),
        versions=versions("propose"),
    script:
        "../scripts/propose.py"


rule trial:
    """Train with one particle's hyperparameters, and score them on validation data."""
    input:
        inputs("trial"),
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
        arguments=arguments("trial"),
        versions=versions("trial"),
    script:
        "../scripts/trial.py"


rule best:
    """Write the best trial as a config."""
    input:
        inputs("best"),
    output:
        multiext("results/tune/", "config.yaml", "trials.csv", "summary.md"),
    log:
        "logs/tune/best.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("best"),
        versions=versions("best"),
    script:
        "../scripts/best.py"
