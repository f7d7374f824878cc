"""The validation figure, and the simulator beside real recordings."""

import numpy as np
import pytest
from scipy.io import loadmat
from simulation.helpers import Envelope, bench

from bearingtwin.bearings import Bearing
from bearingtwin.plots.validation import Trace, validation_figure
from bearingtwin.recordings import STATES
from bearingtwin.simulation.run import simulate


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
    assert panels[2, 1].get_title() == "outer, rig, 1200 r/min"


@pytest.mark.parametrize(("location", "number", "order"), [("inner", 105, 5.4), ("outer", 130, 3.6)])
def test_simulated_line_meets_the_measured_one(real_data, location, number, order):
    file = loadmat(real_data / "cwru" / f"{number}.mat")
    rpm = float(file[f"X{number}RPM"].item())
    measured = Envelope(file[f"X{number}_DE_time"].ravel(), rpm).peak(order, within=1.5)[0]
    run = simulate(bench(rpm=rpm, defects=[{"location": location, "width_mm": 0.18}]))
    simulated = Envelope(run.acceleration, rpm).peak(order, within=1.5)[0]
    print(f"simulated {simulated:.3f}, measured {measured:.3f} orders")
    assert simulated == pytest.approx(measured, rel=0.005)
