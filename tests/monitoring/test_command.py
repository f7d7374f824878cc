"""`bearingtwin trend` from files to what it prints, on simulated routes and on the public lives."""

import csv
import json
from itertools import dropwhile

import numpy as np
import pytest
from monitoring.lives import Life
from scipy.io import wavfile
from twin.machines import Machine

from bearingtwin.cli.main import main
from bearingtwin.monitoring.routes import files_in_sheet
from bearingtwin.monitoring.trends import judge
from bearingtwin.twin.requests import Request

OPTIONS = ("--bearing", "6205", "--rpm", "1750")
STRENGTHS = (0, 0, 0, 0, 0, 0, 0, 0, 1, 1.5, 2)


def run(capsys, *arguments):
    status = main(["trend", *map(str, arguments)])
    return status, *capsys.readouterr()


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    """The drive end's outer race fails, and the other end picks up a third of it."""
    folder = tmp_path_factory.mktemp("plant")
    for point, share in {"DE": 1, "NDE": 0.35}.items():
        (folder / point).mkdir()
        for number, strength in enumerate(STRENGTHS, start=1):
            machine = Machine(seconds=1, seed=[number, len(point)])
            signal = 0.1 * (machine.sound() + share * strength * machine.fault("outer"))
            wavfile.write(folder / point / f"run{number}.wav", machine.rate, signal.astype(np.float32))
    return folder


def test_each_folder_is_a_point_in_the_natural_order_of_its_names(plant, capsys, monkeypatch):
    monkeypatch.chdir(plant)
    status, out, err = run(capsys, ".", *OPTIONS, "--asset", "pump", "--json")
    drive, other = json.loads(out)
    assert (status, err) == (0, "")
    assert (drive["point"], drive["state"], drive["fault"], drive["onset"]) == (
        "DE",
        "alarm",
        "outer",
        "DE/run9.wav",
    )
    assert [each["file"] for each in drive["history"]] == [f"DE/run{number}.wav" for number in range(1, 12)]
    assert [each["state"] for each in drive["history"]] == ["stable"] * 8 + ["watch", "alarm", "alarm"]
    assert (drive["history"][0]["time"], drive["times_from"], drive["growth"]["per"]) == (
        None,
        "order",
        "measurement",
    )
    assert (other["state"], other["fault"], other["source"]) == ("watch", None, "DE")


def test_the_exit_status_shows_an_alarm_only_when_asked(plant, capsys):
    first = [plant / f"DE/run{number}.wav" for number in (1, 2, 3, 9, 10)]
    status, out, _ = run(capsys, *first, *OPTIONS, "--fail-on", "alarm")
    assert status == 3
    assert "alarm (slight). Outer-race defect, since run9.wav" in out
    assert run(capsys, *first[:4], *OPTIONS, "--fail-on", "alarm")[0] == 0
    assert run(capsys, first[3], *OPTIONS, "--fail-on", "watch")[0] == 3


def test_a_route_keeps_its_own_columns_and_goes_on_after_bad_rows(plant, tmp_path, capsys):
    # The times run against the names, and only the last settles that the day comes first.
    days = {10: "13", 9: "05", 1: "03", 2: "02", 3: "01"}
    rows = [f"Pump 1;DE;{day}/02/2024;8:30;{plant}/DE/run{n}.wav;1750;=Ann;-2.5" for n, day in days.items()]
    rows += [
        "PUMP 1;de;04/02/2024;8:30;lost.wav;1750;Bo;",
        f"Pump 1;DE;soon;;{plant}/DE/run4.wav;1750;;",
        f"Pump 1;DE;06/02/2024;;{plant}/DE/run5.wav;fast;;",
        f"Pump 1;DE;;;{plant}/DE/run6.wav;1750;;",
        rows[0],
    ]
    (tmp_path / "route.csv").write_text("\n".join(["Asset;Point;Date;Time;File;RPM;Inspector;source", *rows]))
    status, out, err = run(capsys, "--sheet", tmp_path / "route.csv", "--bearing", "6205", "--json")
    (point,) = json.loads(out)
    assert (status, point["asset"], point["state"], point["onset"]) == (
        1,
        "Pump 1",
        "alarm",
        "2024-02-05T08:30:00",
    )
    assert [each["file"].rpartition("run")[2] for each in point["history"]] == [
        f"{n}.wav" for n in (3, 2, 1, 9, 10)
    ]
    assert point["history"][0]["columns"]["Inspector"] == point["columns"]["Inspector"] == "=Ann"
    assert len(err.splitlines()) == 5
    for words in ("lost.wav: there is no", "row 8: the time 'soon'", "row 9: rpm", "has no time", "in row 2"):
        assert words in err
    _, out, _ = run(capsys, "--sheet", tmp_path / "route.csv", "--bearing", "6205", "--csv")
    table = list(csv.DictReader(out.splitlines()))
    assert [row["state"] for row in table] == ["stable"] * 3 + ["watch", "alarm", "", ""]
    assert [table[0][title] for title in ("Inspector", "sheet source", "source")] == ["'=Ann", "-2.5", ""]
    assert (table[5]["Inspector"], "lost.wav" in table[5]["error"]) == ("Bo", True)


