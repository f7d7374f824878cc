"""These train on a GPU where there is one."""

import pytest
import torch
import toy

from bearingtwin.evaluation.embedding import write_embedding
from bearingtwin.evaluation.scoring import evaluate
from bearingtwin.studies.sim_to_real.settings import Mix
from bearingtwin.studies.sim_to_real.training import train_sim_to_real as train
from bearingtwin.tables.results import CURVES, EMBEDDING, RUNS
from bearingtwin.training.inputs.computing import write_inputs
from bearingtwin.training.settings import LeNetShape, Training

SHAPE = LeNetShape(
    first_kernel=5, second_kernel=3, first_filters=16, second_filters=32, dense_units=64, drop_rate=0.2
)
MIXES = {"alone": {"real": 6}, "mixed": {"real": 6, "simulated": 40}, "more": {"real": 30, "simulated": 9}}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("features"), {}
    rig, twin = toy.rig(folder, "rig"), toy.rig(folder, "twin", rpm=1400, ring_hz=1800)
    for role, recorded, side in (("real", rig, "train"), ("test", rig, "test"), ("simulated", twin, "whole")):
        windows = toy.segments(folder / "windows.parquet", *recorded, side, dict.fromkeys(toy.CLASSES, 20))
        made[role] = folder / f"{role}.parquet"
        write_inputs(made[role], windows, recorded[0], "envelope_features", labelled=True)
    return made


def trained(folder, tables, names, device="auto", steps=40, shape=SHAPE):
    tasks = {name: ({role: tables[role] for role in MIXES[name]}, Mix(MIXES[name], 2.5)) for name in names}
    training = Training(steps=steps, batch_size=32, learning_rate=0.003)
    train(folder, tasks, 0, toy.CLASSES, "envelope_features", training, shape, device)
    return {name: (folder / f"{name}.safetensors").read_bytes() for name in names}


def test_every_mix_learns_an_easy_rig_and_is_the_same_alone(tmp_path, tables):
    together = trained(tmp_path / "all", tables, MIXES)
    assert trained(tmp_path / "one", tables, ["more"])["more"] == together["more"]
    tests = dict.fromkeys(MIXES, (tables["test"], {}))
    evaluate(tmp_path / "runs.parquet", tmp_path / "predictions.parquet", tmp_path / "all", tests)
    assert RUNS.read(tmp_path / "runs.parquet")["accuracy"].to_pylist() == [1, 1, 1]


def test_the_tsne_map_holds_the_samples_that_the_run_drew(tmp_path, tables):
    trained(tmp_path, tables, ["mixed"], steps=2)
    write_embedding(tmp_path / "map.parquet", tmp_path / "mixed.safetensors", tables)
    points = EMBEDDING.read(tmp_path / "map.parquet").to_pandas()
    assert points["domain"].value_counts().to_dict() == {"real": 6, "simulated": 40, "test": 60}
    assert (points["label"] == [toy.CLASSES[int(name[-1])] for name in points["recording"]]).all()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_follows_the_processors_losses(tmp_path, tables):
    """Without dropout, whose masks each device draws in its own way."""

    def losses(device):
        trained(
            tmp_path / device,
            tables,
            ["mixed"],
            device,
            steps=8,
            shape=SHAPE.model_copy(update={"drop_rate": 0.0}),
        )
        return CURVES.read(tmp_path / device / "curves.parquet")["value"].to_pylist()

    assert losses("cuda") == pytest.approx(losses("cpu"), rel=1e-3)
