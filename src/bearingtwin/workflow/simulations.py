"""The jobs of rules/simulation.smk."""

from bearingtwin.simulation.library import source_digest
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.studies.base import WORK
from bearingtwin.workflow.studies.twin import TwinStudy, compiled_path

OPENMODELICA = WORK / "openmodelica" / "version.txt"


def install_openmodelica(plan: Plan) -> Job:
    return job(call(library.note_openmodelica, OPENMODELICA, plan.settings.omc))


def compile_bench(plan: Plan, structure: str) -> Job:
    return job(
        call(library.note_compiled, compiled_path(structure), structure, plan.settings.omc),
        inputs=[OPENMODELICA],
        versions=[source_digest()],
    )


def simulate(plan: Plan, key: str) -> Job:
    simulation, path = plan.rigs.simulation(key), WORK / "simulations" / f"{key}.parquet"
    return job(
        call(library.write_simulation, path, simulation, plan.settings.omc),
        inputs=[compiled_path(simulation.structure)],
    )


def twin_windows(study: TwinStudy, twin: str) -> Job:
    return study.twin_windows(twin)
