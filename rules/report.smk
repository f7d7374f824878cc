rule validation:
    """The Modelica paper's Figure 5, with or without measured recordings."""
    input:
        inputs("reports.validation"),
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
        arguments=arguments("reports.validation"),
        versions=versions("reports.validation"),
    script:
        "../scripts/validation.py"


rule report_page:
    """One self-contained page with all that a target found."""
    input:
        inputs("reports.report"),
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
        arguments=arguments("reports.report"),
        versions=versions("reports.report"),
    script:
        "../scripts/report.py"
