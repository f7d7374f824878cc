rule report_page:
    """One self-contained page with all that a target found."""
    input:
        inputs_of(reports.report_page),
    output:
        "results/{target}.html",
    log:
        "logs/report/{target}.log",
    wildcard_constraints:
        # The target `trend` writes a page of its own.
        target="|".join(name for name in TARGETS | OTHER_TARGETS if name != "trend"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job_of(reports.report_page),
    run:
        execute(params.job, log, conda_env)
