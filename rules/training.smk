rule train:
    """One method and one seed over a block of tasks."""
    input:
        inputs("train"),
    output:
        directory(f"{RESULTS}/models/{{method}}/seed_{{seed}}/{{block}}"),
    log:
        f"{LOGS}/train/{{method}}/seed_{{seed}}/{{block}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
        gpu=GPUS,
    params:
        arguments=arguments("train"),
        versions=versions("train"),
    script:
        "../scripts/train.py"


rule evaluate:
    """Score the last weights of each run on its test windows."""
    input:
        inputs("evaluate"),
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
        arguments=arguments("evaluate"),
        versions=versions("evaluate"),
    script:
        "../scripts/evaluate.py"
