import json
from contextlib import nullcontext

import numpy as np
import pytest
import torch
import toy
from safetensors.torch import save_file

from bearingtwin import predict
from bearingtwin.cli.main import main
from bearingtwin.errors import BearingtwinError
from bearingtwin.evaluation.scoring import evaluate
from bearingtwin.studies.cross_rig.settings import TaskTables
from bearingtwin.studies.cross_rig.training import train_cross_rig as train
from bearingtwin.tables.results import CURVES, PREDICTIONS, RUNS
from bearingtwin.tables.signals import write_blocks, write_signal
from bearingtwin.tables.windows import read_windows
from bearingtwin.training.domains import Domain, lowest_of
from bearingtwin.training.inputs.computing import write_inputs
from bearingtwin.training.model import Model
from bearingtwin.training.registry import METHODS, WITHOUT_TARGET
from bearingtwin.training.settings import WindowTraining

ADAPTATION = {"trade_off": 1, "warm_up_steps": 2, "bandwidths": [0.5, 1, 2]}
ADAPTING = [method for method in METHODS if method not in WITHOUT_TARGET]


def tables(folder, labels=toy.CLASSES, rpm=1200):
    source, target = toy.rig(folder, "source"), toy.rig(folder, f"target{rpm}", labels, rpm, ring_hz=1800)
    return {
        "source": toy.segments(folder / "source.parquet", *source, "train", dict.fromkeys(toy.CLASSES, 20)),
        "target": toy.segments(folder / f"target{rpm}.parquet", *target, "train", 45),
    }, toy.segments(folder / f"test{rpm}.parquet", *target, "test", dict.fromkeys(toy.CLASSES, 10))


def trained(folder, tasks, method="ddatn", seed=0, steps=8, adaptation=ADAPTATION, device="auto", **more):
    training = WindowTraining(
        **{"network": "envelope"} | more, steps=steps, batch_size=10, learning_rate=0.003
    )
    tables = {task: TaskTables(**roles) for task, roles in tasks.items()}
    train(folder, tables, method, adaptation, seed, toy.CLASSES, training, device)
    return {task: (folder / f"{task}.safetensors").read_bytes() for task in tasks}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    training, test = tables(folder)
    trained(folder / "models", {"task": training}, steps=80)
    return folder, test


@pytest.mark.parametrize("method", ADAPTING)
def test_shuffling_the_targets_labels_leaves_the_weights_unchanged(tmp_path, method):
    honest, shuffled = (
        trained(tmp_path / name, {"task": tables(tmp_path, labels)[0]}, method, steps=4)
        for name, labels in {"a": toy.CLASSES, "b": ("outer", "healthy", "inner")}.items()
    )
    assert honest == shuffled


def test_the_targets_signals_the_seed_and_lambda_do_change_the_weights(tmp_path):
    def filters(name, rpm=1200, **options):
        trained(tmp_path / name, {"task": tables(tmp_path, rpm=rpm)[0]}, **options)
        return Model.load(tmp_path / name / "task.safetensors").classifier.network.peaks.filters

    usual, stronger = filters("usual"), ADAPTATION | {"trade_off": 2.0}
    for other in (filters("a", rpm=1000), filters("b", seed=1), filters("c", adaptation=stronger)):
        assert not torch.equal(usual, other)


@pytest.mark.parametrize(
    ("method", "network"), [("ftnn", "envelope"), ("ddatn", "envelope"), ("dann", "wdcnn")]
)
def test_a_run_is_the_same_alone_and_among_others(tmp_path, method, network):
    tasks = {f"task{rpm}": tables(tmp_path, rpm=rpm)[0] for rpm in range(1000, 1700, 100)}
    together = trained(tmp_path / "all", tasks, method, steps=4, network=network)
    for task in ("task1300", "task1500", "task1600"):
        assert (
            trained(tmp_path / task, {task: tasks[task]}, method, steps=4, network=network)[task]
            == together[task]
        )


@pytest.mark.parametrize("method", ADAPTING)
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_follows_the_processors_losses(tmp_path, method):
    """It has other kernels and more lanes."""

    def losses(device):
        trained(tmp_path / device, {"task": tables(tmp_path)[0]}, method, steps=4, device=device)
        return CURVES.read(tmp_path / device / "curves.parquet")["value"].to_pylist()

    assert losses("cuda") == pytest.approx(losses("cpu"), rel=1e-2, abs=1e-4)


