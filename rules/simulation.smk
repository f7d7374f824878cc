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
        arguments=arguments("signals.openmodelica"),
        versions=versions("signals.openmodelica"),
    script:
        "../scripts/openmodelica.py"


rule compile:
    """Compile the bench once for each structure."""
    input:
        inputs("signals.compile"),
    output:
        "work/openmodelica/compiled/{structure}.txt",
    log:
        "logs/compile/{structure}.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("signals.compile"),
        versions=versions("signals.compile"),
    script:
        "../scripts/compile.py"


rule simulate:
    """One point of a sweep, named by a hash of its parameters."""
    input:
        inputs("signals.simulate"),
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
        arguments=arguments("signals.simulate"),
        versions=versions("signals.simulate"),
    script:
        "../scripts/simulate.py"
