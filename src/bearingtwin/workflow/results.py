"""The jobs of rules/results.smk."""

from pathlib import Path

from bearingtwin.code_hashes import code_hash
from bearingtwin.files import slug
from bearingtwin.simulation.library import source_digest
from bearingtwin.workflow import library
from bearingtwin.workflow.jobs import Call, Job, call, job
from bearingtwin.workflow.plan import Plan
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
    expected = len(study.tasks) * len(study.methods) * study.seeds
    return job(
        call(library.collect, study.results, runs, predictions, models, expected),
        call(library.publish, study.results / "models", places),
        inputs=[*runs, *predictions, *models, study.work / "data_is_sound"],
    )


def latest(plan: Plan, study: str, scale: str) -> Job:
    runs = plan.study(study, scale).results / "runs.parquet"
    return job(call(library.copy_file, runs.parents[1] / runs.name, runs), inputs=[runs])


def tables(study: Study) -> Job:
    return _shown(study, study.tables(study.work / "tables"), "tables", "data_check")


def figures(study: Study) -> Job:
    return _shown(study, study.figures(study.work / "figures"), "figures", "curves")


def _shown(study: Study, writing: Call, folder: str, further_table: str) -> Job:
    return job(
        writing,
        call(library.publish, study.results / folder, {"": study.work / folder}),
        inputs=(study.results / f"{name}.parquet" for name in ("runs", "predictions", further_table)),
    )


def embed(study: Study, task: str, method: str, seed: str) -> Job:
    chosen = named("task", task, study.tasks)
    models = study.models(method, seed, slug(chosen.block))
    domains = {role: study.table(cut) for role, cut in chosen.train.items() if role != "target"}
    domains["target" if "target" in chosen.train else "test"] = study.table(chosen.test)
    path = _embedding(study, task, method, seed)
    return study.applying_models(
        call(library.write_embedding, path, models / f"{task}.safetensors", domains, study.own_network),
        inputs=[models, *domains.values()],
    )


def tsne(study: Study, task: str, method: str, seed: str) -> Job:
    embedding = _embedding(study, task, method, seed)
    plot = study.results / "tsne" / task / f"{embedding.stem}.png"
    return job(call(library.plot_tsne, plot, embedding, study.settings.plots), inputs=[embedding])


def _embedding(study: Study, task: str, method: str, seed: str) -> Path:
    return study.work / "embeddings" / task / f"{method}_seed_{seed}.parquet"


def provenance(study: Study) -> Job:
    signals = {recording.id: Path(signal_path(recording)) for recording in study.recordings}
    models = [study.models(*each) for each in study.grid()]
    rigs = dict.fromkeys(recording.rig for recording in study.recordings)
    sweeps = study.settings.simulated_rigs | {
        rig: study.settings.rig_twin for rig in rigs if study.rigs.is_twin(rig)
    }
    used = {rig: sweep.model_dump(mode="json") for rig, sweep in sweeps.items() if rig in rigs}
    cut, block = next(iter(study.design.cuts)), next(iter(study.blocks))
    code = {"segments": code_hash(library.write_segments.__module__, library.ingest.__module__)}
    if study.table(cut) != study.segments_path(cut):
        code["features"] = features(study, slug(cut)).code
    if used:
        code |= {"simulator": code_hash(library.write_simulation.__module__), "modelica": source_digest()}
    code |= study.further_code() | {method: train(study, method, "0", block).code for method in study.methods}
    settings = {name: section.model_dump(mode="json") for name, section in study.sections.items()}
    path = study.results / "provenance.json"
    return job(
        call(library.write_provenance, path, settings | {"simulated_rigs": used}, code, signals, models),
        inputs=[*signals.values(), *models],
    )
