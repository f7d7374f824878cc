"""`bearingtwin simulate`."""

import json

import pandas as pd
import pytest
from pyarrow import parquet
from simulation.helpers import GEOMETRIES, bench

from bearingtwin.cli.main import main
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import simulate


@pytest.mark.parametrize(("suffix", "read"), [(".csv", pd.read_csv), (".parquet", pd.read_parquet)])
def test_file_holds_what_the_function_returns(tmp_path, capsys, suffix, read):
    output = tmp_path / "new folder" / f"inner{suffix}"
    options = "--bearing 6205 --rpm 1500 --fault inner --seconds 0.1 --rate 25600"
    assert main(["simulate", *options.split(), "--output", str(output)]) == 0
    run = simulate(bench(rpm=1500, defects=[{"location": "inner"}], seconds=0.1, sample_rate_hz=25_600))
    pd.testing.assert_frame_equal(read(output), pd.DataFrame(vars(run)), check_dtype=False, rtol=1e-12)
    assert list(output.parent.iterdir()) == [output]
    assert "2560 samples" in capsys.readouterr().out


def test_every_option_reaches_the_stored_settings(tmp_path):
    options = (
        "--balls 13 --ball-diameter 8 --pitch-diameter 46 --contact-angle 25 --rpm 900 --seconds 0.05 "
        "--load 700 --fault inner --fault outer --fault ball --width 0.5 --seed 3 --set defects.1.shape=ramps"
    )
    ramp = ["--set", "rpm={start: 600, end: 900, over_s: 1}"]
    assert main(["simulate", *options.split(), *ramp, "--output", str(tmp_path / "x.parquet")]) == 0
    stored = json.loads(parquet.read_schema(tmp_path / "x.parquet").metadata[b"simulation"])
    defects = [{"location": location, "width_mm": 0.5} for location in ("inner", "outer", "ball")]
    defects[1]["shape"] = "ramps"
    rpm = {"start": 600, "end": 900, "over_s": 1}
    expected = bench(bearing=GEOMETRIES[13], rpm=rpm, seconds=0.05, load_n=700, defects=defects, seed=3)
    assert Simulation.checked(stored) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--bearing, or give its --balls, --ball-diameter, --pitch-diameter"),
        ("--balls 9 --ball-diameter 8", "give its --pitch-diameter"),
        ("--bearing 6205 --balls 9", "cannot go with --balls"),
        ("--bearing 6250", "unknown bearing '6250'; the catalogue holds only"),
        ("--balls 30 --ball-diameter 8 --pitch-diameter 39", "do not fit"),
        ("--bearing 6205 --rpm nan", "--rpm: "),
        ("--bearing 6205 --load -5", "error: --load: must be"),
        ("--bearing 6205 --width 99", "error: --width: 99 is more"),
        ("--bearing 6205 --seconds 1e6", "seconds: "),
        ("--bearing 6205 --fault healthy", "healthy cannot go with"),
        ("--bearing 6205 --set seed", "NAME=VALUE"),
        ("--bearing 6205 --set seed={", "seed: '{' is not a value"),
        ("--bearing 6205 --set dynamics.resonance=1", "did you mean 'resonance_hz'"),
        ("--bearing 6205 --output x.wav", "x.wav is not the name of a .parquet or .csv"),
        ("--bearing 6205 --output kept.csv/x.csv", "cannot write kept.csv/x.csv"),
        ("--bearing 6205 --omc no-such-omc", "omc: 'no-such-omc'"),
        ("--bearing 6205 --bench --set bench.force_gain_per_n=0.01", "diverged"),
    ],
)
def test_bad_input_is_one_line_and_leaves_the_output_alone(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.csv").write_text("earlier")
    common = "simulate --rpm 1500 --fault outer --output kept.csv --force"
    assert main([*common.split(), *options.split()]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept.csv": "earlier"}
