"""The functions that jobs call. Planning must not wait for torch or pandas, so it gets only their names."""

from types import SimpleNamespace
from typing import TYPE_CHECKING

from bearingtwin.deferred import declared_imports

if TYPE_CHECKING:
    from bearingtwin.datasets.ingest import ingest, ingest_own
    from bearingtwin.datasets.packaged import ingest_packaged
    from bearingtwin.evaluation.collection import collect
    from bearingtwin.evaluation.embedding import write_embedding
    from bearingtwin.evaluation.scoring import evaluate
    from bearingtwin.monitoring.archive import measure_batch, write_trends
    from bearingtwin.plots.tsne import plot_tsne
    from bearingtwin.plots.validation import plot_validation
    from bearingtwin.reporting.page import write_report
    from bearingtwin.reporting.provenance import write_provenance
    from bearingtwin.segments.check import refuse_faulty, stop_on_faults, write_check
    from bearingtwin.segments.cutting import write_segments
    from bearingtwin.simulation.synthetic import write_simulation
    from bearingtwin.studies.benchmark.figures import benchmark_figures
    from bearingtwin.studies.benchmark.tables import benchmark_tables
    from bearingtwin.studies.cross_rig.figures import cross_rig_figures
    from bearingtwin.studies.cross_rig.tables import cross_rig_tables
    from bearingtwin.studies.cross_rig.training import train_cross_rig
    from bearingtwin.studies.diagnosis.scores import score_rig, write_scores
    from bearingtwin.studies.sim_to_real.figures import sim_to_real_figures
    from bearingtwin.studies.sim_to_real.noise import write_noise
    from bearingtwin.studies.sim_to_real.tables import sim_to_real_tables
    from bearingtwin.studies.sim_to_real.training import train_sim_to_real
    from bearingtwin.studies.tune.proposal import propose, write_best
    from bearingtwin.studies.tune.trial import run_trial
    from bearingtwin.studies.twin.figures import twin_figures
    from bearingtwin.studies.twin.tables import twin_tables
    from bearingtwin.studies.twin.training import train_twin
    from bearingtwin.studies.twin.twins import write_twin
    from bearingtwin.studies.validation.comparison import write_comparison
    from bearingtwin.tables.recordings import write_recordings
    from bearingtwin.training.inputs.computing import write_inputs
    from bearingtwin.twin.detector.fitting import write_detector
    from bearingtwin.twin.detector.lessons import write_lessons
    from bearingtwin.twin.detector.pool import write_runs
    from bearingtwin.workflow.publishing import copy_file, publish, touch
    from bearingtwin.workflow.toolchain import note_compiled, note_openmodelica
else:
    for _name, _module in declared_imports(__file__).items():
        globals()[_name] = SimpleNamespace(__module__=_module, __name__=_name)
