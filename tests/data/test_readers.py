import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.io.wavfile
from data.writers import RATE, TIMED, UNTIMED, WRITERS, frame, lvm, npy, text, times, uff, vibration

from bearingtwin.data import channels, readers
from bearingtwin.data.channels import list_channels
from bearingtwin.data.formats import registry
from bearingtwin.data.formats.table import tables_of, vectors_of
from bearingtwin.data.rates import Rate
from bearingtwin.data.readers import read_signal
from bearingtwin.errors import BearingtwinError
from bearingtwin.tables.signals import write_signal

X = vibration()


@pytest.fixture
def saved(tmp_path):
    def save(writer, samples=X, name="signal.csv"):
        writer(tmp_path / name, samples)
        return tmp_path / name

    return save


def refusal(*arguments, **options):
    with pytest.raises(BearingtwinError) as raised:
        read_signal(*arguments, **options)
    assert str(arguments[0]) in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_samples_and_is_left_alone(saved, name, monkeypatch):
    monkeypatch.setattr(readers, "BLOCK_ROWS", 700)
    path = saved(WRITERS[name], name=name)
    before = path.read_bytes(), path.stat().st_mtime_ns
    signal = read_signal(path, sample_rate_hz=RATE if name in UNTIMED else None)
    assert signal.samples.dtype == np.float32
    np.testing.assert_array_equal(signal.samples, X)
    assert (signal.sample_rate_hz, signal.total_samples) == (RATE, len(X))
    start = read_signal(path, 0, RATE, max_seconds=0.1)
    np.testing.assert_array_equal(start.samples, X[:1200])
    assert start.total_samples == len(X)
    assert (
        "contradicts" in refusal(path, None, 12_800) if name in TIMED else "does not state" in refusal(path)
    )
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert list(path.parent.iterdir()) == [path]


def test_the_products_own_tables_need_no_options(tmp_path):
    write_signal(tmp_path / "table.parquet", X, 51_200.0)
    assert read_signal(tmp_path / "table.parquet").sample_rate_hz == 51_200
    table = pd.DataFrame({"time": times(X), "acceleration_x": -X, "acceleration": X, "rpm": 1500 + times(X)})
    table.to_csv(tmp_path / "simulated.csv", index=False)
    np.testing.assert_array_equal(read_signal(tmp_path / "simulated.csv").samples, X)


def test_whole_number_wav_is_scaled_to_full_scale(tmp_path):
    counts = (X * 5000).astype(np.int16)
    scipy.io.wavfile.write(tmp_path / "a.wav", RATE, np.column_stack([counts, -counts]))
    np.testing.assert_array_equal(read_signal(tmp_path / "a.wav", "right").samples, -counts / 32768)


@pytest.mark.parametrize(
    ("wanted", "factor"), [(0, 1), ("1", 2), ("de", 1), ("X105_FE_time", 2), (" Under ", 3), ("nder", 3)]
)
def test_a_channel_is_an_index_a_name_or_part_of_one(tmp_path, wanted, factor):
    columns = {"t": times(X), "X105_DE_time": X, "X105_FE_time": 2 * X, "underside": 3 * X}
    scipy.io.savemat(tmp_path / "a.mat", columns)
    np.testing.assert_array_equal(read_signal(tmp_path / "a.mat", wanted).samples, factor * X)


@pytest.mark.parametrize("wanted", [None, "X105", 2, -1, "BA", "clock"])
def test_a_doubtful_channel_lists_the_candidates(tmp_path, wanted):
    scipy.io.savemat(tmp_path / "a.mat", {"clock": times(X), "X105_DE": X, "X105_FE": 2 * X})
    assert refusal(tmp_path / "a.mat", wanted).endswith("0 (X105_DE), 1 (X105_FE)")


def test_each_struct_keeps_its_own_rate(tmp_path):
    runs = {"slow": {"x": X, "fs": 1000}, "fast": {"x": X, "fs": 48_000}, "other": {"x": X}}
    scipy.io.savemat(tmp_path / "a.mat", runs)
    rates = {each.name: each.stated_rate() for each in list_channels(tmp_path / "a.mat")}
    assert rates == {"slow.x": Rate(1000), "fast.x": Rate(48_000), "other.x": None}


@pytest.mark.parametrize(
    "axis", [times(X), np.arange(len(X)), np.arange(len(X)) % 256, times(X).round(2), 1.7e9 + times(X)]
)
def test_a_time_or_counter_column_is_never_the_signal(saved, axis):
    assert "only time or counters" in refusal(saved(np.savetxt, axis), None, RATE)
    path = saved(np.savetxt, np.column_stack([X, axis]))
    np.testing.assert_array_equal(read_signal(path, None, RATE).samples, X)


@pytest.mark.parametrize("lost", [1, 2, 500])
@pytest.mark.parametrize("where", [699, 700, 1500])
def test_a_gap_is_found_wherever_blocks_end(tmp_path, monkeypatch, lost, where):
    monkeypatch.setattr(readers, "BLOCK_ROWS", 700)
    frame(X).drop(range(where, where + lost)).round({"time": 6}).to_parquet(tmp_path / "a", index=False)
    assert f"a gap before sample {where:,} " in refusal(tmp_path / "a")


@pytest.mark.parametrize("rate", [8000, 9800, 25_600, 51_200, 65_536, 97_656])
@pytest.mark.parametrize("style", ["%.4f", "%.6f", "%.6g"])
def test_rounded_time_is_no_gap_and_gives_the_rate(saved, rate, style):
    x = vibration(8000)
    table = np.column_stack([9.95 + np.arange(len(x)) / rate, x])
    path = saved(lambda path, values: np.savetxt(path, values, [style, "%.3f"]), table)
    if doubtful := rate < 10_000 and style == "%.4f":  # 10 kHz with regular gaps has the very same stamps
        assert "either rounded, or skips samples" in refusal(path)
    signal = read_signal(path, None, rate if doubtful else None)
    assert signal.sample_rate_hz == (pytest.approx(rate, rel=2e-3) if rate > 60_000 else rate)


