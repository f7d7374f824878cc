rule segments:
    """Split in time, resample, and cut windows."""
    input:
        inputs_of(windows.segments),
    output:
        f"{WORK}/segments/{{cut}}.parquet",
    log:
        f"{LOGS}/segments/{{cut}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=job_of(windows.segments),
    run:
        execute(params.job, log, conda_env)


rule features:
    """What a network sees of each window, where that takes the bearing and its speed."""
    input:
        inputs_of(windows.features),
    output:
        f"{WORK}/features/{{cut}}.parquet",
    log:
        f"{LOGS}/features/{{cut}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=job_of(windows.features),
    run:
        execute(params.job, log, conda_env)
