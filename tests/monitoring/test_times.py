import os
from datetime import datetime, timedelta

import h5py
import numpy as np
import pandas as pd
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from nptdms import ChannelObject, TdmsWriter

from bearingtwin.data.channels import list_channels
from bearingtwin.data.dates import read_alike
from bearingtwin.monitoring.stamps import stamp_of
from bearingtwin.monitoring.times import natural_key

MOMENT = datetime(2024, 3, 26, 15, 22, 7)
FORMS = [
    "%Y.%m.%d.%H.%M.%S",
    "pump3_%Y-%m-%d_%H-%M-%S_ch2.wav",
    "%Y%m%d_%H%M%S.csv",
    "data-%Y%m%dT%H%M%SZ.mat",
    "%Y%m%d%H%M%S",
    "%Y-%m-%dT%H:%M:%S",
    "%Y/%m/%d %Hh%Mm%Ss",
    "%d.%m.%Y %H:%M:%S",
    "%d-%b-%y %H:%M:%S",
    "%d %B %Y, %I:%M:%S %p",
    "%b %d, %Y at %H:%M:%S",
    "Run_1_%b-%d-%y_Time_%H%M%S-4.txt",
]


@given(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)))
def test_a_time_is_read_back_from_the_ways_that_people_write_it(moment):
    for form in FORMS:
        assert read_alike([moment.strftime(form)]) == [moment.replace(microsecond=0)], form


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("2024-03-26T17:22:07+02:00", MOMENT),
        ("2024-03-26 15:22:07.25", MOMENT + timedelta(seconds=0.25)),
        ("node7_1711466527.csv", MOMENT),
        ("3/26/2024 3:22 PM", datetime(2024, 3, 26, 15, 22)),
        ("2024-03-26_001.wav", datetime(2024, 3, 26)),
        ("acc_00001.csv", None),
        ("6205_1797rpm_12000.mat", None),
        ("2024-13-45", None),
        ("01/02/2024", None),
    ],
)
def test_offsets_fractions_and_what_is_no_time(text, wanted):
    assert read_alike([text]) == [wanted]


def test_one_date_settles_whether_the_day_comes_first_in_the_others():
    assert read_alike(["01/02/2024", "13/02/2024"])[0] == datetime(2024, 2, 1)
    assert read_alike(["01/02/2024", "02/13/2024"])[0] == datetime(2024, 1, 2)
    assert read_alike(["01/02/2024", "13/02/2024", "02/13/2024"])[0] is None


def test_names_sort_as_people_count():
    names = ["1.csv", "2.csv", "10.csv", "run2", "Run10", "run10b"]
    assert sorted(set(names), key=natural_key) == names


def test_files_state_their_time_in_many_ways(tmp_path):
    samples = np.sin(np.arange(100)) / 2
    rows = "\n".join(map(str, samples))
    texts = {
        "apart.txt": f"Date\t3/26/2024\nTime\t15:22:07\nAcceleration\n{rows}",
        "export.txt": f"Calibration date: 2019-01-01\nAcquisition Time:\t2024/03/26 15:22:07\n{rows}",
        "column.csv": "time,x\n2024-03-26 15:22:07.000,0.1\n2024-03-26 15:22:07.001,0.2\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    with TdmsWriter(tmp_path / "a.tdms") as writer:
        writer.write_segment([ChannelObject("g", "x", samples, {"wf_start_time": np.datetime64(MOMENT)})])
    with soundfile.SoundFile(tmp_path / "a.wav", "w", 8000, 1) as sound:
        sound.date = MOMENT.isoformat()
        sound.write(samples)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["x"], file.attrs["start_time"] = samples, MOMENT.isoformat()
    stamps = pd.date_range(MOMENT, periods=100, freq="ms")
    pd.DataFrame({"t": stamps, "x": samples}).to_parquet(tmp_path / "a.parquet")
    for path in list(tmp_path.iterdir()):
        # In an ASCII locale, every name with an accent is one that cannot be decoded.
        undecodable = path.rename(tmp_path / os.fsdecode(b"\xfc" + path.name.encode()))
        assert read_alike([stamp_of(undecodable)]) == [MOMENT], path.name
        assert not path.name.startswith("a.") or list_channels(undecodable)
    (tmp_path / "bare.csv").write_text("x,y\n1711466527,20240326\n1.5e-3,2\n")
    assert stamp_of(tmp_path / "bare.csv") == ""