def test_jittery_time_is_no_gap_but_time_that_starts_again_is(saved):
    jitter = np.random.default_rng(1).uniform(0, 1.5 / RATE, len(X))
    assert read_signal(saved(np.savetxt, np.column_stack([times(X) + jitter, X]))).sample_rate_hz == RATE
    twice = np.tile(np.column_stack([times(X), X]), (2, 1))
    assert "gap before sample 3,000" in refusal(saved(np.savetxt, twice))


@pytest.mark.parametrize("columns", [["acc"], ["time", "acc"]])
def test_an_empty_cell_is_not_skipped(tmp_path, columns):
    table = frame(X)
    table.loc[1200, "acc"] = np.nan
    table[columns].to_csv(tmp_path / "a.csv", index=False)
    assert "first at sample 1,200" in refusal(tmp_path / "a.csv", None, RATE)


def test_a_shorter_column_ends_where_its_numbers_do(tmp_path):
    pd.DataFrame({"long": pd.Series(X), "short": pd.Series(X[:2500])}).to_csv(tmp_path / "a.csv", index=False)
    np.testing.assert_array_equal(read_signal(tmp_path / "a.csv", "short", RATE).samples, X[:2500])


@pytest.mark.parametrize("line", [3, 4, 2500])
@pytest.mark.parametrize("cell", ["overload", "#DIV/0!", "1,5"])
def test_a_bad_line_is_named(saved, monkeypatch, line, cell):
    monkeypatch.setattr(readers, "BLOCK_ROWS", 700)
    lines = (path := saved(text("{t},{x}", "time,a\n"))).read_text().splitlines()
    lines[line - 1] = f"{lines[line - 1].split(',')[0]},{cell}"
    path.write_text("\n".join(lines))
    assert f"line {line} holds" in refusal(path)


@pytest.mark.parametrize(
    ("writer", "cause"),
    [
        (
            lambda path, x: np.savetxt(path, 500 + 100 * x.reshape(-1, 2), "%d", ","),
            "decimal comma, or two whole",
        ),
        (lambda path, x: path.write_text("".join(f"{v:,.0f};\n" for v in 900 * x)), "decimal or thousands"),
        (text("{t},{x}", "Sample rate: 25600\ntime,a\n"), "states 25600 Hz, but its time column has 12000"),
        (text("{t:.6f},{x:.4f}", comma=True), "both decimal marks and separators"),
        (text("{i},{x}", "Frequency (Hz),Amplitude\n"), "a spectrum, not a time signal"),
        (lambda path, x: uff(path, x, func_type=4), "a frequency response, not a time signal"),
        (lambda path, x: lvm(path, x, segments=2, restart=True), "0 (segment 1/acc), 1 (segment 2/acc)"),
        (lambda path, x: path.write_bytes(x.tobytes()), "none of the formats"),
        (lambda path, x: path.write_text("Dear colleague,\nthe data will follow.\n"), "no column of numbers"),
        (lambda path, x: path.touch(), "it is empty"),
        (lambda path, x: path.mkdir(), "not a file"),
        (lambda path, x: None, "no such file"),
    ],
)
def test_what_cannot_be_read_surely_is_refused_with_its_cause(saved, writer, cause):
    assert cause in refusal(saved(writer))


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in TIMED
        if re.search(r"\.(h5|np.|wav|aiff|tdms|uff|unv|parquet|xlsx)$|^v\d", name.lower())
    ],
)
def test_a_truncated_file_is_refused(saved, name):
    path = saved(WRITERS[name], name=name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert "truncated" in refusal(path, None, RATE)


def test_nothing_is_unpickled(saved, monkeypatch):
    objects = saved(npy, X.astype(object), "objects.npy")
    labview = saved(lvm, name="a.lvm")
    labview.with_name("a.lvm.pkl").write_bytes(pickle.dumps({"Segments": 0}))
    monkeypatch.setattr(pickle, "load", lambda *_, **__: pytest.fail("a user's file was unpickled"))
    assert "objects" in refusal(objects, None, RATE)
    np.testing.assert_array_equal(read_signal(labview).samples, X)


def test_limits_are_named(saved, monkeypatch):
    path = saved(WRITERS["v5.mat"])
    with path.open("r+b") as file:
        file.truncate(2 * 10**9 + 1)
    assert "past the limit of 2 GB for a MATLAB file" in refusal(path)
    monkeypatch.setattr(channels, "MAX_SAMPLES", 2999)
    assert "limit of 2,999 samples" in refusal(saved(npy))


def test_a_new_format_is_one_function_and_one_line(saved, monkeypatch):
    def read_raw(path):
        return tables_of(vectors_of("raw", np.fromfile(path, "<f4", offset=4), Rate(RATE)))

    monkeypatch.setattr(
        registry, "FORMATS", [registry.Format("raw", b"RAW1", read_raw, 1e9), *registry.FORMATS]
    )
    signal = read_signal(saved(lambda path, x: path.write_bytes(b"RAW1" + x.tobytes())))
    np.testing.assert_array_equal(signal.samples, X)


def test_only_the_library_of_the_format_is_imported(saved):
    heavy = "pandas scipy h5py soundfile nptdms pyuff lvm_read python_calamine"
    code = (
        "import sys; from bearingtwin.data.readers import read_signal; read_signal(sys.argv[1]);"
        f"print(*sys.modules.keys() & {heavy!r}.split())"
    )
    path = saved(WRITERS["pandas.csv"])
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True).strip() == ""
