"""Tables of version 1, written here as 0.2.0 documents them, open whole."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import toy
from toy import read_inputs

from bearingtwin.data.readers import read_signal
from bearingtwin.errors import BearingtwinError
from bearingtwin.features.extraction import extract
from bearingtwin.recordings import Recording
from bearingtwin.segments.check import stop_on_faults, write_check
from bearingtwin.segments.settings import Cut
from bearingtwin.segments.validation import split_in_time
from bearingtwin.tables.recordings import DATA_CHECK, RECORDINGS, write_recordings
from bearingtwin.tables.signals import read_samples
from bearingtwin.tables.windows import SEGMENTS, read_speeds, read_trace, read_windows
from bearingtwin.training.inputs.computing import write_inputs

SAMPLES = toy.vibration("outer").astype(np.float32)
RECORDING = Recording("rig", "1", "outer", 1500, toy.BEARING)


def version_1(path, kind, columns, **details):
    footer = {"bearingtwin": json.dumps({"kind": kind, "version": 1, **details})}
    pq.write_table(pa.table(columns, metadata=footer), path)
    return path


def test_a_signal(tmp_path):
    health = {"count": 36_000, "lowest": -1, "highest": 1, "missing": 1}
    details = {"sample_rate_hz": 12000, "samples": 36_000, "file": "1.mat", "sha256": "ab", "channel": "DE"}
    path = version_1(tmp_path / "signal", "signal", {"acceleration": SAMPLES}, **details, health=health)
    assert np.array_equal(read_samples(path), SAMPLES)
    assert np.array_equal(read_signal(path).samples, SAMPLES)
    table = toy.segments(tmp_path / "segments", (RECORDING,), [path], "train", 4)
    assert np.array_equal(read_windows(table)[0, 0], SAMPLES[:2048])
    write_recordings(tmp_path / "list", [RECORDING], [path])
    assert RECORDINGS.read(tmp_path / "list").to_pylist()[0].items() >= (details | {"channels": 1}).items()
    write_check(tmp_path / "check", [Cut((RECORDING,), toy.WINDOWING, "train", 4)], {RECORDING: path}, True)
    assert DATA_CHECK.read(tmp_path / "check")["problem"].to_pylist() == ["NaN"]


def test_segments(tmp_path):
    windows = SAMPLES[: 3 * 2048].reshape(3, 2048)
    trace = {"recording": ["rig/1"] * 3, "file": ["1.mat"] * 3, "start": [0, 2048, 4096]}
    trace |= {"stop": [2048, 4096, 6144], "label": ["outer"] * 3, "simulated": [False] * 3}
    signal = pa.array(list(windows), pa.list_(pa.float32()))
    windowing = {"samples": 2048, "sample_rate_hz": 12000, "train_share": 0.5}
    path = version_1(
        tmp_path / "cut", "segments", {**trace, "signal": signal}, side="train", windowing=windowing
    )
    assert read_trace(path).to_pydict() == trace
    assert np.array_equal(read_inputs(path), windows)
    assert np.array_equal(read_windows(path), windows[:, None])
    assert np.isnan(read_speeds(path)).tolist() == [True] * 3
    assert SEGMENTS.read(path).column_names == list(SEGMENTS.columns)
    assert [side.tolist() for side in split_in_time(path, 0.5)] == [
        [True, False, False],
        [False, False, True],
    ]
    write_inputs(tmp_path / "features", path, [RECORDING], "envelope_features", labelled=True)
    expected = extract(windows, 12000, 1500, toy.BEARING, "envelope")
    np.testing.assert_allclose(read_inputs(tmp_path / "features"), expected, rtol=1e-6)


def test_recordings(tmp_path):
    row = {"recording": "rig/1", "rig": "rig", "simulated": False, "file": "1.mat", "sha256": "ab"}
    row |= {
        "label": "outer",
        "fault_size": "1 mm",
        "load": 1.0,
        "rpm": 1500.0,
        "series": "s",
        "bearing_id": "A",
    }
    row |= {"channel": "DE", "sample_rate_hz": 12000.0, "samples": 9, **toy.BEARING.model_dump()}
    path = version_1(tmp_path / "list", "recordings", {name: [value] for name, value in row.items()})
    assert RECORDINGS.read(path).to_pylist() == [dict.fromkeys(RECORDINGS.columns) | row]


def test_a_data_check(tmp_path):
    columns = {"rig": ["rig"], "file": ["1.mat"], "problem": ["gap"], "stops": [True], "detail": ["a gap"]}
    path = version_1(tmp_path / "check", "data_check", columns, recordings=1)
    assert DATA_CHECK.read(path).to_pydict() == columns
    with pytest.raises(BearingtwinError, match=r"1\.mat: a gap"):
        stop_on_faults(path)
