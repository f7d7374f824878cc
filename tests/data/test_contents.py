"""No sample, table or channel is lost, added, or taken for another."""

import gzip
import json
import pickle
import zipfile
from unittest.mock import Mock

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import soundfile
from data.writers import RATE, frame, npz, times, uff, vibration

from bearingtwin.data import channels, readers
from bearingtwin.data.channels import choose, list_channels
from bearingtwin.data.formats import text
from bearingtwin.data.readers import read_signal
from bearingtwin.errors import BearingtwinError

X = vibration()
COUNTS = (300 * X).round().clip(-999, 999).astype(int)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "signal"


def write(path, *lines):
    path.write_text("\n".join(map(str, lines)) + "\n")


def refused(words, *arguments):
    with pytest.raises(BearingtwinError, match=words) as raised:
        read_signal(*arguments)
    assert "\n" not in str(raised.value)


def test_further_fields_in_the_first_row(path):
    write(path, *(f"{t};{x} ;{-x} " + ";0.9 ;0.9" * int(t == 0) for t, x in zip(times(X), X, strict=True)))
    np.testing.assert_array_equal(read_signal(path, 1).samples, -X)
    assert len(list_channels(path)) == 2


@pytest.mark.parametrize(
    ("above", "samples"),
    [([3000, 12_000], X), ([12_000], X), (["1.2e4"], X), ([12_000], COUNTS), ([3000, 12_000], 20 * COUNTS)],
)
def test_a_bare_count_or_rate_is_no_sample(path, above, samples):
    write(path, *above, *samples)
    refused("count", path, None, RATE)


@pytest.mark.parametrize("cell", ["1,383", "1.383", "-1,000"])
@pytest.mark.parametrize("line", [100, 2900])
@pytest.mark.parametrize("timed", [False, True])
def test_grouped_digits_are_refused_wherever_they_first_stand(path, cell, line, timed):
    cells = [*COUNTS[:line], cell, *COUNTS[line + 1 :]]
    write(path, *(f"{t:.7f}\t" * timed + str(x) for t, x in zip(times(X), cells, strict=True)))
    refused("decimal or thousands", path, None, RATE)


@pytest.mark.parametrize("mark", ".,")
def test_decimals_may_start_after_a_silence(path, mark):
    write(path, *[0] * 2500, *(f"{x:.5f}".replace(".", mark) for x in X[:500]))
    np.testing.assert_allclose(read_signal(path, None, RATE).samples[2500:], X[:500], atol=1e-5)


@pytest.mark.parametrize("offset", [2**31, -(2**40), 1e5 + 0.5])
def test_a_large_offset_is_taken_off(path, offset):
    written = offset + COUNTS / (1 if offset % 1 == 0 else 1000)
    write(path, *written.tolist())
    signal = read_signal(path, None, RATE)
    np.testing.assert_allclose(signal.samples.astype(float) + signal.offset, written, rtol=0, atol=1e-6)


def test_an_ordinary_offset_stays(path):
    write(path, *(COUNTS + 2**23))
    np.testing.assert_array_equal(read_signal(path, None, RATE).samples, COUNTS + 2**23)


@pytest.mark.parametrize(
    "lines",
    [
        ["# DE", *X, "# FE", *X],
        ["DE", *X, "", "FE", *X],
        [*X[:100], "x,y", *(f"{x},{x}" for x in X)],
    ],
)
def test_a_second_table_in_a_text_is_refused(path, lines):
    write(path, *lines)
    refused("its own file", path, 0, RATE)


@pytest.mark.parametrize("line", ["0.0", "0.0,", "0.0,overload", "about 0.0,5"])
def test_a_damaged_first_sample_is_no_header(path, line):
    write(path, "time,acc", line, *(f"{t},{x}" for t, x in zip(times(X)[1:], X[1:], strict=True)))
    refused("line 2 holds|first at sample 0", path)


