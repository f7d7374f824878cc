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
    params:
        job=job_of(signals.ingest),
    run:
        execute(params.job, log, conda_env)


rule ingest_own:
    """Read the signal of a file that the recordings sheet lists."""
    output:
        "work/own_recordings/{rig}/{name}.parquet",
    log:
        "logs/ingest_own/{rig}/{name}.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        job=job_of(signals.ingest_own),
    run:
        execute(params.job, log, conda_env)


rule data_check:
    """Find what is wrong with each measured recording of a study."""
    input:
        inputs_of(signals.data_check),
    output:
        f"{RESULTS}/data_check.parquet",
    log:
        f"{LOGS}/data_check.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(signals.data_check),
    run:
        execute(params.job, log, conda_env)


# The segments do not wait for this rule, or one changed file would rerun every job. Nor may an ancient() input
# make them wait: Snakemake 9.27 then overlooks all that is stale or missing downstream of a check that reruns.
rule data_gate:
    """Stop the run if the data check found a fault."""
    input:
        inputs_of(signals.data_gate),
    output:
        f"{WORK}/data_is_sound",
    log:
        f"{LOGS}/data_gate.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(signals.data_gate),
    run:
        execute(params.job, log, conda_env)


rule noise:
    """The noise control's signal."""
    output:
        "work/noise/{name}.parquet",
    log:
        "logs/noise/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(signals.noise),
    run:
        execute(params.job, log, conda_env)


rule recordings:
    """List the recordings behind a result, with the hash of each file."""
    input:
        inputs_of(signals.recordings_table),
    output:
        f"{RESULTS}/recordings.parquet",
    log:
        f"{LOGS}/recordings.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(signals.recordings_table),
    run:
        execute(params.job, log, conda_env)
