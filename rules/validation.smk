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