def test_a_signal_with_units_in_its_cells_lets_no_other_stand_in(path):
    write(path, "acc,current", *(f"{x:.4f} g,{-x}" for x in X))
    refused("carry a unit", path, None, RATE)


def test_a_total_below_stamps_is_no_sample(path):
    write(path, "time,acc", *(f"10:00:{t:09.6f},{x}" for t, x in zip(times(X), X, strict=True)), "Total,5.5")
    np.testing.assert_array_equal(read_signal(path).samples, X)


def test_a_tab_that_cannot_be_read_is_named(path):
    book = openpyxl.Workbook()
    for title, cells in {"pump": [f"{1000 + x:,.2f}" for x in abs(X[:200])], "fan": X[:200].tolist()}.items():
        sheet = book.create_sheet(title)
        for cell in cells:
            sheet.append([cell])
    book.save(path)
    refused(r"0 \(pump\), 1 \(fan/column 1\)", path, None, RATE)
    refused("in the worksheet pump, it holds no column of numbers", path, "pump", RATE)


def test_an_array_that_cannot_be_read_lets_no_other_stand_in(path):
    npz(path, acc=X.reshape(3, 10, 100), tacho=X)
    refused("several signals", path, None, RATE)
    refused("acc is an array of 3×10×100", path, "acc", RATE)


def test_a_spectrum_beside_its_signal_is_passed_over(path):
    variables = {"x": X, "amplitude": X[:500], "f": np.arange(500) * 0.5}
    scipy.io.savemat(path, variables, appendmat=False)
    assert read_signal(path, None, RATE).channel == "x"


def test_a_matlab_table_says_how_to_export_it(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("T", data=np.uint32([[0xDD000000, 2, 1, 1, 1, 1]])).attrs["MATLAB_class"] = (
            "table"
        )
    refused(r"T is a MATLAB table.*writetable\(T, ", path)


@pytest.mark.parametrize("dead", [0.0, 9.81, np.nan])
@pytest.mark.parametrize("order", [["DE", "FE"], ["FE", "DE"]])
def test_a_dead_sensor_is_named(path, monkeypatch, dead, order):
    monkeypatch.setattr(channels, "HEAD_ROWS", 200)
    frame(X).assign(DE=dead, FE=X, rpm=1797)[["time", *order, "rpm"]].to_csv(path, index=False)
    assert read_signal(path).source.startswith("in channel FE (DE is dead")
    assert read_signal(path, "FE").source == "in channel FE"
    with pytest.raises(BearingtwinError, match=r"DE is dead.* Name one with --channel"):
        choose(list_channels(path), None)


def test_neither_a_speed_nor_a_sensor_stands_in_for_one_that_starts_late(path, monkeypatch):
    monkeypatch.setattr(channels, "HEAD_ROWS", 200)
    pd.DataFrame({"DE": np.where(times(X) < 0.2, 1, X), "FE": X}).to_parquet(path)
    refused("several signals", path, None, RATE)
    pd.DataFrame({"DE": 0.0, "rpm": 1797 + X}).to_parquet(path)
    refused("DE is dead", path, None, RATE)


def test_a_number_that_is_both_index_and_title_is_asked_about(path):
    pd.DataFrame({"time": times(X), 1: X, 2: -X}).to_csv(path, index=False)
    refused("1 is both an index and a title.* name:1 .* index:1", path, 1)
    chosen = [read_signal(path, wanted).channel for wanted in ("name:1", "index:1", 0, 2)]
    assert chosen == ["1", "2", "1", "2"]


@pytest.mark.parametrize("wanted", ["DE", "ch1", "x"])
def test_a_name_is_no_part_of_another_sensors(path, wanted):
    pd.DataFrame({"NDE": X, "ch10": X, "max": X}).to_parquet(path)
    refused("has no channel", path, wanted, RATE)


# These have no header, keep it in another file, or hold only one rate.
SOUND = sorted(soundfile.available_formats().keys() - {"RAW", "SD2", "WVE", "XI", "MAT4", "MAT5"})


@pytest.mark.parametrize("form", SOUND)
def test_every_sound_format(path, form):
    sine = 0.5 * np.sin(2 * np.pi * np.arange(8000) / 80)
    soundfile.write(path, sine, 8000, format=form)
    signal = read_signal(path)
    assert signal.sample_rate_hz == 8000
    np.testing.assert_allclose(signal.samples, sine, atol=0.1 if form in ("MP3", "OGG") else 1e-3)


@pytest.mark.parametrize("form", ["WAV", "RF64", "W64", "AIFF", "AU", "CAF", "FLAC", "OGG", "MP3"])
def test_a_truncated_sound_file_is_refused(path, form):
    soundfile.write(path, vibration(60_000) / 8, 16_000, format=form)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    refused("truncated", path)


@pytest.mark.parametrize("size", [0, 2**32 - 1, 1000])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_24", "FLOAT"])
def test_a_wav_file_whose_size_was_never_written(path, monkeypatch, size, subtype):
    monkeypatch.setattr(readers, "BLOCK_ROWS", 700)
    soundfile.write(path, np.column_stack([X, -X]) / 8, RATE, subtype, format="WAV")
    expected, content = soundfile.read(path, dtype="float32")[0][:, 1], path.read_bytes()
    field = content.index(b"data") + 4
    path.write_bytes(content[:field] + size.to_bytes(4, "little") + content[field + 4 :])
    if size == 1000:
        refused("counts only 1,000 of", path, 1)
    else:
        np.testing.assert_array_equal(read_signal(path, 1).samples, expected)


def test_a_uff_file_that_ends_within_its_second_signal_is_refused(path):
    uff(path, X)
    uff(path, X, id1="other")
    path.write_bytes(path.read_bytes()[:-500])
    refused("truncated", path)


def test_an_opendocument_spreadsheet(path):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    cell = (
        '<table:table-row><table:table-cell office:value-type="float" office:value="{}"/></table:table-row>'
    )
    table = f'<table:table table:name="a">{"".join(map(cell.format, X[:100]))}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content {spaces}>{table}</office:document-content>"
        )
    np.testing.assert_array_equal(read_signal(path, None, RATE).samples, X[:100])


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("signal.csv", "1\n2\n")


