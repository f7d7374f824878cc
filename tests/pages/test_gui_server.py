"""What the GUI's server refuses, and the messages and configs that it gives. None of this needs a browser."""

import io
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages.gui_user import BPFO, vibration

from bearingtwin.cli.main import main
from bearingtwin.gui import limits
from bearingtwin.gui.actions import answer
from bearingtwin.gui.app import create_app
from bearingtwin.gui.bench_form import simulation_of
from bearingtwin.gui.entries import Entries, RefusedError
from bearingtwin.gui.fields import FIELDS
from bearingtwin.gui.sweeps import sweep_config
from bearingtwin.gui.task import Task
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.workflow.config import load_config

GEOMETRY = {
    "bearing.balls": "9",
    "bearing.ball_diameter_mm": "7.94",
    "bearing.pitch_diameter_mm": "39.04",
    "bearing.contact_angle_deg": "0",
}
INTERNAL_NAME = r"[a-z]_[a-z]|[a-z]{2}\.[a-z]{2}|--[a-z]|\brpm\b|Input should"


def problems_of(typed):
    try:
        simulation_of(Entries(GEOMETRY | typed))
    except RefusedError as refused:
        return refused.problems
    return {}


def test_every_request_needs_the_token_and_this_site_and_uploads_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_MB", 1)
    client = create_app("secret", jobs=None).test_client()
    assert client.get("/?token=secret").status_code == client.get("/static/secret/main.js").status_code == 200
    for query in ("", "?token=", "?token=wröng"):
        assert client.get(f"/{query}").status_code == client.post(f"/simulate{query}").status_code == 403
    assert client.get("/static/wrong/main.js").status_code == 403
    assert client.post("/sweep?token=secret", headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    large = {"file": (io.BytesIO(bytes(3_000_000)), "large.csv")}
    assert client.post("/diagnose?token=secret", data=large).status_code == 413


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"bearing.balls": "40"}, "bearing.balls", "At most 15 balls of 7.94 mm fit"),
        ({"bearing.balls": "8,5"}, "bearing.balls", "whole number"),
        ({"load_n": "-3"}, "load_n", "This must be from 0"),
        ({"rpm": "1500", "rpm.end": "2"}, "rpm.end", "This must be from 10"),
        ({"rpm": "fast", "rpm.end": "2000"}, "rpm", "Enter a number"),
        (
            {"defects.0.width_mm": "7"},
            "defects.0.width_mm",
            "“Ball diameter” of 7.94; a wider defect needs the",
        ),
        ({"defects.0.row": "2"}, "defects.0.row", "set “Rows” to 2"),
        ({"defects.0.width_mm": "", "defects.1.width_mm": "1"}, "defects.0.width_mm", "Enter a value"),
        ({"defects.0.location": "cage", "defects.1.location": "cage"}, "defects", "Only one"),
        ({f"defects.{index}.row": "1" for index in range(5)}, "defects", "at most 4"),
        ({"construction.element": "tapered"}, "bearing.contact_angle_deg", "Tapered rollers need one"),
        ({"construction.rows": "2", "axial_load_n": "9"}, "axial_load_n", "need a “Contact angle”"),
        ({"machine.sensor.bits": "12"}, "machine.sensor", "“Resolution” needs “Range”"),
    ],
)
def test_a_problem_names_its_field_and_uses_the_forms_labels(typed, field, words):
    problems = problems_of(typed)
    assert list(problems) == [field]
    assert words in problems[field]
    assert not re.search(INTERNAL_NAME, problems[field])


def test_the_forms_defaults_are_the_simulators_and_no_emptied_field_takes_one():
    plain = {
        name: field
        for name, field in FIELDS.items()
        if not re.match(r"bearing|bench|machine|\w+\.#|rpm\.|load_n\.", name)
    }
    assert (
        simulation_of(Entries(GEOMETRY | {name: each.default for name, each in plain.items()}))
        == Simulation()
    )
    required = {name.replace("#", "0") for name, field in FIELDS.items() if not field.optional} - {
        "rpm.start",
        "load_n.start",
    }
    assert problems_of(dict.fromkeys(required, " ")) == dict.fromkeys(required, "Enter a value.")


