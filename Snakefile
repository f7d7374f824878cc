# bearingtwin: recordings and simulations -> segments -> features -> training -> tables and plots.

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/recordings.smk"
include: "rules/simulation.smk"
include: "rules/segments.smk"
include: "rules/training.smk"
include: "rules/results.smk"
include: "rules/twin.smk"
include: "rules/tune.smk"
include: "rules/report.smk"


rule demo:
    """Both studies, small, on simulated rigs alone."""
    default_target: True
    input:
        outputs("demo"),


rule quick:
    """Both studies, small, on real recordings."""
    input:
        outputs("quick"),


rule cross_rig:
    """The DDATN paper in full."""
    input:
        outputs("cross_rig"),


rule sim_to_real:
    """The Modelica paper in full."""
    input:
        outputs("sim_to_real"),


rule paper:
    """Both papers in full."""
    input:
        outputs("paper"),


rule twin:
    """Our own method: diagnose an unlabelled rig from its simulated twin, with ablations."""
    input:
        outputs("twin"),


rule validate:
    """Simulated signals beside measured ones."""
    input:
        outputs("validate"),


rule tune:
    """Particle swarm search over the LeNet's hyperparameters."""
    input:
        outputs("tune"),


onstart:
    drop_default_rate_limit()


onsuccess:
    logger.info(closing_words(workflow.dag_settings.targets, Path.cwd()))
