"""Signals with random rates, units, spellings and gaps come back equal or are refused, in every format."""

import datetime
import random
from collections import Counter
from dataclasses import dataclass

import h5py
import nptdms
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import soundfile
from data.writers import lvm_segments, matlab_hdf5_of, npy, npz, uff, workbook

from bearingtwin.data import readers
from bearingtwin.data.readers import read_signal
from bearingtwin.errors import BearingtwinError

CASES = 40
RATES = [200, 1000, 1024, 2560, 5120, 8000, 10_000, 12_000, 20_000, 25_600, 44_100, 48_000, 97_656, 102_400]
UNITS = {"g": "g", "G": "g", "m/s^2": "m/s2", "m/s²": "m/s2", "mm/s": "mm/s", "Volts": "V", "": None}
TIME_UNITS = {"s": 1, "sec": 1, "Seconds": 1, "ms": 1e-3, "µs": 1e-6, "us": 1e-6}


@dataclass
class Case:
    """What was recorded. A second sensor, at another rate, stands beside it in some files."""

    draw: random.Random
    rate: int
    unit: str
    rows: np.ndarray  # that were kept, of an evenly sampled recording
    samples: np.ndarray

    @classmethod
    def drawn(cls, seed):
        draw = random.Random(seed)
        rows = np.arange(draw.randrange(600, 1500))
        if (kind := draw.choice(["none", "none", "none", "one", "regular", "bursts"])) == "one":
            rows[draw.randrange(20, len(rows) - 20) :] += draw.choice([1, 2, 30, 10**5])
        elif kind == "regular":
            rows += rows // draw.choice([4, 10, 100, 128]) * draw.choice([1, 3, 28])
        elif kind == "bursts":
            rows += rows // 250 * 10**5
        rate = draw.choice([*RATES, draw.randrange(600, 100_000)])
        samples = np.random.default_rng(seed).integers(-(2**12), 2**12, len(rows)) / 2**13
        return cls(draw, rate, draw.choice(list(UNITS)), rows, samples)

    @property
    def has_gaps(self):
        return bool(np.diff(self.rows).max() > 1)

    @property
    def title(self):
        return self.draw.choice(["acc ({})", "acc [{}]"]).format(self.unit) if self.unit else "acc"

    @property
    def segments(self):
        """The first row and the samples of each."""
        edges = sorted({len(self.rows) // 3, *(np.flatnonzero(np.diff(self.rows) > 1) + 1)})
        return list(zip(self.rows[[0, *edges]], np.split(self.samples, edges), strict=True))

    def times(self):
        """A title and stamps, which may be rounded, jittered or late in the day."""
        unit, seconds = self.draw.choice([*TIME_UNITS.items(), ("", 1), ("", 1e-3)])
        noise = np.random.default_rng(0).uniform(-1, 1, len(self.rows)) * self.draw.choice([0, 0, 0, 0.04])
        times = self.draw.choice([0, 0, 9.99, 1.7e9]) + (self.rows + noise) / self.rate
        times = times.round(self.draw.choice([6, 7, 9])) / seconds
        return (f"time ({unit})" if unit else "time"), times

    def settings(self):
        """Named numbers that state the rate, with others that could pass for it."""
        stated = [("fs", self.rate), ("SampleRate", self.rate), ("Fs_acc", self.rate), ("dt", 1 / self.rate)]
        stated += [("fs_kHz", self.rate / 1e3), ("dt_ms", 1e3 / self.rate), ("acc_dt", 1 / self.rate)]
        stated += [
            ("fs", self.rate / 1e3),
            ("dt", 1e3 / self.rate),
            ("sampling_frequency", f"{self.rate} Hz"),
        ]
        others = [("rate", 25), ("Fs_tacho", 3000), ("FS", 2000), ("tacho_dt", 1e-3), ("gain", 1000)]
        return dict([self.draw.choice(others), self.draw.choice(stated)])

    def header(self, mark):
        group, rate = ",."[mark == ","], self.rate
        numbers = [f"{rate}", f"{rate:,}".replace(",", group), f"{rate:,}".replace(",", " "), f"{rate:.4e}"]
        key = self.draw.choice(
            ["Sample rate", "# Fs", "SAMPLING FREQUENCY", "% sample_rate", "acc scan rate"]
        )
        stated = [f"{key}: {number}{unit}" for number in numbers[:3] for unit in ("", " Hz", " [S/s]")]
        stated += [f"{key} (kHz) = {rate / 1e3}".replace(".", mark), f"{key}={numbers[3]}".replace(".", mark)]
        stated += [
            f"dt = {1 / (rate * scale):.7g} [{unit}]".replace(".", mark) for unit, scale in TIME_UNITS.items()
        ]
        stated += [f"dt: {1e3 / rate:.7g}", f"{key}: 2 x {rate / 2:g}", f"{key}: {4 * rate} Hz / 4"]
        others = ["FS: 2000 mg", "FS = 5000", "Tacho sample rate: 3000 Hz", "Run 7, 1 March", "dT: 0.001 K"]
        return self.draw.sample([self.draw.choice(stated), self.draw.choice(others)], 2)

    def arrays(self):
        """Variables of a file that has no titles."""
        if self.has_gaps or self.draw.random() < 0.3:
            title, times = self.times()
            return {title.replace(" (", "_").strip(")").replace("µ", "u"): times, "acc": self.samples}
        return {"acc": self.samples, "tacho": self.samples[:300], **self.settings()}

    def cells(self, mark="."):
        """Lines of cells: with a time column, in long format, or below a header."""
        if not self.has_gaps and self.draw.random() < 0.5:
            return [
                *([line] for line in self.header(mark)),
                [self.title],
                *([x] for x in self.samples.tolist()),
            ]
        title, times = self.times()
        if self.draw.random() < 0.2:
            start = datetime.datetime(2024, 3, 1, self.draw.choice([11, 12, 23]), 59, 59, 990_000)
            style = self.draw.choice(["%Y-%m-%dT%H:%M:%S.%f", "%m/%d/%Y %I:%M:%S.%f %p", "%H:%M:%S.%f"])
            times = np.array(
                [(start + datetime.timedelta(0, row / self.rate)).strftime(style) for row in self.rows]
            )
        pairs = list(zip(times.tolist(), self.samples.tolist(), strict=True))
        if self.draw.random() < 0.7:
            return [[title, self.title], *map(list, pairs)]
        rows = [[t, name, x * sign] for t, x in pairs for name, sign in (("other", -1), ("acc", 1))]
        rows = self.draw.choice([rows, rows[::2] + rows[1::2]])
        return [[title, self.draw.choice(["sensor", "where"]), self.title.replace("acc", "value")], *rows]


def write_text(path, case):
    separator, mark = case.draw.choice([",.", ";,", ";.", "\t.", "\t,"])
    lines = [
        separator.join(cell if isinstance(cell, str) else repr(cell).replace(".", mark) for cell in row)
        for row in case.cells(mark)
    ]
    path.write_text(
        "\n".join(lines), case.draw.choice(["utf-8", "utf-16"]), newline=case.draw.choice(["\n", "\r\n"])
    )
    return True


def write_xlsx(path, case):
    workbook(path, case.cells())
    return True


def write_matlab(path, case):
    scipy.io.savemat(path, case.arrays(), appendmat=False, format=case.draw.choice("45"))


def write_matlab_73(path, case):
    matlab_hdf5_of(path, case.arrays())


def write_npz(path, case):
    npz(path, **case.arrays())


def write_npy(path, case):
    npy(path, np.rec.fromarrays([case.rows / case.rate, case.samples], names="time,acc"))


def write_hdf5(path, case):
    with h5py.File(path, "w") as file:
        group = case.draw.choice([file, file.create_group("run")])
        holder = case.draw.choice([file.attrs, group.attrs, group])
        for name, value in case.arrays().items():
            (group if np.ndim(value) else holder)[name] = value
        group["acc"].attrs["units"] = case.unit
    return True


def write_parquet(path, case):
    title, times = case.times()
    if case.has_gaps or case.draw.random() < 0.5:
        dated = pd.Timestamp("2024-03-01 23:59:59.99") + pd.to_timedelta(case.rows / case.rate, "s")
        table = pa.table({title: case.draw.choice([times, dated]), case.title: case.samples})
    else:
        notes = {name: str(value) for name, value in case.settings().items()}
        table = pa.table({case.title: case.samples}, metadata=notes)
    pq.write_table(table, path)
    return True


def write_tdms(path, case):
    unit, seconds = case.draw.choice(list(TIME_UNITS.items()))
    stamped = case.draw.random() < 0.5
    with nptdms.TdmsWriter(path) as writer:
        for row, samples in case.segments:
            notes = {
                "wf_increment": 1 / case.rate / seconds,
                "wf_xunit_string": unit,
                "unit_string": case.unit,
            }
            start = np.datetime64("2024-03-01T23:59:59.99") + np.timedelta64(
                round(1e6 * row / case.rate), "us"
            )
            notes |= {"wf_start_time": start} if stamped else {"wf_start_offset": row / case.rate / seconds}
            writer.write_segment([nptdms.ChannelObject("run", "acc", samples, notes)])
    return True


def write_uff(path, case):
    unit, seconds = case.draw.choice([("s", 1), ("ms", 1e-3), ("us", 1e-6), ("NONE", 1)])
    labels = {
        "abscissa_axis_units_lab": unit,
        "ordinate_axis_units_lab": case.unit.replace("²", "2") or "NONE",
    }
    axis = {"x": case.rows / case.rate / seconds, "abscissa_spacing": int(not case.has_gaps)}
    uff(path, case.samples, binary=int(not case.has_gaps and case.draw.random() < 0.5), **labels, **axis)
    return True


def write_lvm(path, case):
    timed, style = case.draw.random() < 0.5, case.draw.choice([".6E", ".9f"])
    lvm_segments(path, case.segments, case.rate, case.draw.choice(".,"), timed, case.unit, style)
    return True


def write_sound(path, case):
    """These formats have no time axis, so samples go missing only at the end."""
    form = case.draw.choice(
        ["WAV", "WAVEX", "RF64", "W64", "AIFF", "AU", "CAF", *["FLAC"] * (case.rate < 2**16)]
    )
    soundfile.write(path, case.samples, case.rate, case.draw.choice(["PCM_16", "PCM_24"]), format=form)
    if case.has_gaps:
        path.write_bytes(path.read_bytes()[: -case.draw.randrange(12, 400)])


WRITERS = {
    name.removeprefix("write_"): value for name, value in globals().items() if name.startswith("write_")
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_signal_comes_back_equal_or_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(readers, "BLOCK_ROWS", 300)
    outcomes = Counter()
    for seed in range(CASES):
        case = Case.drawn(1000 * list(WRITERS).index(name) + seed)
        states_unit = WRITERS[name](path := tmp_path / str(seed), case)
        before = path.read_bytes()
        try:
            signal = read_signal(path, None if name == "sound" else "acc")
        except BearingtwinError:
            outcomes["refused", case.has_gaps] += 1
        else:
            outcomes["read", case.has_gaps] += 1
            assert not case.has_gaps, seed
            assert signal.sample_rate_hz == pytest.approx(case.rate, rel=1e-3), seed
            assert signal.unit == (UNITS[case.unit] if states_unit else None), seed
            np.testing.assert_array_equal(signal.samples, case.samples, err_msg=str(seed))
        assert path.read_bytes() == before
    assert outcomes["read", False] > 0.5 * outcomes["refused", False]
    assert outcomes["refused", True]
