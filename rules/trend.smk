from bearingtwin.workflow import trend as trend_jobs


rule trend_measurements:
    """Measure the levels and the verdict of each file of one batch."""
    input:
        inputs_of(trend_jobs.measurements),
    output:
        "work/trend/{batch}.parquet",
    log:
        "logs/trend/measurements/{batch}.log",
    wildcard_constraints:
        batch="[0-9a-f]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=job_of(trend_jobs.measurements),
    run:
        execute(params.job, log, conda_env)


rule trend_states:
    """Judge every measuring point by its own history, and write the tables and the report."""
    input:
        inputs_of(trend_jobs.trends),
    output:
        multiext("results/trend/", "trend.json", "measurements.csv", "summary.md"),
        "results/trend.html",
    log:
        "logs/trend/states.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        job=job_of(trend_jobs.trends),
    run:
        execute(params.job, log, conda_env)
