"""A header's value counts only if all of it is understood, with its unit and its channel."""

import h5py
import nptdms
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
from data.writers import RATE, frame, npz, times, uff, vibration

from bearingtwin.data.channels import list_channels
from bearingtwin.data.formats import text
from bearingtwin.data.readers import read_signal
from bearingtwin.errors import BearingtwinError

X = vibration(200)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "signal"


def rates(path):
    return {each.name: (rate := each.stated_rate()) and rate.hz for each in list_channels(path)}


def write(path, header, separator=",", mark=".", columns=2):
    lines = [separator.join([f"{value:.5f}".replace(".", mark)] * columns) for value in X]
    path.write_text("\n".join([header, *lines]), "utf-8")


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize(
    ("header", "rate"),
    [
        ("Sample rate: 102,400 Hz", 102_400),
        ("Sample rate: 1,024,000.0 Hz", 1_024_000),
        ("Sample rate: 102\N{NO-BREAK SPACE}400 Hz", 102_400),
        ("Sample rate: 51’200", 51_200),
        ("Sample rate: 100.000 Hz", None),
        ("Sample rate: 25,6 kHz", 25_600),
        ("Sample rate: 25.600 kHz", 25_600),
        ("SampleRateHz=25600", 25_600),
        ("Sampling frequency / kHz: 25.6", 25_600),
        ("Sample rate 25600 Hz", 25_600),
        ("Sample rate: 25.6 kS/s per channel", 25_600),
        ("Run 7 (Fs = 12 kHz)", 12_000),
        ("Fs=12000 N=24000", 12_000),
        ("dt = 0.0390625 [ms]", 25_600),
        ("Sample interval (µs): 39.0625", 25_600),
        ("dt = 0.000195", 5120),
        ("dt = 0.000023", 44_100),
        ("dt = 8e-5", 12_500),
        ("dt = 0.000027", None),
        ("dt = 0.0390625", None),
        ("X axis step: 0.0390625\nX axis unit: ms", 25_600),
        ("Time unit: ms\ndt = 0.001", 1_000_000),
        ("dt = 0.01\nX unit: s", 100),
        ("dt = 0.001 s\nTime unit: ms", 1000),
        ("Delta X: 0.001\nX unit: Hz", None),
        ("dt = 0.001\nX unit: g", 1000),
        ("dt = 1/25600", None),
        ("Delta X: 0.5 Hz", None),
        ("Sample rate: 1 ms", None),
        ("Sample rate: 25.6", None),
        ("Sample rate: 2 x 12800", None),
        ("Sample rate: 51200 Hz (decimated by 4)", None),
        ("Sample rate: 1000-2000 Hz", None),
        ("Max sample rate: 51200", None),
        ("# FS: 2000 mg", None),
        ("# fs: 2000 dps", None),
        ("FS = 2000", None),
        ("FS: 2000 mg\nSample rate: 25600", 25_600),
        ("Sample rate: 25600\nSample rate: 1000", None),
    ],
)
def test_a_line_of_a_header(path, header, rate, separator):
    write(path, f"{header}\nx{separator}y", separator)
    assert rates(path) == {"x": rate, "y": rate}


@pytest.mark.parametrize(("header", "rate"), [("102.400 Hz", 102_400), ("102,400 Hz", None)])
def test_the_samples_decimal_mark_groups_nothing(path, header, rate):
    write(path, f"Abtastrate;{header}\nx;y", ";", ",")
    assert rates(path)["x"] == rate


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Sample rate,25600,1000", (25_600, 1000)),
        ("Sample rate,25.6,kHz", (25_600, 25_600)),
        ("Sample rate,25600,Gain,2", (25_600, 25_600)),
        ("Sample rate (Hz),25,600", (None, None)),
        ("fs,2000,mg", (None, None)),
        ("Tacho sample rate: 1000", (None, 1000)),
        ("tacho: fs=1000", (None, 1000)),
        ("acc fs=25600, tacho fs=1000", (25_600, 1000)),
        ("acc (fs=25600),tacho (fs=1000)", (25_600, 1000)),
        ("Sample rate: 2 x 12800\nSample rate: 1000", (None, None)),
        ("Sample rate (acc): 25600\nSample rate: 1000", (25_600, 1000)),
        ("Current sample rate: 1000\nSample rate: 25600", (None, None)),
    ],
)
def test_a_rate_belongs_to_its_channel(path, header, expected):
    write(path, f"{header}\nacc,tacho")
    assert tuple(rates(path).values()) == expected


def save_hdf5(path, variables):
    with h5py.File(path, "w") as file:
        for name, value in variables.items():
            (file if np.ndim(value) else file.attrs)[name] = value


def save_tdms(path, variables):
    notes = {name: value for name, value in variables.items() if not np.ndim(value)}
    channels = [nptdms.ChannelObject("", name, x) for name, x in variables.items() if np.ndim(x)]
    with nptdms.TdmsWriter(path) as writer:
        writer.write_segment([nptdms.RootObject(notes), *channels])


