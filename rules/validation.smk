from bearingtwin.workflow import validation


rule validation:
    """The Modelica paper's Figure 5, with or without measured recordings."""
    input:
        inputs_of(validation.validation),
    output:
        report("results/validation/{figure}.png", caption="captions/validation.rst", category="simulator"),
        "results/validation/{figure}.pdf",
    log:
        "logs/validation/{figure}.log",
    wildcard_constraints:
        figure="figure5|simulated",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(validation.validation),
    run:
        execute(params.job, log, conda_env)


rule comparison:
    """Levels, kurtosis and envelope spectra of measured rigs, beside those of their simulated twins."""
    input:
        inputs_of(validation.comparison),
    output:
        report("results/validation/comparison.png", caption="captions/comparison.rst", category="simulator"),
        "results/validation/comparison.pdf",
        "results/validation/comparison.csv",
        "results/validation/summary.md",
    log:
        "logs/validation/comparison.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        job=job_of(validation.comparison),
    run:
        execute(params.job, log, conda_env)
