"""No raw sample is on both sides of the split, and each window traces to its samples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import BEARING, read_inputs

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording
from bearingtwin.segments.cutting import write_segments
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.tables.parquet import Format
from bearingtwin.tables.signals import write_signal
from bearingtwin.tables.windows import SEGMENTS, read_trace


def cut(folder, signals, side, count=12, rate=12000, share=0.5, series=None):
    recordings = tuple(
        Recording("rig", f"r{n}", "inner", 1500, BEARING, series=series) for n in range(len(signals))
    )
    paths = [folder / f"{recording.name}.parquet" for recording in recordings]
    for path, signal in zip(paths, signals, strict=True):
        write_signal(path, signal, rate, file=path.stem)
    windowing = Windowing(samples=512, sample_rate_hz=12000, train_share=share)
    write_segments(folder / "cut.parquet", Cut(recordings, windowing, side, {"inner": count}), paths)
    return read_trace(folder / "cut.parquet").to_pylist(), read_inputs(folder / "cut.parquet")


@given(st.sampled_from([8000, 12000, 20000, 48000, 51200]), st.floats(0.2, 0.8), st.integers(15000, 30000))
def test_no_raw_sample_reaches_both_sides(tmp_path_factory, rate, share, samples):
    """Not by the trace alone: ruining every sample outside a side's range must not change its windows."""
    folder, signal = tmp_path_factory.mktemp("split"), np.random.default_rng(samples).standard_normal(samples)
    (train, train_windows), (test, test_windows) = (
        cut(folder, [signal], side, rate=rate, share=share) for side in ("train", "test")
    )
    boundary = min(row["start"] for row in test)
    assert max(row["stop"] for row in train) <= boundary == round(share * samples)
    early = np.arange(samples) < boundary
    assert (
        cut(folder, [np.where(early, signal, 1e6)], "train", rate=rate, share=share)[1] == train_windows
    ).all()
    assert (
        cut(folder, [np.where(early, 1e6, signal)], "test", rate=rate, share=share)[1] == test_windows
    ).all()


@pytest.mark.parametrize("rate", [12000, 20000, 48000])
def test_each_window_traces_to_its_file_and_samples(tmp_path, rate):
    """The signals count their own samples, so a window's values say where it came from."""
    trace, windows = cut(tmp_path, [np.arange(30000.0), 50000 + np.arange(20000.0)], "test", rate=rate)
    assert len(trace) == 12
    for row, window in zip(trace, windows, strict=True):
        middle = {"r0": 0, "r1": 50000}[row["file"]] + (row["start"] + row["stop"] - 1) / 2
        assert window[255:257].mean() == pytest.approx(middle, abs=1)
        assert row["stop"] - row["start"] == pytest.approx(511 * rate / 12000 + 1, abs=2)


def test_consecutive_pieces_are_split_as_one_recording(tmp_path):
    pieces = [np.arange(8000.0), np.arange(8000.0)]
    for side, file in (("train", "r0"), ("test", "r1")):
        assert {row["file"] for row in cut(tmp_path, pieces, side, series="run")[0]} == {file}


def test_a_recording_that_is_too_short_is_named(tmp_path):
    with pytest.raises(BearingtwinError, match="r0 is too short"):
        cut(tmp_path, [np.arange(1030.0)], "train")


def test_a_table_of_another_kind_or_a_later_version_is_refused(tmp_path):
    path = tmp_path / "table.parquet"
    for kind, version, message in (
        ("segments", 99, "newer bearingtwin"),
        ("runs", 1, "not a bearingtwin segments"),
    ):
        Format(kind, version, {}).write(path, {"x": [1]})
        with pytest.raises(BearingtwinError, match=message):
            SEGMENTS.read(path)
