rule twin_windows:
    """Simulate a target's bearing with all else drawn at random, and take its windows' features."""
    input:
        inputs("twin_windows"),
    output:
        f"{WORK}/twins/{{twin}}.parquet",
    log:
        f"{LOGS}/twins/{{twin}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        arguments=arguments("twin_windows"),
        versions=versions("twin_windows"),
    script:
        "../scripts/twin_windows.py"


rule evidence:
    """The strength of each fault's envelope lines in each window."""
    input:
        inputs("evidence"),
    output:
        f"{WORK}/evidence/{{cut}}.parquet",
    log:
        f"{LOGS}/evidence/{{cut}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        arguments=arguments("evidence"),
        versions=versions("evidence"),
    script:
        "../scripts/twin_features.py"
