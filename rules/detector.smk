from bearingtwin.workflow import detector as detector_jobs


rule detector_runs:
    """Simulate one random bearing with each kind of damage."""
    input:
        inputs_of(detector_jobs.runs),
    output:
        "work/detector/runs/{number}.npz",
    log:
        "logs/detector/runs/{number}.log",
    wildcard_constraints:
        number=r"\d+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        job=job_of(detector_jobs.runs),
    run:
        execute(params.job, log, conda_env)


rule detector_lessons:
    """Put one bearing's runs into random machines, and describe their families of peaks."""
    input:
        inputs_of(detector_jobs.lessons),
    output:
        "work/detector/lessons/{number}.npz",
    log:
        "logs/detector/lessons/{number}.log",
    wildcard_constraints:
        number=r"\d+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        job=job_of(detector_jobs.lessons),
    run:
        execute(params.job, log, conda_env)


rule detector_weights:
    """Train the detector's networks on the lessons of all bearings."""
    input:
        inputs_of(detector_jobs.weights),
    output:
        multiext("results/detector/", "detector.safetensors", "summary.md"),
    log:
        "logs/detector/weights.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(3000),
        runtime=growing(30),
    params:
        job=job_of(detector_jobs.weights),
    run:
        execute(params.job, log, conda_env)


rule diagnosis_of_rig:
    """Diagnose every labelled recording of one rig, with each variant of the diagnoser."""
    input:
        inputs_of(detector_jobs.rig_scores),
    output:
        "work/diagnosis/{rig}.csv",
    log:
        "logs/diagnosis/rigs/{rig}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        job=job_of(detector_jobs.rig_scores),
    run:
        execute(params.job, log, conda_env)


rule diagnosis_scores:
    """Count the outcomes by rig, by label and by rule."""
    input:
        inputs_of(detector_jobs.scores),
    output:
        multiext("results/diagnosis/", "verdicts.csv", "summary.md"),
    log:
        "logs/diagnosis/scores.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(detector_jobs.scores),
    run:
        execute(params.job, log, conda_env)
