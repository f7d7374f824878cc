"""Verdicts on signals that the simulator had no part in. All use one twin, which the first test builds."""

import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import loadmat, wavfile
from twin.machines import Machine, scenes

from bearingtwin.bearings import Bearing
from bearingtwin.cli.main import main
from bearingtwin.errors import BearingtwinError
from bearingtwin.twin import diagnosis, store
from bearingtwin.twin.classifier import CLASSES
from bearingtwin.twin.diagnosis import diagnose

BEARING = Bearing.checked("6205")
OPTIONS = ["--bearing", "6205", "--rpm", "1750"]
# Here `inconclusive` is an honest answer too.
HARD = ("outer, 10 dB below the noise", "healthy, with noise that swells near BPFO")


@pytest.mark.parametrize("scene", scenes(Machine()))
@pytest.mark.parametrize(("rpm", "rate", "error"), [(1750, 12_000, 0.97), (930, 25_600, 1.03)])
def test_verdicts_with_the_speed_three_per_cent_off(scene, rpm, rate, error):
    truth, make = scenes(Machine(rpm, rate, seconds=4))[scene]
    result = diagnose(make(), rate, error * rpm, BEARING)
    assert result.verdict in ({truth, "inconclusive"} if scene in HARD else {truth}), result.reason
    assert (result.confidence == 0) if result.verdict == "inconclusive" else (0.6 < result.confidence < 1)
    if result.verdict != "inconclusive":
        assert result.rpm == pytest.approx(rpm, rel=0.015)


@pytest.mark.parametrize("fault", ["inner", "outer", "ball"])
@pytest.mark.parametrize("factor", [0.3, 0.55, 0.8, 1.3, 2.4])
def test_impacts_are_never_healthy_whatever_the_true_speed(fault, factor):
    machine = Machine(rpm=1750 * factor, seconds=2)
    assert diagnose(machine.noise() + machine.fault(fault), 12_000, 1750, BEARING).verdict != "healthy"


def verdict_of_a_twin_sure_of(answer, signal, machine, rpm):
    """No twin is built: a stand-in gives `answer` for any evidence, as the worst of twins might."""
    twin = SimpleNamespace(probabilities=lambda _: np.eye(len(CLASSES))[[CLASSES.index(answer)]])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diagnosis, "twin_for", lambda *_: twin)
        return diagnose(signal, machine.rate, rpm, BEARING).verdict


@given(
    st.floats(800, 2100),
    st.floats(0.94, 1.06),
    st.sampled_from([0.5, 1, 2]),
    st.floats(0.7, 5),
    st.floats(0, 0.015),
    st.booleans(),
)
def test_a_knock_in_step_with_the_shaft_is_no_fault_whatever_the_twin_says(
    rpm, error, per_turn, level, jitter, shaft_tones
):
    machine = Machine(rpm, seconds=2, seed=round(rpm))
    signal = (
        machine.noise() + shaft_tones * machine.shaft() + level * machine.impacts(per_turn, jitter=jitter)
    )
    for answer in ("healthy", "inner", "outer", "ball"):
        assert verdict_of_a_twin_sure_of(answer, signal, machine, error * rpm) == "inconclusive", answer


@pytest.mark.parametrize(("fault", "order"), [("inner", 5.02), ("inner", 5.95), ("outer", 3.92)])
def test_a_fault_beside_a_harmonic_of_the_shaft_is_not_taken_for_a_knock(fault, order):
    machine = Machine()
    signal = machine.sound() + 2 * machine.impacts(order, modulator=1, depth=1, jitter=0.003)
    assert verdict_of_a_twin_sure_of(fault, signal, machine, 1750) == fault


def test_a_stopped_machine_whose_buzz_sits_on_bpfo_is_no_fault():
    machine = Machine()
    buzz = 0.1 * machine.noise() + machine.hum() + machine.ring(np.arange(0, 3, 0.01), 1)
    result = diagnose(buzz, 12_000, 60 * 100 / BEARING.bpfo, BEARING)
    assert result.verdict == "inconclusive"
    assert "mains" in result.reason


@pytest.mark.parametrize(
    ("signal", "rate", "words"),
    [
        (np.sin(np.arange(3000)), 12_000, "too short"),
        ([], 12_000, "too short"),
        (np.ones(50_000, int), 12_000, "constant"),
        (np.sin(np.arange(5000)), 1000, "too low"),
    ],
)
def test_unusable_recordings_are_inconclusive_and_need_no_twin(signal, rate, words, monkeypatch, tmp_path):
    monkeypatch.setenv("BEARINGTWIN_CACHE", str(tmp_path))
    result = diagnose(signal, rate, 1750, BEARING)
    assert (result.verdict, result.confidence, list(tmp_path.iterdir())) == ("inconclusive", 0, [])
    assert words in result.reason


@pytest.mark.parametrize(
    ("signal", "rate", "rpm", "words"),
    [
        ([0, 1, np.nan], 12_000, 1750, "sample 2 is not a number"),
        (np.zeros((2, 9000)), 12_000, 1750, "one channel"),
        (["a"], 12_000, 1750, "real numbers"),
        ([0, 1], 0, 1750, "sample rate"),
        ([0, 1], 12_000, np.nan, "rpm"),
    ],
)
def test_bad_arguments_are_refused(signal, rate, rpm, words):
    with pytest.raises(BearingtwinError, match=words):
        diagnose(signal, rate, rpm, BEARING)


