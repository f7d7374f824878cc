"""Damaged input gives a result or a message that names the file, and never an accident of our parsing."""

import traceback
from pathlib import Path

import numpy as np
import pytest
from data.writers import RATE, WRITERS, vibration
from hypothesis import given, settings
from hypothesis import strategies as st

from bearingtwin.data.readers import read_signal
from bearingtwin.data.sheet import read_sheet
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import PACKAGE

PIECES = [
    *',;\t|"\n\r .-+e#%0:()[]\\\0',
    "nan",
    "inf",
    "1e999",
    "1e-999",
    "9" * 400,
    "fs=",
    "dt ",
    "ms",
    "٣",
    "²",
    "\ufeff",
]
EDITS = st.lists(
    st.tuples(
        st.floats(0, 1).map(lambda share: share**3),  # most of the parsing is of the first lines
        st.integers(0, 30) | st.just(10**6),
        st.lists(st.sampled_from(PIECES), max_size=4).map(lambda parts: "".join(parts).encode())
        | st.binary(max_size=4),
    ),
    min_size=1,
    max_size=4,
)
TEXTS = [
    name
    for name in WRITERS
    if Path(name).suffix in (".csv", ".txt", ".asc", ".dat", "") and name != "row.csv"
]
SHEET = (
    b"file;rig;label;Speed (rpm);bearing;rate;load;fault size [mm];balls;ball diameter;pitch diameter\n"
    b'a.csv;pump;IR;1.797;6205;12 kHz;0,5;0.2\n"b;c.mat";pump;;30 Hz;;48000;;;9;7,94;39.04\n'
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzing")
    for name in [*TEXTS, "one.lvm", "segments.lvm"]:
        WRITERS[name](folder / name, vibration(80))
    return folder


def outcome(read, path, content, edits):
    """What was read, or None after a clear error."""
    for share, removed, inserted in edits:
        position = int(share * len(content))
        content = content[:position] + inserted + content[position + removed :]
    path.write_bytes(content)
    try:
        return read(path)
    except BearingtwinError as error:
        failure = error
    assert path.name in str(failure)
    if failure.__cause__:  # a library may give up in its own way, but our code may not
        assert PACKAGE not in Path(traceback.extract_tb(failure.__cause__.__traceback__)[-1].filename).parents
    return None


@settings(max_examples=400)
@given(st.sampled_from([*TEXTS, "one.lvm", "segments.lvm"]), EDITS, st.sampled_from([None, RATE]))
def test_damaged_text(folder, name, edits, rate):
    content = (folder / name).read_bytes()
    signal = outcome(lambda path: read_signal(path, None, rate), folder / "damaged", content, edits)
    assert signal is None or (np.isfinite(signal.samples).all() and signal.sample_rate_hz >= 1)


@settings(max_examples=300)
@given(EDITS)
def test_damaged_sheet(folder, edits):
    rows = outcome(read_sheet, folder / "sheet", SHEET, edits)
    assert rows is None or all(10 <= row.rpm <= 100_000 for row in rows)


@settings(max_examples=100)
@given(
    separator=st.sampled_from([",", ", ", ";", "\t", " ", "   ", "|"]),
    mark=st.sampled_from(".,"),
    style=st.sampled_from(["{:.4f}", "{:.6e}", "{:+.5E}", "{:g}"]),
    scale=st.sampled_from([1e-3, 1, 40]),
    columns=st.integers(1, 3),
    title=st.sampled_from(["", "Run 12, pump 3; 1 March 2024\n\n", "# gain: 2.5\n# 10:15:00\n"]),
    named=st.booleans(),
)
def test_any_spelling_gives_the_numbers_that_were_written(
    folder, separator, mark, style, scale, columns, title, named
):
    mark = "." if "," in separator else mark
    cells = [
        [style.format(value) for value in row] for row in scale * vibration(100 * columns).reshape(100, -1)
    ]
    lines = [["x", "y", "z"][:columns]] * named + [[cell.replace(".", mark) for cell in row] for row in cells]
    (folder / "spelt").write_text(title + "\n".join(map(separator.join, lines)))
    samples = read_signal(folder / "spelt", "xyz"[columns - 1] if named else columns - 1, RATE).samples
    np.testing.assert_array_equal(samples, np.float32([float(row[-1]) for row in cells]))