@given(
    st.dictionaries(
        st.sampled_from([name.replace("#", "0") for name, field in FIELDS.items() if not field.choices]),
        st.sampled_from(["", "0", "-1", "2", "0,5", "50", "1e4", "1e400", "nan", "x", "2 500"]),
        max_size=5,
    )
)
def test_any_typing_gives_a_simulation_or_plain_messages(typed):
    assert not re.search(INTERNAL_NAME, " ".join(problems_of(typed).values()))


def test_what_the_simulator_refuses_only_as_it_starts_has_its_field_too(tmp_path):
    typed = {"catalogue": "6205", "seconds": "20", "solver.rate_hz": "5e6"}
    *_, last = answer(Task("simulate", typed, [], tmp_path, None))
    assert list(last["problems"]) == ["seconds"]
    assert "check “Speed”, “Edge length”" in last["problems"]["seconds"]


def test_only_an_overlay_needs_openmodelica(tmp_path):
    np.save(path := tmp_path / "pump.npy", vibration(BPFO))
    typed = {"rate": "12000", "rpm": "1500", "known_by": "designation", "designation": "6205"}
    *_, last = answer(Task("diagnose", typed, [path], tmp_path, "absent-omc"))
    assert last["result"]["verdict"] == "outer"
    *_, last = answer(
        Task("overlay", {"like": json.dumps(last["result"]["like"])}, [], tmp_path, "absent-omc")
    )
    assert "'absent-omc' is no program" in last["problems"][""]


def test_a_diagnosis_names_every_bad_field_at_once(tmp_path):
    (tmp_path / "0").mkdir()
    (path := tmp_path / "0" / "a.csv").write_text(
        "time,x\n" + "".join(f"{n / 1e4},{n * 37 % 101}\n" for n in range(5000))
    )
    typed = {"rate": "12000", "unit": "V", "rpm": "5", "known_by": "designation", "designation": "17"}
    typed |= {"gear_teeth": "23, many", "vanes": "7", "drive_hz": "-1"}
    *_, last = answer(Task("diagnose", typed, [path], tmp_path, None))
    assert list(last["problems"]) == ["rate", "unit", "rpm", "designation", "gear_teeth", "drive_hz"]
    assert last["problems"]["rate"].startswith("a.csv states a sample rate of 10000 Hz")


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ({"defects": [{"width_mm": 0.5}], "rpm": 1500}, []),
        ({"defects": [{}, {"location": "ball"}], "seconds": 0.1, "sample_rate_hz": 8000}, ["outer+ball"]),
        ({"defects": [{"location": "cage"}], "rpm": {"start": 900, "end": 1200, "over_s": 2}}, ["cage"]),
    ],
)
def test_the_sweep_config_has_the_default_target_study_its_sweep(settings, labels, tmp_path):
    simulation = Simulation.checked(settings)
    (path := tmp_path / "sweep.yaml").write_text(sweep_config(simulation))
    config = load_config([path])
    points = config.settings.simulated_rigs["my_bench"].points()
    assert [point.label for point in points] == ["healthy", "inner", "outer", "ball", *labels]
    (own,) = [point for point in points if point.label == simulation.label]
    assert own.model_copy(update={"seed": 0, "seconds": simulation.seconds}) == simulation
    demo = config.scales["demo"]
    assert demo.cross_rig.tasks[0].source.rig == demo.sim_to_real.data_sets[0].simulated.rig == "my_bench"


def test_a_defect_that_fits_only_its_own_place_gives_no_sweep():
    with pytest.raises(RefusedError) as refused:
        sweep_config(Simulation.checked({"defects": [{"location": "cage", "width_mm": 7}]}))
    assert "on a ball. 7 is more than 0.7 times" in refused.value.problems["defects.0.width_mm"]


def test_the_sweep_config_run_as_it_is_plans_its_own_simulations(tmp_path, capfd):
    (path := tmp_path / "sweep.yaml").write_text(sweep_config(Simulation(rpm=1234, seconds=0.1)))
    assert main(["run", "--directory", str(tmp_path), "--configfile", str(path), "--dry-run"]) == 0
    planned = "".join(capfd.readouterr())
    for point in load_config([path]).settings.simulated_rigs["my_bench"].points():
        assert f"work/simulations/{point.key}.parquet" in planned
