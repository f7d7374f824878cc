rule train:
    """One method and one seed over a block of tasks."""
    input:
        inputs_of(training.train),
    output:
        directory(f"{WORK}/models/{{method}}/seed_{{seed}}/{{block}}"),
    log:
        f"{LOGS}/train/{{method}}/seed_{{seed}}/{{block}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
        gpu=GPUS,
    params:
        job=job_of(training.train),
    run:
        execute(params.job, log, conda_env)


rule evaluate:
    """Score the last weights of each run on its test windows."""
    input:
        inputs_of(training.evaluate),
    output:
        runs=f"{WORK}/scores/{{method}}/seed_{{seed}}/{{block}}/runs.parquet",
        predictions=f"{WORK}/scores/{{method}}/seed_{{seed}}/{{block}}/predictions.parquet",
    log:
        f"{LOGS}/evaluate/{{method}}/seed_{{seed}}/{{block}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=job_of(training.evaluate),
    run:
        execute(params.job, log, conda_env)