@pytest.mark.parametrize(
    "save",
    [lambda p, v: scipy.io.savemat(p, v, appendmat=False), lambda p, v: npz(p, **v), save_hdf5, save_tdms],
)
@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"Fs_acc": 25_600, "Fs": 10_000}, (25_600, 10_000)),
        ({"currentSampleRate": 10_000, "fs_kHz": 25.6}, (25_600, 10_000)),
        ({"Fs_acc": 25.6, "Fs": 10_000}, (None, 10_000)),
        ({"Fs_vibration": 25_600, "Fs": 10_000}, (None, None)),
        ({"dt_acc": 0.001, "time_unit": "ms", "Fs": 10_000}, (1_000_000, 10_000)),
        ({"Fs": 10_000}, (None, None)),
    ],
)
def test_variables_of_two_lengths(path, save, settings, expected):
    save(path, {"acc": vibration(256), "current": vibration(100), **settings})
    assert tuple(rates(path).values()) == expected


def test_settings_in_a_struct_of_the_signals_name(path):
    setup = {"acc": {"fs": 25_600}, "tacho": {"fs": 1000}}
    scipy.io.savemat(path, {"acc": X, "tacho": X, "setup": setup}, appendmat=False)
    assert rates(path) == {"acc": 25_600, "tacho": 1000}


def test_units_in_attributes(path):
    with h5py.File(path, "w") as file:
        file["a/x"], file["a/t"], file["b/x"], file["b/fs"] = X, times(X) * 1e3, X, 25.6
        file["a/t"].attrs["units"], file["b/fs"].attrs["units"], file["b/x"].attrs["Unit"] = (
            "ms",
            "kHz",
            "m/s^2",
        )
    assert rates(path) == {"a/x": RATE, "b/x": 25_600}
    assert [channel.unit for channel in list_channels(path)] == [None, "m/s2"]


@pytest.mark.parametrize("shift", range(3))
def test_a_character_that_the_first_block_cuts_leaves_the_titles_whole(path, monkeypatch, shift):
    monkeypatch.setattr(text, "HEAD_BYTES", 2000 + shift)
    path.write_text("振动 (m/s²),状态\n" + "".join(f"{x:.3f},{'正常' * 20}\n" for x in X), "utf-8")
    assert [(each.name, each.unit) for each in list_channels(path)] == [("振动 (m/s²)", "m/s2")]


def test_a_time_column_takes_the_unit_that_stands_apart_from_it(path):
    path.write_text("Time unit: ms\n" + frame(X).assign(time=1e3 * times(X)).to_csv(index=False))
    assert rates(path) == {"acc": RATE}
    scipy.io.savemat(path, {"acc": X, "t": 1e3 * times(X), "time_unit": "ms"}, appendmat=False)
    assert rates(path) == {"acc": RATE}


def test_parquet_metadata(path):
    fields = [pa.field("a", pa.float32(), metadata={"fs": "1 kHz", "unit": "mm/s"}), ("b", pa.float32())]
    pq.write_table(pa.table([X, X], schema=pa.schema(fields, {"sample_rate": "102,400"})), path)
    assert (rates(path), read_signal(path, "a").unit) == ({"a": 1000, "b": 102_400}, "mm/s")
    (table := pd.DataFrame({"a": X})).attrs["sample_rate_hz"] = RATE
    table.to_parquet(path)
    assert rates(path) == {"a": RATE}


@pytest.mark.parametrize(
    ("header", "units"),
    [
        ("x [g],y (m/s²)", ["g", "m/s2"]),
        ("x（g）,y", ["g", None]),
        ("x_g,y_V", ["g", None]),
        ("x / mm/s,y (drive end)", ["mm/s", None]),
        ("x,y\nm/s^2,Volts", ["m/s2", "V"]),
        ("Unit: g\nx,rpm", ["g", None]),
        ("x,y", [None, None]),
        ("H,V", [None, None]),
        ("x,y\ns,g", ["s", "g"]),
    ],
)
def test_a_channel_carries_the_unit_that_is_stated(path, header, units):
    write(path, header)
    assert [read_signal(path, index, RATE).unit for index in (0, 1)] == units


@pytest.mark.parametrize(("unit", "rate"), [("ms", 25_600), ("ticks", None)])
def test_the_unit_of_a_uff_axis(path, unit, rate):
    uff(path, X, x=np.arange(len(X)) / 25.6, abscissa_axis_units_lab=unit)
    assert rates(path) == {"acc": rate}


@pytest.mark.parametrize("axis", [{"abscissa_spec_data_type": 19}, {"abscissa_axis_units_lab": "rpm"}])
def test_a_uff_axis_of_speed_is_refused(path, axis):
    uff(path, X, func_type=0, **axis)
    with pytest.raises(BearingtwinError, match="not a time signal"):
        list_channels(path)


@pytest.mark.parametrize("title", ["time (10 ms)", "time [d]", "Angle (rev)", "revolutions"])
def test_an_axis_in_a_unit_that_is_not_understood_gives_no_rate(path, title):
    frame(X).rename(columns={"time": title}).to_csv(path, index=False)
    assert rates(path) == {"acc": None}
