rule segments:
    """Split in time, resample, and cut windows."""
    input:
        inputs("segments"),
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
        arguments=arguments("segments"),
        versions=versions("segments"),
    script:
        "../scripts/segments.py"


rule features:
    """The 157 features of each window."""
    input:
        inputs("features"),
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
        arguments=arguments("features"),
        versions=versions("features"),
    script:
        "../scripts/features.py"
