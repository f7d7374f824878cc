rule ingest:
    """Download a public file if need be, and read its signal."""
    output:
        "work/recordings/{rig}/{name}.parquet",
    log:
        "logs/ingest/{rig}/{name}.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        arguments=arguments("ingest"),
        versions=versions("ingest"),
    script:
        "../scripts/ingest.py"


rule noise:
    """The noise control's signal."""
    output:
        "work/noise/{name}.parquet",
    log:
        "logs/noise/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        arguments=arguments("noise"),
        versions=versions("noise"),
    script:
        "../scripts/noise.py"


rule recordings:
    """List the recordings behind a result, with the hash of each file."""
    input:
        inputs("recordings"),
    output:
        f"{RESULTS}/recordings.parquet",
    log:
        f"{LOGS}/recordings.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=5,
    params:
        arguments=arguments("recordings"),
        versions=versions("recordings"),
    script:
        "../scripts/recordings.py"
