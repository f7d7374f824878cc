"""The short cuts that make many small text files quick must not change what is read."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin.data import readers
from bearingtwin.data.channels import list_channels
from bearingtwin.data.formats import text
from bearingtwin.data.formats.cells import Dialect


@given(st.sampled_from(",;\t| "), st.lists(st.text('1.,;\t| a\r\x1c"', max_size=6), max_size=3))
def test_lines_are_split_together_as_they_are_alone(separator, lines):
    dialect, lines = Dialect(separator), [line.replace("\r", "") if '"' in line else line for line in lines]
    assert dialect.rows(lines) == [dialect.cells(line) for line in lines]


@pytest.mark.parametrize(
    ("short", "held", "parsings"), [(True, True, 1), (False, True, 2), (False, False, 4)]
)
def test_the_channels_of_a_text_share_a_reading_unless_it_is_long(
    tmp_path, monkeypatch, short, held, parsings
):
    values = np.random.default_rng(0).integers(-999, 999, (3, 2000)) / 8
    times = np.delete(np.arange(2001), 1500) / 1000
    np.savetxt(tmp_path / "a.csv", np.c_[times, values.T], "%.4f", ",", header="time,x,y,z", comments="")
    calls, parse = [], text._parse
    monkeypatch.setattr(text, "_parse", lambda *given, **named: calls.append(1) or parse(*given, **named))
    if not short:
        monkeypatch.setattr(text, "SHORT_CHARACTERS", 1000)
    if not held:
        monkeypatch.setattr(readers, "HELD_BYTES", 1000)
    streams = readers.streams_of(list_channels(tmp_path / "a.csv"))
    assert np.array_equal([np.concatenate(list(stream)) for stream in streams], values)
    assert ([stream.gaps for stream in streams], len(calls)) == ([{1500}] * 3, parsings)
