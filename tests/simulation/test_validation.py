"""The validation figure, and the simulator beside real recordings."""

from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat
from simulation.helpers import Envelope, bench

from bearingtwin.bearings import Bearing
from bearingtwin.plots.validation import Trace, validation_figure
from bearingtwin.recordings import STATES
from bearingtwin.simulation.run import simulate
from bearingtwin.studies.validation.comparison import describe
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.validation import comparison


def traces(rpm, rate_hz, seconds):
    time = np.arange(seconds * rate_hz) / rate_hz
    signal = (1 + 0.5 * np.cos(2 * np.pi * 100 * time)) * np.sin(2 * np.pi * 3000 * time)
    return [Trace(label, signal, rate_hz, rpm, Bearing.checked("6205")) for label in STATES]


def test_each_panel_marks_the_lines_of_its_own_speed():
    panels = np.reshape(
        validation_figure({"simulated": traces(1800, 12_000, 1), "rig": traces(1200, 48_000, 2)}).axes, (4, 4)
    )
    for row, order in zip(panels[1:], (5.4152, 3.5848, 4.7135), strict=True):
        for axes, shaft_hz in zip(row[2:], (30, 20), strict=True):
            spectrum, *marks = axes.lines
            expected = np.arange(order * shaft_hz, axes.get_xlim()[1], order * shaft_hz)
            assert len(expected) >= 3
            assert [mark.get_xdata()[0] for mark in marks] == pytest.approx(expected, rel=1e-3)
            assert spectrum.get_xydata()[spectrum.get_ydata().argmax()] == pytest.approx([100, 0.5])
    assert panels[2, 1].get_title() == "outer, rig\n1200 r/min"


@pytest.mark.parametrize(("location", "number", "order"), [("inner", 105, 5.4), ("outer", 130, 3.6)])
def test_simulated_line_meets_the_measured_one(real_data, location, number, order):
    file = loadmat(real_data / "cwru" / f"{number}.mat")
    rpm = float(file[f"X{number}RPM"].item())
    measured = Envelope(file[f"X{number}_DE_time"].ravel(), rpm).peak(order, within=1.5)[0]
    run = simulate(bench(rpm=rpm, defects=[{"location": location, "width_mm": 0.18}]))
    simulated = Envelope(run.acceleration, rpm).peak(order, within=1.5)[0]
    print(f"simulated {simulated:.3f}, measured {measured:.3f} orders")
    assert simulated == pytest.approx(measured, rel=0.005)


def test_a_recording_is_described_as_its_closed_form():
    time, bearing = np.arange(12_000) / 12_000, Bearing.checked("6205")
    noise = np.random.default_rng(0).normal(0, 0.01, len(time))
    signal = (1 + 0.5 * np.cos(2 * np.pi * 108 * time)) * np.sin(2 * np.pi * 2999 * time) + noise
    outer, inner = (describe("", "rig", each, signal, 12_000, 1800, bearing) for each in ("outer", "inner"))
    floor = 0.01 * np.sqrt(8 * np.log(2) / len(time))  # Rayleigh's median; half the band folds onto the rest
    assert outer.figures["rms"] == pytest.approx(np.sqrt(1.125 / 2), rel=1e-3)
    assert outer.figures["kurtosis"] == pytest.approx(1.5 * (1 + 3 / 4 + 3 / 128) / 1.125**2, rel=1e-2)
    assert outer.figures["peak_db"] == pytest.approx(20 * np.log10(0.5 / floor), abs=2.5)
    assert inner.figures["peak_db"] < 12


def test_a_rig_of_the_sheet_is_compared_with_a_twin_of_its_bearing_and_states(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [("a", "inner", 900), ("b", "inner", 1500), ("c", "outer", 1500), ("d", "", 1500)]
    for number, (name, *_) in enumerate(rows):
        np.savetxt(f"{name}.csv", np.random.default_rng(number).normal(size=99))
    lines = [f"mfpt,{name}.csv,{label},{rpm},8000,6203" for name, label, rpm in rows]
    Path("sheet.csv").write_text("\n".join(["rig,file,label,rpm,sample_rate_hz,bearing", *lines]))
    chosen = {"measured": {"rig": "four_states", "fault_size": [], "load": []}, "further_rigs": ["mfpt"]}
    plan = Plan(load_config(overrides={"recordings": "sheet.csv", "validation": chosen}))
    signals, simulations = comparison(plan).calls[0].arguments[1]["mfpt"]
    assert [(each.label, each.rpm) for each in signals] == [("inner", 1500), ("outer", 1500)]
    assert {(each.label, each.rpm, each.bearing.balls) for each in simulations} == {
        ("inner", 1500, 8),
        ("outer", 1500, 8),
    }
