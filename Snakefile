# bearingtwin: recordings and simulations -> segments -> features -> training -> tables and plots.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/recordings.smk"
include: "rules/simulation.smk"
include: "rules/segments.smk"
include: "rules/training.smk"
include: "rules/results.smk"
include: "rules/tune.smk"
include: "rules/validation.smk"
include: "rules/detector.smk"
include: "rules/trend.smk"
include: "rules/report.smk"


rule demo:
    """Both studies, small, on simulated rigs alone."""
    default_target: True
    input:
        files_of("demo"),


rule quick:
    """Both studies, small, on real recordings."""
    input:
        files_of("quick"),


rule cross_rig:
    """The DDATN paper in full."""
    input:
        files_of("cross_rig"),


rule sim_to_real:
    """The Modelica paper in full."""
    input:
        files_of("sim_to_real"),


rule paper:
    """Both papers in full."""
    input:
        files_of("paper"),


rule twin:
    """Our own method: diagnose an unlabelled rig from its simulated twin, with ablations."""
    input:
        files_of("twin"),


rule benchmark:
    """The field's standard tasks and baselines, beside the published figures."""
    input:
        files_of("benchmark"),


rule validate:
    """Simulated signals beside measured ones."""
    input:
        files_of("validate"),


rule tune:
    """Particle swarm search over the LeNet's hyperparameters."""
    input:
        files_of("tune"),


rule detector:
    """Build the detector of `bearingtwin diagnose` from simulations alone."""
    input:
        files_of("detector"),


rule diagnosis:
    """Score the shipped detector on every labelled rig that is present."""
    input:
        files_of("diagnosis"),


rule trend:
    """Follow every measuring point of an archive of recordings over time."""
    input:
        rules.trend_states.output,


onstart:
    prepare_run()


onsuccess:
    logger.info(closing_words(workflow.dag_settings.targets, Path.cwd()))