@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda path: path.write_bytes(gzip.compress(b"1\n2\n")), "compressed file. Unpack"),
        (zipped, "no workbook. Unpack"),
        (lambda path: path.write_bytes(pickle.dumps(X)), "pickle.*numpy.save"),
        (lambda path: path.write_text(json.dumps({"fs": RATE, "x": X.tolist()})), "JSON. Save it as CSV"),
        (lambda path: frame(X).to_feather(path), "Feather.*to_parquet"),
        (lambda path: write(path, "# Created by Octave 9", "# name: x", *X, "# name: fs", RATE), "save -v7"),
        (lambda path: pd.DataFrame({"acc": [X]}).to_parquet(path), "holds a list. Save one sample a row"),
        (lambda path: npz(path, x=X.astype(object)), "pickled objects"),
    ],
)
def test_a_format_that_is_not_read_says_how_to_export_it(path, save, words):
    save(path)
    refused(words, path, None, RATE)


def test_only_the_irregular_parts_of_a_text_are_tidied(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "TIDIED_CHARACTERS", 500)
    monkeypatch.setattr(text, "_tidy", tidy := Mock(wraps=text._tidy))
    path, lines = tmp_path / "a.csv", [f"{row / RATE},{x}" for row, x in enumerate(vibration().tolist())]
    path.write_text("\n".join(["time,acc", *lines[:2500], "# a remark", *lines[2500:], "End of data"]))
    np.testing.assert_array_equal(read_signal(path).samples, vibration())
    assert 0 < sum(len(call.args[0]) for call in tidy.call_args_list) < 2500
    path.write_text("\n".join(["time,acc", *lines[:2500], "Pause", *lines[2500:]]))
    with pytest.raises(BearingtwinError, match="line 2502 holds 'Pause'"):
        read_signal(path)