def test_ddatn_learns_an_easy_transfer(study):
    folder, test = study
    evaluate(
        folder / "runs.parquet", folder / "windows.parquet", folder / "models", {"task": (test, {"n": 4})}
    )
    (run,) = RUNS.read(folder / "runs.parquet").to_pylist()
    windows = PREDICTIONS.read(folder / "windows.parquet").to_pandas()
    assert run["accuracy"] == (windows["label"] == windows["predicted"]).mean() > 0.9
    assert (run["task"], run["method"], run["seed"], run["n"]) == ("task", "ddatn", 0, 4)
    curves = CURVES.read(folder / "models" / "curves.parquet").to_pandas()
    mu = curves[curves["quantity"].str.startswith("mu_")].groupby("step")["value"].sum()
    assert mu.between(0.1, 1).all()
    assert mu.index.max() == 80


def test_a_windows_prediction_ignores_the_other_test_windows(study):
    folder, test = study
    model, inputs = Model.load(folder / "models" / "task.safetensors"), read_windows(test)
    np.testing.assert_allclose(model.probabilities(inputs[:3]), model.probabilities(inputs)[:3], atol=1e-5)


def test_probabilities_take_any_real_numbers_and_name_what_they_cannot_take(study):
    model, windows = Model.load(study[0] / "models" / "task.safetensors"), read_windows(study[1])[:, 0]
    for given in (windows.astype(np.float64), windows.tolist(), (1e6 * windows).astype(int), 1e25 * windows):
        np.testing.assert_allclose(model.probabilities(given), model.probabilities(windows), atol=1e-3)
    assert np.isfinite(model.probabilities(np.full((2, 2048), 3.3))).all()
    faulty = {
        "rows of 2048": windows[:, :100],
        "not numbers": np.nan * windows,
        "not 2": np.stack([windows] * 2, 1),
    }
    for cause, given in faulty.items():
        with pytest.raises(BearingtwinError, match=cause):
            model.probabilities(given)


def test_the_orders_input_carries_over_to_another_speed_and_resonance_with_no_adaptation(tmp_path):
    paths = {}
    for side, speeds, ring_hz in (("train", (1000, 1800), 3000), ("test", (1400,), 1800)):
        rigs = [toy.rig(tmp_path, f"rig{rpm}", rpm=rpm, ring_hz=ring_hz) for rpm in speeds]
        recordings, signals = ([each for part in parts for each in part] for parts in zip(*rigs, strict=True))
        windows = toy.segments(
            tmp_path / "windows", tuple(recordings), signals, side, dict.fromkeys(toy.CLASSES, 20)
        )
        write_inputs(paths.setdefault(side, tmp_path / side), windows, recordings, "orders", labelled=True)
    trained(
        tmp_path,
        {"task": {"source": paths["train"]}},
        "source_only",
        0,
        40,
        {},
        network="cnn",
        input="orders",
    )
    evaluate(tmp_path / "runs", tmp_path / "predictions", tmp_path, {"task": (paths["test"], {})})
    assert RUNS.read(tmp_path / "runs")["accuracy"][0].as_py() > 0.9
    model, new = Model.load(tmp_path / "task.safetensors"), toy.vibration("inner", 1400, rate=20_000, seed=5)
    assert predict(model, new, 20_000, 1400, toy.BEARING).predicted == "inner"


@pytest.mark.parametrize("has_every_class", [False, True])
def test_an_unlabelled_target_is_named_only_if_it_is_known_to_hold_every_class(tmp_path, has_every_class):
    roles, test = tables(tmp_path, labels=(None, "inner", "outer"))
    trained(tmp_path, {"task": roles | {"has_every_class": has_every_class}})
    evaluate(tmp_path / "runs", tmp_path / "predictions", tmp_path, {"task": (test, {})})
    windows = PREDICTIONS.read(tmp_path / "predictions").to_pandas()
    assert windows["label"].isna().any()
    assert (windows["predicted"].notna() == (windows["label"].notna() | has_every_class)).all()
    with (
        nullcontext() if has_every_class else pytest.raises(BearingtwinError, match="target_has_every_class")
    ):
        predict(Model.load(tmp_path / "task.safetensors"), toy.vibration("healthy"), 12_000)


