rule openmodelica:
    """Install OpenModelica into the user's cache, unless the config names an omc."""
    output:
        "work/openmodelica/version.txt",
    log:
        "logs/openmodelica.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(simulations.install_openmodelica),
    run:
        execute(params.job, log, conda_env)


rule compile:
    """Compile the bench once for each structure."""
    input:
        inputs_of(simulations.compile_bench),
    output:
        "work/openmodelica/compiled/{structure}.txt",
    log:
        "logs/compile/{structure}.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(simulations.compile_bench),
    run:
        execute(params.job, log, conda_env)


rule simulate:
    """One point of a sweep, named by a hash of its parameters."""
    input:
        inputs_of(simulations.simulate),
    output:
        "work/simulations/{key}.parquet",
    log:
        "logs/simulate/{key}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        job=job_of(simulations.simulate),
    run:
        execute(params.job, log, conda_env)


rule twin_windows:
    """Simulate a target's bearing with all else drawn at random, and take its windows' features."""
    input:
        inputs_of(simulations.twin_windows),
    output:
        f"{WORK}/twins/{{twin}}.parquet",
    log:
        f"{LOGS}/twins/{{twin}}.log",
    wildcard_constraints:
        study="twin",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        job=job_of(simulations.twin_windows),
    run:
        execute(params.job, log, conda_env)