def test_a_date_that_could_be_two_is_refused_and_running_hours_give_the_order(tmp_path):
    options = Request(tmp_path)
    (tmp_path / "a.csv").write_text("file,rpm,date\na,900,01/02/2024\nb,900,01/03/2024\n")
    assert "could be 01 February or 02 January" in str(files_in_sheet(tmp_path / "a.csv", options)[1][0])
    (tmp_path / "a.csv").write_text("asset,file,rpm,date\nfan,a,900,45323.25\n,b,900,45324\n")
    (first,), (bad,) = files_in_sheet(tmp_path / "a.csv", options)
    assert (str(first.visit.time), bad.problem) == ("2024-02-01 06:00:00", "asset is empty")
    (tmp_path / "b.csv").write_text("rig,file,rpm,time (h),channel\nfan,x/a,900,12.5,0\nfan,x/a,900,3,1\n")
    visits = [each.visit for each in files_in_sheet(tmp_path / "b.csv", options)[0]]
    assert [(each.asset, each.point, each.age) for each in visits] == [
        ("fan", "x, 0", 12.5),
        ("fan", "x, 1", 3),
    ]


def test_a_tacho_without_pulses_is_a_stopped_machine_and_no_error(tmp_path, capsys):
    machine = Machine(seconds=0.5)
    for day, turning in enumerate([1, 0, 1], start=1):
        signals = np.stack([machine.sound(), turning * (machine.turns % 1 < 0.1)], axis=1)
        wavfile.write(tmp_path / f"fan_2024-05-0{day}_0800.wav", machine.rate, signals.astype(np.float32))
    status, out, _ = run(capsys, tmp_path, "--tacho", "index:1", "--json")
    history = json.loads(out)[0]["history"]
    assert (status, [bool(each["skipped"]) for each in history]) == (0, [False, True, False])
    assert history[1]["time"] == "2024-05-02T08:00:00"


def test_a_growing_defect_on_a_restless_machine_is_found_long_before_the_rms_rule_finds_it():
    life = Life(9, 44)
    strengths = [0] * 28 + [10 ** (db / 20) for db in range(-20, 12, 2)]
    (trend,) = judge(life.measurement(number, "inner", each) for number, each in enumerate(strengths))
    rms = np.array([step.measurement["rms"] for step in trend.history])
    by_rule = 28 + np.append(rms[28:] > rms[:28].mean() + 3 * rms[:28].std(), True).argmax()
    assert 28 < [step.status.state for step in trend.history].index("alarm") < by_rule - 2
    assert trend.status.fault == "inner"


def test_ims_alarms_on_the_first_bearing_in_time_and_for_good(real_data, capsys):
    files = sorted((real_data / "ims").iterdir())
    geometry = "--balls 16 --ball-diameter 8.407 --pitch-diameter 71.501 --contact-angle 15.17"
    some = [*files[:58:6], *files[58:66], *files[66:-5:5], *files[-5:]]
    (point,) = json.loads(run(capsys, *some, "--rpm", 2000, "--rate", 20480, *geometry.split(), "--json")[1])
    alarms = list(dropwhile(lambda each: each["state"] != "alarm", point["history"]))
    assert "2004-02-15" < point["onset"] <= alarms[0]["time"] <= "2004-02-16T12"
    assert {(each["state"], each["fault"], each["channel"]) for each in alarms} == {
        ("alarm", "outer", "column 1")
    }
    assert [each["fault"] for each in point["channels"]] == ["outer", None, None, None]
    assert [bool(each["skipped"]) for each in alarms[-3:]] == [False, True, True]


@pytest.mark.parametrize(("life", "rpm"), [("Bearing1_1", 1800), ("Bearing2_1", 1650), ("Bearing3_2", 1500)])
def test_femto_alarms_before_the_end_and_not_in_the_first_fifth(real_data, capsys, life, rpm):
    every_second = sorted((real_data / "femto" / life).iterdir())[::-2]
    history = json.loads(run(capsys, *every_second, "--rpm", rpm, "--json")[1])[0]["history"]
    first = next(each for each in history if each["state"] == "alarm")
    assert 0.2 < int(first["file"][-9:-4]) / int(history[-1]["file"][-9:-4]) < 1


def test_real_unbalance_is_growth_at_1x(real_data, capsys):
    (point,) = json.loads(run(capsys, real_data / "unbalance", "--rpm", 1200, "--rate", 2560, "--json")[1])
    assert (point["state"], point["sign"], point["onset"]) == ("alarm", "1x", "2014-03-26T15:46:00")
    assert {each["fault"] for each in point["history"]} == {None}
