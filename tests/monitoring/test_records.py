import subprocess
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import soundfile
from twin.machines import Machine

from bearingtwin.errors import BearingtwinError
from bearingtwin.monitoring.measuring import measure_file
from bearingtwin.monitoring.records import read_measurements, write_measurements
from bearingtwin.monitoring.routes import RouteFile, Visit
from bearingtwin.tables.parquet import Format
from bearingtwin.twin.requests import Request


def test_a_file_is_measured_in_g_and_stored_whole(tmp_path):
    machine = Machine(seconds=1.5)
    signals = np.stack([machine.sound() + machine.fault("outer"), 0 * machine.time, machine.sound()], 1)
    soundfile.write(tmp_path / "a.wav", 0.1 * signals, 12_000, "FLOAT")
    visit = Visit("pump", "DE", "a.wav", datetime(2024, 5, 1, 8), 3.5, 40.0, "B7", {"Inspector": "Åsa"})
    request = Request(tmp_path / "a.wav", 1750, "6205", unit="100mV/g")
    faulty, sound, dead = measure_file(RouteFile(visit, request))
    assert (faulty.verdict, faulty.faults, faulty.unit, sound.faults) == ("outer", "outer", "g", "")
    assert faulty.levels["rms"] == pytest.approx(signals[:, 0].std(), rel=1e-4)
    assert faulty["envelope_bpfo"] > 10 * sound["envelope_bpfo"]
    assert faulty.envelope.argmax() / 256 * faulty.top_order == pytest.approx(3.585, abs=0.1)
    assert "dead" in dead.silence
    (missing,) = measure_file(RouteFile(visit, request._replace(path=tmp_path / "b.wav")))
    assert "no such file" in missing.error

    write_measurements(tmp_path / "batch.parquet", stored := [faulty, sound, dead, missing])
    for before, after in zip(stored, read_measurements(tmp_path / "batch.parquet"), strict=True):
        np.testing.assert_equal(asdict(after), asdict(before))
    assert read_measurements(tmp_path / "batch.parquet", envelopes=False)[0].envelope is None
    write_measurements(tmp_path / "none.parquet", [])
    assert read_measurements(tmp_path / "none.parquet") == []


def test_a_later_releases_table_is_refused(tmp_path):
    Format("measurements", 2, {}).write(tmp_path / "later.parquet", {"file": ["a"]})
    with pytest.raises(BearingtwinError, match="newer bearingtwin"):
        read_measurements(Path(tmp_path / "later.parquet"))


def test_listing_needs_no_signal_processing():
    code = (
        "import sys, bearingtwin.monitoring.routes\n"
        "print([name for name in sys.modules if name.startswith(('scipy.fft', 'bearingtwin.signals.'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
