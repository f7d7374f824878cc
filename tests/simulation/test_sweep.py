import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation.sweep import Sweep

FAULTS = ["healthy", "inner", "outer", "ball"]
RANGES = {"load_n": {"uniform": [500, 2000]}, "defect.position_deg": {"uniform": [-30, 30]}}


def points(**sweep):
    return Sweep.checked(sweep).points()


def keys(**sweep):
    return {point.key for point in points(**sweep)}


def test_grid_describes_a_rig_with_one_healthy_bearing_a_speed():
    grid = {"rpm": [1772, 1750, 1750.0], "defect.width_mm": [0.36, 0.53]}
    found = [(point.label, point.rpm, point.fault_size_mm) for point in points(faults=FAULTS, grid=grid)]
    faulty = [(fault, rpm, size) for fault in FAULTS[1:] for rpm in (1772, 1750) for size in (0.36, 0.53)]
    assert found == [("healthy", 1772, None), ("healthy", 1750, None), *faulty]


@given(
    faults=st.lists(st.sampled_from(FAULTS), min_size=1, unique=True),
    speeds=st.lists(st.sampled_from([600, 900.0, 1200]), min_size=1, unique=True),
    samples=st.integers(1, 3),
)
def test_growing_a_sweep_keeps_its_points(faults, speeds, samples):
    small = keys(faults=faults, grid={"rpm": speeds}, samples=samples, ranges=RANGES)
    reordered = dict(reversed(RANGES.items()))
    large = keys(faults=FAULTS, grid={"rpm": [1200.0, 1500, 900, 600]}, samples=4, ranges=reordered)
    assert len(small) == len(faults) * len(speeds) * samples
    assert small < large


def test_defect_settings_leave_healthy_points_alone():
    plain = keys(faults=["healthy"], samples=2)
    assert plain < keys(faults=FAULTS, samples=2, grid={"defect.width_mm": [0.2, 0.3]})
    assert plain < keys(faults=FAULTS, samples=2, ranges={"defect.width_mm": {"uniform": [0.2, 0.3]}})


def test_no_two_points_share_a_seed_even_across_sweeps():
    variants = [{}, {"seed": 1}, {"base": {"load_n": 900}}, {"ranges": RANGES}]
    seeds = [point.seed for extra in variants for point in points(faults=FAULTS, samples=20, **extra)]
    assert len(set(seeds)) == len(seeds) == 320


def test_samples_follow_their_distributions_independently():
    ranges = {
        "rpm": {"uniform": [600, 1800]},
        "dynamics.resonance_hz": {"log_uniform": [1000, 8000]},
        "bearing": {"choice": ["6205", "6203"]},
    }
    drawn = points(samples=600, ranges=ranges)
    rpm = [point.rpm for point in drawn]
    octaves = np.log2([point.dynamics.resonance_hz / 1000 for point in drawn])
    assert stats.kstest(rpm, "uniform", (600, 1200)).pvalue > 0.001
    assert stats.kstest(octaves, "uniform", (0, 3)).pvalue > 0.001
    assert abs(np.corrcoef(rpm, octaves)[0, 1]) < 0.15
    assert np.mean([point.bearing.balls == 9 for point in drawn]) == pytest.approx(0.5, abs=0.08)


def test_names_reach_into_every_group():
    base = {"rpm": {"start": 600, "end": 900}, "defects": [{"location": "inner"}, {"location": "ball"}]}
    grid = {"rpm.end": [1200], "defects.1.ball": [3], "bearing.balls": [8], "bench.force_gain_per_n": [2e-4]}
    (point,) = points(base=base, grid=grid)
    assert (point.rpm.start, point.rpm.end, point.label) == (600, 1200, "inner+ball")
    assert (point.defects[1].ball, point.bearing.balls, point.bench.force_gain_per_n) == (3, 8, 2e-4)


def test_a_name_inside_an_absent_group_adds_it():
    base, grid = (
        {"modes": [{"frequency_hz": 900}]},
        {"machine.gear.teeth": [31], "machine.knocks.rate_hz": [3]},
    )
    (point,) = points(
        base=base, faults=["cage"], grid=grid | {"modes.0.mass_kg": [4], "machine.gear.level_g": [1]}
    )
    assert (point.machine.gear.teeth, point.machine.gear.level_g, point.machine.knocks.rate_hz) == (31, 1, 3)
    assert (point.label, point.modes[0].mass_kg, point.machine.vanes) == ("cage", 4, None)


def test_base_defect_is_the_pattern_for_each_fault():
    found = points(base={"defects": [{"shape": "ramps"}]}, faults=["inner", "ball"])
    assert [(point.label, point.defects[0].shape) for point in found] == [
        ("inner", "ramps"),
        ("ball", "ramps"),
    ]


def test_ranges_may_make_sense_only_together():
    ranges = {
        "bearing.ball_diameter_mm": {"uniform": [2, 3]},
        "bearing.pitch_diameter_mm": {"uniform": [12, 15]},
    }
    assert len(points(samples=5, ranges=ranges)) == 5


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"grid": {"rmp": [600]}}, "grid: unknown setting 'rmp'; did you mean 'rpm'"),
        (
            {"grid": {"dynamcs.resonance_hz": [600]}},
            "dynamcs.resonance_hz: unknown group of settings 'dynamcs'",
        ),
        ({"faults": FAULTS, "grid": {"defect.widht_mm": [1]}}, "'widht_mm'; did you mean 'width_mm'"),
        ({"grid": {"rpm": [600, -1]}}, "grid: rpm: must be from"),
        ({"grid": {"rpm": []}}, "grid.rpm: "),
        ({"grid": {"rpm.end": [600]}}, "rpm.end: 1797.0 is a single value"),
        ({"grid": {"defects.0.width_mm": [1]}}, "there is no defect 0"),
        ({"grid": {"modes.0.mass_kg": [1]}}, "there is no mode 0: `modes` lists 0"),
        ({"grid": {"machine.gears.teeth": [9]}}, "machine: unknown setting 'gears'; did you mean 'gear'"),
        ({"grid": {"defect.width_mm": [1]}}, "defect.width_mm needs faults"),
        (
            {"faults": FAULTS, "grid": {"defect.location": ["inner"]}},
            "defect.location cannot be swept with faults",
        ),
        ({"faults": FAULTS, "base": {"defects": [{}, {}]}}, "base.defects may hold one defect"),
        ({"faults": ["seal"]}, "faults.0: "),
        ({"ranges": {"rpm": {"uniform": [9.999, 600]}}}, "ranges: rpm: must be from"),
        ({"ranges": {"rpm": {"uniform": [900, 600]}}}, "ranges.rpm: give the lower limit first"),
        (
            {"ranges": {"load_n": {"log_uniform": [0, 600]}}},
            "ranges.load_n: log_uniform needs limits above zero",
        ),
        ({"ranges": {"rpm": {}}}, "ranges.rpm: give one of"),
        ({"ranges": {"rpm": {"choice": [600]}}, "grid": {"rpm": [600]}}, "rpm is in both"),
        ({"samples": 10**12}, "the limit is 100,000"),
    ],
)
def test_bad_sweep_is_a_short_error(sweep, message):
    with pytest.raises(BearingtwinError, match=re.escape(message)) as error:
        points(**sweep)
    assert len(str(error.value)) < 200