def test_the_unit_does_not_matter():
    """The fault is too faint for a sure verdict, so its probabilities would show any effect of the unit."""
    machine = Machine()
    signal = machine.sound() + 0.6 * machine.fault("inner")
    first, *others = (diagnose(gain * (signal + 50), 12_000, 1750, BEARING) for gain in (1, 1e-30, -1e30))
    assert first.verdict in ("inner", "inconclusive")
    assert "BPFI" in first.reason or "inner" in first.reason
    for other in others:
        assert other.probabilities == pytest.approx(first.probabilities, abs=1e-3)
        assert (other.verdict, other.rpm) == (first.verdict, pytest.approx(first.rpm))


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    machine = Machine(seconds=10)
    for name in ("healthy", "inner", "outer"):
        wavfile.write(f"{name}.wav", 12_000, scenes(machine)[name][1]().astype(np.float32))
    (tmp_path / "broken.wav").write_bytes(b"RIFF")


def run(capsys, *arguments):
    status = main(["diagnose", *arguments])
    return status, *capsys.readouterr()


@pytest.mark.usefixtures("files")
def test_a_bad_file_hides_no_verdict_and_company_changes_none(capsys):
    status, out, err = run(capsys, "healthy.wav", "broken.wav", "inner.wav", *OPTIONS, "--json")
    healthy, broken, inner = json.loads(out)
    assert (status, healthy["verdict"], inner["verdict"], broken["error"]) == (1, "healthy", "inner", True)
    assert (inner["file"], inner["samples"], inner["sample_rate"]) == ("inner.wav", 120_000, 12_000)
    assert err.startswith("error: cannot read broken.wav")
    assert json.loads(run(capsys, "inner.wav", *OPTIONS, "--json")[1]) == [inner]


@pytest.mark.usefixtures("files")
def test_a_sheet_gives_each_file_its_speed_and_each_a_picture(capsys, tmp_path):
    (tmp_path / "sheet.csv").write_text("file,rpm,bearing\nouter.wav,1750,6205\nouter.wav,900,\n")
    status, out, _ = run(capsys, "--sheet", "sheet.csv", "--bearing", "6205", "--plot", "new/pictures")
    assert (status, [line.split()[1] for line in out.splitlines()]) == (0, ["outer", "inconclusive"])
    assert [path.read_bytes()[:4] for path in tmp_path.glob("new/pictures/*")] == [b"\x89PNG"] * 2
    assert "names no bearing" in run(capsys, "--sheet", "sheet.csv")[2]


@pytest.mark.usefixtures("files")
def test_catalogue_orders_reach_the_same_twin_and_torch_stays_unloaded():
    diagnose(Machine().sound(), 12_000, 1750, BEARING)
    arguments = [
        "diagnose",
        "outer.wav",
        "--bpfo",
        str(BEARING.bpfo),
        "--bpfi",
        str(BEARING.bpfi),
        "--rpm",
        "1750",
    ]
    code = f"import sys; from bearingtwin.cli.main import main; main({arguments}); print(*sys.modules)"
    verdict, modules = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert verdict.startswith("outer.wav: outer")
    assert not {"torch", "pandas", "matplotlib"} & set(modules.split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (OPTIONS, "name the files"),
        (["a.wav", "--bearing", "6205"], "--rpm"),
        (["a.wav", "--rpm", "1750"], "name the bearing"),
        (["a.wav", "--rpm", "1750", "--bpfo", "3.6"], "both --bpfo and --bpfi"),
        (["a.wav", "--bearing", "6205", "--rpm", "-5"], "rpm must lie"),
    ],
)
def test_bad_options_give_one_message(arguments, words, capsys):
    status, out, err = run(capsys, *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert words in err


def test_the_cache_is_keyed_by_geometry_speed_and_code_and_never_unpickles(monkeypatch, tmp_path):
    folders = []

    def planted(folder, build, product):
        folders.append(folder)
        np.savez(tmp_path / product, mean=np.array([print], object))
        return tmp_path

    def ask(bearing, rpm):
        with pytest.raises(store.TwinError, match="damaged"):
            store.twin_for(bearing, rpm)

    monkeypatch.setattr(store, "built_once", planted)
    for bearing, rpm in [(BEARING, 1750), (BEARING, 900), (BEARING, 400), (Bearing.checked("6203"), 1750)]:
        ask(bearing, rpm)
    monkeypatch.setattr(store, "_code", lambda: "changed")
    ask(BEARING, 1750)
    assert [folders.index(folder) for folder in folders] == [0, 0, 2, 3, 4]


@pytest.mark.parametrize(
    ("number", "rate", "allowed"),
    [
        (97, 48_000, "healthy"),
        (105, 12_000, "inner"),
        (234, 12_000, "outer"),
        (222, 12_000, "ball inconclusive"),
    ],
)
def test_cwru_without_load(number, rate, allowed, real_data):
    signal = loadmat(real_data / "cwru" / f"{number}.mat")[f"X{number:03}_DE_time"].ravel()
    assert diagnose(signal, rate, 1797, BEARING).verdict in allowed.split()
