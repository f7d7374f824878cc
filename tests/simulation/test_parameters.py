import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulation.helpers import GEOMETRIES, bench

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import WORKFLOW
from bearingtwin.simulation.changes import changed
from bearingtwin.simulation.overrides import overrides
from bearingtwin.simulation.parameters import Simulation


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rpm": 0}, "rpm: must be from 10"),
        ({"rpm": "fast"}, "rpm: Input should be a valid number"),
        ({"rpm": {"start": 100, "end": -5}}, "rpm: must be from 10 to 30000, not -5"),
        ({"load_n": {"start": 100}}, "load_n.end: this setting is required"),
        ({"load_n": float("inf")}, "load_n: Input should be a finite number"),
        ({"seconds": 1e9}, "seconds: "),
        (
            {"dynamics": {"resonanse_hz": 1}},
            "dynamics: unknown setting 'resonanse_hz'; did you mean 'resonance_hz'",
        ),
        ({"bearing": {"balls": 20, "ball_diameter_mm": 8, "pitch_diameter_mm": 39}}, "bearing: 20 balls"),
        ({"defects": [{"width_mm": 7}]}, "defects.0.width_mm: 7 is more than"),
        ({"defects": [{}, {"location": "ball", "ball": 10}]}, "defects.1.ball: the bearing has only 9"),
        ({"defects": [{"location": "inner", "width_mm": 5.5, "edge_mm": 5.5}]}, "from one ball to the next"),
        ({"defects": [{"shape": 'x"); system("ls'}]}, "defects.0.shape: unknown shape"),
        ({"defects": [{"location": "seal"}]}, "defects.0.location: "),
        ({"defects": [{"kind": "spall", "width_mm": 150}]}, "width_mm: 150 is more than the 147.6 mm round"),
        ({"defects": [{"row": 2}]}, "defects.0.row: the bearing has one row"),
        ({"defects": [{"location": "cage"}] * 2}, "defects: only one may be on the cage"),
        ({"construction": {"element": "tapered"}}, "bearing.contact_angle_deg: tapered rollers need one"),
        ({"construction": {"element": "cylindrical"}, "bearing": GEOMETRIES[13]}, "rollers have none"),
        ({"construction": {"element": "cylindrical"}, "axial_load_n": 1}, "axial_load_n: cylindrical"),
        ({"construction": {"rows": 2}, "axial_load_n": 1}, "axial_load_n: rollers and two rows need"),
        ({"dynamics": {"clearance_um": 300}, "axial_load_n": 1}, "axial_load_n: it would push the balls out"),
        ({"surfaces": {"ball_waves": 3}}, "surfaces.ball_waves: "),
        ({"modes": [{}]}, "modes.0.frequency_hz: this setting is required"),
        ({"modes": [{"frequency_hz": 900}] * 7}, "modes: "),
        ({"tacho_pulses_per_turn": 1024}, "tacho_pulses_per_turn: 1024 would leave fewer"),
    ],
)
def test_impossible_setting_is_named(settings, message):
    with pytest.raises(BearingtwinError, match=re.escape(message)):
        Simulation.checked(settings)


def test_key_ignores_how_a_value_is_written():
    spelt_out = bench(bearing="6205", rpm=1797, seconds=2, dynamics={"resonance_hz": 3000}, defects=[])
    assert spelt_out.key == Simulation().key
    assert re.fullmatch("[0-9a-f]{16}", spelt_out.key)


def test_settings_survive_json():
    simulation = bench(rpm={"start": 600, "end": 900}, bench={}, defects=[{"location": "ball"}])
    assert Simulation.model_validate_json(simulation.model_dump_json()).key == simulation.key


@pytest.mark.parametrize("location", ["ball", "cage"])
def test_every_number_changes_the_key_and_reaches_the_model(location):
    base = bench(
        bench={},
        defects=[{"location": location, "kind": "spall"}],
        construction={"element": "spherical", "rows": 2, "roller_length_mm": 5},
        modes=[{"frequency_hz": 900}],
    )
    settings = base.model_dump()
    groups = {name: settings[name] for name in ("bearing", "slip", "dynamics", "bench", "rotor", "surfaces")}
    groups |= {"modes.0": settings["modes"][0], "construction": {"roller_length_mm": 5.0}}
    defect, of_a_cage = settings["defects"][0], {"play_percent", "knock_n"}
    names = {*defect} - of_a_cage if location == "ball" else {"ball", "position_deg", "width_mm", *of_a_cage}
    for group, values in (groups | {"defect": {name: defect[name] for name in names}}).items():
        for name, value in values.items():
            if not isinstance(value, str):
                nudged = 2 * value if isinstance(value, int) and value < 9 else 1.1 * value or 1
                other = changed(settings, {f"{group}.{name}": 10 if name == "balls" else nudged}, "")
                assert other.key != base.key
                assert overrides(other) != overrides(base), name


def test_manual_lists_every_setting():
    manual = "".join(
        (WORKFLOW / "docs" / page).read_text() for page in ("simulator.md", "simulator-settings.md")
    )
    settings = bench(bench={}, defects=[{}], modes=[{"frequency_hz": 900}]).model_dump()
    groups = [
        settings,
        settings["defects"][0],
        settings["modes"][0],
        *(group for group in settings.values() if isinstance(group, dict)),
    ]
    assert [name for group in groups for name in group if f"`{name}`" not in manual] == []


def test_summary_properties():
    healthy, mixed = (
        bench(),
        bench(bench={}, defects=[{"location": "ball"}, {"location": "inner", "width_mm": 1}]),
    )
    assert (healthy.label, healthy.fault_size_mm, healthy.structure) == ("healthy", None, "bearing-0")
    assert (mixed.label, mixed.fault_size_mm, mixed.structure) == ("inner+ball", 1, "bench-2")
    worn = bench(defects=[{"location": "cage"}, {"kind": "wear"}])
    assert (worn.label, worn.fault_size_mm, worn.structure) == ("outer+cage", 147.6, "general-bearing-2")
    assert bench(defects=[{"skid_deg": 30}], machine="loud", tacho_pulses_per_turn=2).structure == "bearing-1"


@given(at_s=st.floats(0, 3), over_s=st.floats(0, 3))
def test_nominal_speed_is_the_mean_of_the_command(at_s, over_s):
    simulation = bench(rpm={"start": 600, "end": 1800, "at_s": at_s, "over_s": over_s}, seconds=2)
    command = np.interp(np.linspace(0, 2, 20_001), [at_s, at_s + over_s + 1e-9], [600, 1800])
    assert simulation.nominal_rpm == pytest.approx(command.mean(), abs=0.2)


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("sweep", ["scipy", "OMPython", "pandas", "torch"]),
        ("run", ["scipy.signal", "pandas", "torch", "rattler"]),
    ],
)
def test_imports_stay_light(module, heavy):
    code = f"import sys, bearingtwin.simulation.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not set(heavy) & set(loaded.split())
