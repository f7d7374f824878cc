"""What the commands write, and what they leave alone."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from data.writers import RATE, frame, vibration
from scipy.io import wavfile

from bearingtwin.cli.main import main
from bearingtwin.errors import BearingtwinError
from bearingtwin.outputs import output_file

MINE = b"a week's work\r\n\xff"
DIAGNOSE = "diagnose --bearing 6205 --rpm 1750"
# Each command, and the file that it writes.
WRITING = {
    "simulate --bearing 6205 --rpm 1500 --fault inner --seconds 0.05 --output out/a.csv": "out/a.csv",
    "inspect a.wav --plot out/mine.png": "out/mine.png",
    f"{DIAGNOSE} a.wav --plot out": "out/a.wav.png",
}


@pytest.fixture(autouse=True)
def work_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    wavfile.write("a.wav", RATE, vibration(2 * RATE))


def written(path, content, force=False):
    with output_file(Path(path), force) as partial:
        partial.write_bytes(content)


@pytest.mark.parametrize(("command", "output"), WRITING.items())
def test_a_command_replaces_its_own_file_and_the_users_only_by_force(command, output, capsys):
    (path := Path(output)).write_bytes(MINE)
    assert main(command.split()) == 1
    assert f"error: {path} exists, and bearingtwin did not write it" in capsys.readouterr().err
    assert (path.read_bytes(), list(Path("out").iterdir())) == (MINE, [path])
    assert main([*command.split(), "--force"]) == 0
    assert path.read_bytes() != MINE
    assert main(command.split()) == 0


def test_a_file_that_the_user_has_changed_or_put_in_place_is_theirs():
    written("a.csv", b"1,2")
    written("a.csv", b"1,3")
    stamp = Path("a.csv").stat().st_mtime_ns
    Path("a.csv").write_bytes(b"1,4")
    os.utime("a.csv", ns=(stamp, stamp))
    Path("link.csv").symlink_to("a.csv")
    for name in ("a.csv", "link.csv"):
        with pytest.raises(BearingtwinError, match="--force"):
            written(name, b"new")
        assert Path(name).read_bytes() == b"1,4"


def test_a_file_that_is_saved_during_the_work_is_kept():
    def work():
        with output_file(Path("out/a.csv")) as partial:
            partial.write_bytes(b"new")
            Path("out/a.csv").write_bytes(MINE)

    with pytest.raises(BearingtwinError, match="--force"):
        work()
    assert [path.read_bytes() for path in Path("out").iterdir()] == [MINE]


def test_a_cache_that_cannot_be_written_stops_no_output(monkeypatch):
    monkeypatch.setenv("BEARINGTWIN_CACHE", "a.wav/cache")
    written("a.csv", b"new")
    assert Path("a.csv").read_bytes() == b"new"


@pytest.mark.parametrize("room", [0, 100])
def test_init_on_a_full_disk_leaves_nothing_that_it_would_keep(room):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-B", "-m", "bearingtwin", "init", "out"]
    done = subprocess.run(command, preexec_fn=fill_disk, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "error: cannot write in out: File too large\n")
    assert list(Path("out").iterdir()) == []


@pytest.mark.skipif(os.geteuid() == 0, reason="root writes anywhere")
@pytest.mark.parametrize("command", [*WRITING, "init out"])
def test_a_read_only_folder_gives_one_line(command, capsys):
    Path("out").chmod(0o500)
    assert main(command.split()) == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith("error: cannot write")


def test_a_picture_that_cannot_be_saved_loses_no_verdict(capsys):
    assert main([*DIAGNOSE.split(), "a.wav", "--json"]) == 0
    (plain,) = json.loads(capsys.readouterr().out)
    assert main([*DIAGNOSE.split(), "a.wav", "--json", "--plot", "a.wav/pictures"]) == 1
    (row,) = json.loads(capsys.readouterr().out)
    assert row.pop("picture_error").startswith("cannot write a.wav/pictures")
    assert row == plain


def test_a_bad_row_stops_no_other(capsys):
    Path("sheet.csv").write_text("file,rpm,bearing\na.wav,fast,6205\na.wav,1750,fan\na.wav,1750,6205\n")
    assert main(["diagnose", "--sheet", "sheet.csv", "--json", "--plot", "out"]) == 1
    out, err = capsys.readouterr()
    assert [row.get("error", False) for row in json.loads(out)] == [True, True, False]
    assert "row 2: rpm" in err
    assert "row 3: 'fan' is no designation" in err


def test_every_output_names_its_channel(capsys):
    frame(vibration(2 * RATE)).assign(FE=vibration(2 * RATE, 1)).to_csv("two.csv", index=False)
    assert main([*DIAGNOSE.split(), "two.csv", "--channel", "1"]) == 0
    assert main(["inspect", "two.csv", "--channel", "1", "--plot", "out"]) == 0
    out = capsys.readouterr().out
    assert "r/min, in channel FE: " in out
    assert "Plot of channel FE: " in out
