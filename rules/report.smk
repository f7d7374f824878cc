rule validation:
    """The Modelica paper's Figure 5, with or without measured recordings."""
    input:
        inputs_of(reports.validation),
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
        job=job_of(reports.validation),
    run:
        execute(params.job, log, conda_env)


rule report_page:
    """One self-contained page with all that a target found."""
    input:
        inputs_of(reports.report_page),
    output:
        "results/{target}.html",
    log:
        "logs/report/{target}.log",
    wildcard_constraints:
        target="|".join([*TARGETS, *OTHER_TARGETS]),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(reports.report_page),
    run:
        execute(params.job, log, conda_env)
