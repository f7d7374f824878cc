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
        arguments=arguments("openmodelica"),
        versions=versions("openmodelica"),
    script:
        "../scripts/openmodelica.py"


rule compile:
    """Compile the bench once for each structure."""
    input:
        inputs("compile"),
    output:
        "work/openmodelica/compiled/{structure}.txt",
    log:
        "logs/compile/{structure}.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        arguments=arguments("compile"),
        versions=versions("compile"),
    script:
        "../scripts/compile.py"


rule simulate:
    """One point of a sweep, named by a hash of its parameters."""
    input:
        inputs("simulate"),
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
        arguments=arguments("simulate"),
        versions=versions("simulate"),
    script:
        "../scripts/simulate.py"
