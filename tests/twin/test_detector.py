"""The detector's evidence against closed forms, its weights, and how it is built and scored."""

import numpy as np
import pandas as pd
import pytest
import torch
from twin.machines import Machine

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.studies.diagnosis.kurtogram import kurtogram_verdict
from bearingtwin.studies.diagnosis.scores import HELD_OUT, outcome, write_scores
from bearingtwin.training.settings import Training
from bearingtwin.twin.detector.families import propose
from bearingtwin.twin.detector.fitting import fit_member
from bearingtwin.twin.detector.lessons import lessons_from
from bearingtwin.twin.detector.network import KINDS, SHIPPED, Detector, load_detector, read
from bearingtwin.twin.detector.orders import Orders
from bearingtwin.twin.detector.pool import DAMAGE, REVOLUTIONS, SAMPLES_PER_TURN, BenchRuns
from bearingtwin.twin.detector.ringing import BINS, FRAME, Frames
from bearingtwin.twin.detector.spectra import PLAIN, rows_of, spectra_of
from bearingtwin.workflow.config import load_config

BEARING = Bearing.checked("6205")
ORDERS = Orders.of([BEARING])


def spectra(signal, shaft_hz=1750 / 60):
    return spectra_of(rows_of(signal, 12_000, shaft_hz, ORDERS), shaft_hz, ORDERS)


def test_a_peak_of_the_plain_spectrum_has_its_sines_amplitude_and_frequency():
    machine = Machine(seconds=4)
    signal = np.sin(2 * np.pi * 104.37 * machine.time) + 0.01 * machine.noise()
    found = spectra(signal)
    (hertz,) = found.summit_hz(np.array([PLAIN]), np.array([104.5]))
    assert hertz == pytest.approx(104.37, abs=0.1)
    assert found.depth(PLAIN, np.array([hertz])) * np.abs(signal).max() == pytest.approx(1, rel=0.15)


@pytest.mark.parametrize("order", [1.7, 3.585, 5.415, 9.3])
def test_the_deepest_family_is_that_of_the_impacts_at_whatever_order(order):
    machine = Machine(seconds=4)
    families = propose(spectra(machine.sound() + machine.impacts(order, jitter=0.001)), 1800 / 60, ORDERS)
    assert np.abs(families.hertz / (order * 1750 / 60) - 1).min() < 0.001
    assert families.shaft_hz == pytest.approx(1750 / 60, rel=0.003)


def test_a_familys_own_spectrum_is_flat_for_interference_and_peaks_at_a_resonance_for_impacts():
    machine = Machine(seconds=4)
    swelling = (1 + np.cos(2 * np.pi * 77 * machine.time)) * machine.noise(0)
    signal = swelling + machine.impacts(3.6, jitter=0, resonance_hz=3000)
    flat, rung = Frames.of(signal, 12_000).own_spectra(np.array([77, 3.6 * 1750 / 60]))
    assert flat.max() < 1.5 * flat.min()
    assert BINS[rung.argmax()] * 12_000 / FRAME == 3000
    assert rung.max() > 10 * rung.min()


def test_the_shipped_weights_are_small_and_are_those_of_the_default_config():
    provenance = load_detector().provenance
    assert SHIPPED.stat().st_size < 500_000
    assert provenance["settings"] == load_config().settings.detector.model_dump()


def test_a_file_that_is_no_detector_is_refused(tmp_path):
    np.savez(tmp_path / "a.npz", weights=np.array([print], object))
    with pytest.raises(BearingtwinError, match="is not a detector"):
        load_detector(tmp_path / "a.npz")


def test_a_network_learns_its_lessons_and_gives_the_same_without_torch(tmp_path):
    machine = Machine(60, SAMPLES_PER_TURN, REVOLUTIONS)
    runs = BenchRuns(BEARING, 0, np.stack([machine.fault(part, damping=0.2) for part, _ in DAMAGE]))
    lessons = lessons_from(runs, 0, 12, 0)
    weights = fit_member(lessons, 32, Training(steps=150, batch_size=16, learning_rate=0.01), 0, 0)
    Detector([weights], {}).save(tmp_path / "detector")
    kinds = np.stack([load_detector(tmp_path / "detector").opinion(each).kinds for each in lessons.features])
    tensors = {name: torch.tensor(each) for name, each in weights.items()}
    expected = read(tensors, torch.tensor(lessons.features), torch)[0][..., :-1].softmax(-1)
    assert kinds == pytest.approx(expected.numpy(), abs=0.02)
    of_bearing = lessons.defects & (lessons.kinds < KINDS.index("shaft"))
    assert (kinds.argmax(-1) == lessons.kinds)[of_bearing].mean() > 0.7


@pytest.mark.parametrize("state", ["healthy", "inner", "outer"])
def test_the_textbook_rule_names_textbook_faults(state):
    machine = Machine()
    signal = machine.noise() + (0 if state == "healthy" else machine.fault(state, jitter=0.003))
    assert kurtogram_verdict(signal, 12_000, 1750, BEARING) == state


@pytest.mark.parametrize(
    ("label", "verdict", "faults", "expected"),
    [
        ("healthy", "damaged", [], "false alarm"),
        ("ball", "damaged", [], "damaged"),
        ("inner", "healthy", [], "missed"),
        ("inner", "inner", ["inner", "outer"], "wrong part"),
        ("inner+outer", "outer", ["outer"], "right"),
    ],
)
def test_outcomes(label, verdict, faults, expected):
    assert outcome(label, verdict, faults) == expected


def test_a_rig_has_no_say_in_the_thresholds_that_it_is_scored_with(tmp_path):
    """Each rig does well only with thresholds of its own."""
    rigs = {rig: tmp_path / f"{rig}.csv" for rig in "ab"}
    for rig, path in rigs.items():
        outcomes = {f"thresholds {each}": "right" if each == rig else "missed" for each in rigs}
        outcomes |= {"as shipped": "right"}
        rows = {"variant": list(outcomes), "outcome": list(outcomes.values())}
        pd.DataFrame({"rig": rig, "file": "f", "label": "inner", "verdict": ""} | rows).to_csv(
            path, index=False
        )
    write_scores(tmp_path, rigs)
    table = pd.read_csv(tmp_path / "verdicts.csv")
    assert table[table["variant"] == HELD_OUT]["outcome"].tolist() == ["missed", "missed"]