def test_predict_reads_new_files_at_any_rate_and_level(study, tmp_path, capsys):
    for label in toy.CLASSES:
        np.save(tmp_path / f"{label}.npy", 981 * toy.vibration(label, 1200, 1800, rate=16000, seed=9))
    np.save(tmp_path / "short.npy", np.arange(100.0) % 7)
    files = [str(tmp_path / f"{name}.npy") for name in ("short", *toy.CLASSES)]
    assert (
        main(["predict", str(study[0] / "models" / "task.safetensors"), *files, "--rate", "16000", "--json"])
        == 1
    )
    output = capsys.readouterr()
    assert tuple(row["predicted"] for row in json.loads(output.out)) == toy.CLASSES
    assert "short.npy: the signal is shorter" in output.err


def test_predict_refuses_a_rate_far_below_those_that_the_model_learnt_from(study):
    model = Model.load(study[0] / "models" / "task.safetensors")
    assert model.card.lowest_rate_hz == 12_000
    assert predict(model, toy.vibration("outer", 1200, 1800, rate=6000), 6000).windows == 17
    with pytest.raises(BearingtwinError, match=r"at 2,560 Hz, but .* 12,000 Hz or more.*Record at"):
        predict(model, toy.vibration("healthy", rate=2560), 2560)
    fields = model.card.model_dump(exclude={"lowest_rate_hz"})
    earlier = Model(type(model.card).model_validate(fields), model.classifier)
    assert predict(earlier, toy.vibration("healthy", rate=2560), 2560).windows == 17


def test_the_lowest_rate_is_that_of_the_slowest_recording_or_of_the_windows(tmp_path):
    recordings, signals = toy.rig(tmp_path, "rig")

    def lowest(*rates_hz):
        for path, rate_hz in zip(signals, rates_hz, strict=True):
            write_signal(path, toy.vibration("healthy", rate=rate_hz, seconds=1), rate_hz, file=path.name)
        table = toy.segments(tmp_path / "table", recordings, signals, "train", dict.fromkeys(toy.CLASSES, 1))
        return Domain(table, "time", toy.CLASSES).lowest_rate_hz

    assert (lowest(48_000, 5000, 12_000), lowest(48_000, 20_000, 24_000)) == (5000, 12_000)
    assert (lowest_of([12_000, 5000]), lowest_of([12_000, None])) == (5000, None)


def test_predict_gives_a_model_its_channels_in_the_order_that_is_named(tmp_path, capsys):
    def channels(label, seed):
        """Only the order tells the two faults apart."""
        states = {"healthy": ("healthy", "healthy"), "inner": ("outer", "healthy")}.get(
            label, ("healthy", "outer")
        )
        return np.stack([toy.vibration(state, seconds=1, seed=[seed, n]) for n, state in enumerate(states)])

    recordings, signals = toy.rig(tmp_path, "rig")
    for seed, (label, path) in enumerate(zip(toy.CLASSES, signals, strict=True)):
        details = {"file": path.name, "channels": [{"name": name} for name in "XY"]}
        write_blocks(path, [list(channels(label, seed).astype(np.float32))], 12_000, details.copy, 2)
    source = toy.segments(tmp_path / "table", recordings, signals, "train", dict.fromkeys(toy.CLASSES, 10))
    trained(tmp_path, {"task": {"source": source}}, "source_only", 0, 20, {}, network="cnn", input="spectrum")
    model, new = Model.load(path := tmp_path / "task.safetensors"), channels("inner", 9)
    assert [predict(model, each, 12_000).predicted for each in (new, new[::-1].T)] == ["inner", "outer"]
    np.savez(tmp_path / "new.npz", X=new[0], Y=new[1])
    command = ["predict", str(path), str(tmp_path / "new.npz"), "--rate", "12000", "--channel"]
    assert [main([*command, names]) for names in ("X,Y", "Y, X", "X")] == [0, 0, 1]
    out, err = capsys.readouterr()
    assert [line.split()[1] for line in out.splitlines()] == ["inner", "outer"]
    assert "the model reads 2 channels, not 1" in err


def test_a_file_that_is_no_model_is_refused_unopened(tmp_path):
    torch.save({"filters": torch.ones(1)}, tmp_path / "pickle.pt")
    save_file({"filters": torch.ones(1)}, tmp_path / "other.safetensors")
    for name in ("pickle.pt", "other.safetensors", "absent"):
        with pytest.raises(BearingtwinError, match=name):
            Model.load(tmp_path / name)
