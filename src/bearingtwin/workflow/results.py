"""The jobs of rules/results.smk."""

from pathlib import Path

from bearingtwin.code_hashes import code_hash
from bearingtwin.files import slug
from bearingtwin.reporting.names import task_title
from bearingtwin.simulation.library import source_digest
from bearingtwin.studies.design import Task
from bearingtwin.training.plugins import short_name
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Call, Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.rerun import portable, rerun
from bearingtwin.workflow.rigs import signal_path
from bearingtwin.workflow.studies.base import Study, named
from bearingtwin.workflow.training import train
from bearingtwin.workflow.windows import features


def collect(study: Study) -> Job:
    grid = study.grid()
    runs, predictions = (
        [study.scores(*each) / f"{name}.parquet" for each in grid] for name in ("runs", "predictions")
    )
    models = [study.models(*each) for each in grid]
    places = {path.relative_to(study.work / "models").as_posix(): path for path in models}
    expected = sum(len(study.blocks[block]) for _, _, block in grid)
    columns = [study.columns(method, block) for method, _, block in grid]
    return job(
        call(library.collect, study.results, runs, predictions, models, expected, columns),
        call(library.publish, study.results / "models", places),
        inputs=[*runs, *predictions, *models, study.work / "data_is_sound"],
    )


def latest(plan: Plan, study: str, scale: str) -> Job:
    runs = plan.study(study, scale).results / "runs.parquet"
    return job(call(library.copy_file, runs.parents[1] / runs.name, runs), inputs=[runs])


def tables(study: Study) -> Job:
    return _shown(study, study.tables(study.work / "tables"), "tables", "data_check", "recordings")


def figures(study: Study) -> Job:
    return _shown(study, study.figures(study.work / "figures"), "figures", "curves")


def _shown(study: Study, writing: Call, folder: str, *further_tables: str) -> Job:
    return job(
        writing,
        call(library.publish, study.results / folder, {"": study.work / folder}),
        inputs=(study.results / f"{name}.parquet" for name in ("runs", "predictions", *further_tables)),
    )


def embed(study: Study, task: str, method: str, seed: str) -> Job:
    chosen = _run(study, task, method)
    models = study.models(method, seed, block := slug(chosen.block))
    domains = {role: study.table(cut) for role, cut in chosen.train.items() if role != "target"}
    domains["target" if "target" in chosen.train else "test"] = study.table(chosen.test)
    path, model = study.embedding_path(task, method, seed), models / f"{slug(chosen.name)}.safetensors"
    return study.applying_models(
        call(library.write_embedding, path, model, domains, study.own_network(method, block)),
        [models, *domains.values()],
        method,
        block,
    )


def tsne(study: Study, task: str, method: str, seed: str) -> Job:
    embedding, plot = study.embedding_path(task, method, seed), study.plot_path(task, method, seed)
    title = task_title(_run(study, task, method).facts)
    return job(call(library.plot_tsne, plot, embedding, title, study.settings.plots), inputs=[embedding])


def _run(study: Study, folder: str, method: str) -> Task:
    if (folder, method) in study.runs:
        return study.runs[folder, method]
    named("method", method, dict.fromkeys(study.methods))
    return named("task", folder, {each: task for (each, own), task in study.runs.items() if own == method})


def provenance(study: Study) -> Job:
    signals = {recording.id: Path(signal_path(recording)) for recording in study.recordings}
    models = [study.models(*each) for each in study.grid()]
    rigs = dict.fromkeys(recording.rig for recording in study.recordings)
    sweeps = study.settings.simulated_rigs | {
        rig: study.settings.rig_twin for rig in rigs if study.rigs.is_twin(rig)
    }
    used = {rig: sweep.model_dump(mode="json") for rig, sweep in sweeps.items() if rig in rigs}
    code = {"segments": code_hash(library.write_segments.__module__, library.ingest.__module__)}
    if cut := next(
        (each for each in study.design.cuts if study.table(each) != study.segments_path(each)), None
    ):
        code["features"] = features(study, slug(cut)).code
    if used:
        code |= {"simulator": code_hash(library.write_simulation.__module__), "modelica": source_digest()}
    blocks = {(method, *study.models_of(method, block)[0]): block for method, _, block in study.grid()}
    code |= study.further_code()
    for (method, network, *_), block in blocks.items():
        name = f"{method} with {short_name(network)}" if study.columns(method, block) else method
        code[name] = train(study, method, "0", block).code
    settings = {name: section.model_dump(mode="json") for name, section in study.sections.items()}
    settings = portable(study.config, settings, []) | {"simulated_rigs": used}
    path = study.results / "provenance.json"
    targets = [str(study.results / "summary.md"), str(path)]
    again = rerun(study.config, targets, study.scale, study.sections, rigs)
    return job(
        call(library.write_provenance, path, settings, code, signals, models, again),
        inputs=[*signals.values(), *models],
    )
