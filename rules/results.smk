rule collect:
    """Join the scores of all jobs."""
    input:
        inputs("collect"),
        f"{WORK}/data_is_sound",
    output:
        runs=f"{RESULTS}/runs.parquet",
        predictions=f"{RESULTS}/predictions.parquet",
        curves=f"{RESULTS}/curves.parquet",
    log:
        f"{LOGS}/collect.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("collect"),
        versions=versions("collect"),
    script:
        "../scripts/collect.py"


rule latest:
    """Copy the runs of the scale that was asked for last to the study's own folder."""
    input:
        latest_runs,
    output:
        "results/{study}/runs.parquet",
    log:
        "logs/{study}/latest.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/latest.py"


rule tables:
    """A study's summary and other tables."""
    input:
        inputs("tables"),
    output:
        f"{RESULTS}/summary.md",
        report(
            f"{RESULTS}/summary.csv",
            caption="captions/summary.rst",
            category="{study}",
            subcategory="{scale}",
        ),
        directory(f"{RESULTS}/tables"),
    log:
        f"{LOGS}/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("tables"),
        versions=versions("tables"),
    script:
        "../scripts/tables.py"


rule figures:
    """A study's figures."""
    input:
        inputs("figures"),
    output:
        report(
            directory(f"{RESULTS}/figures"),
            patterns=["{name}.png"],
            caption="captions/figure.rst",
            category="{study}",
            subcategory="{scale}",
        ),
    log:
        f"{LOGS}/figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("figures"),
        versions=versions("figures"),
    script:
        "../scripts/figures.py"


rule embed:
    """Map a run's features to two dimensions."""
    input:
        inputs("embed"),
    output:
        f"{WORK}/embeddings/{{task}}/{{method}}_seed_{{seed}}.parquet",
    log:
        f"{LOGS}/embed/{{task}}/{{method}}_seed_{{seed}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        arguments=arguments("embed"),
        versions=versions("embed"),
    script:
        "../scripts/embed.py"


rule tsne:
    """Draw an embedding: colour is the class, and marker the domain."""
    input:
        inputs("tsne"),
    output:
        report(
            f"{RESULTS}/tsne/{{task}}/{{method}}_seed_{{seed}}.png",
            caption="captions/tsne.rst",
            category="{study}",
            subcategory="{scale}: t-SNE",
            labels={"task": "{task}", "method": "{method}", "seed": "{seed}"},
        ),
        f"{RESULTS}/tsne/{{task}}/{{method}}_seed_{{seed}}.pdf",
    log:
        f"{LOGS}/tsne/{{task}}/{{method}}_seed_{{seed}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("tsne"),
        versions=versions("tsne"),
    script:
        "../scripts/tsne.py"


rule provenance:
    """Record the settings, inputs, code and software behind a result."""
    input:
        inputs("provenance"),
    output:
        f"{RESULTS}/provenance.json",
    log:
        f"{LOGS}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("provenance"),
        versions=versions("provenance"),
    script:
        "../scripts/provenance.py"
