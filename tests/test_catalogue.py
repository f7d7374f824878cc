"""The public data sets and their quirks."""

import csv

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from bearingtwin.datasets.catalogue import DATA_SETS, catalogue
from bearingtwin.datasets.ingest import ingest
from bearingtwin.errors import BearingtwinError
from bearingtwin.tables.signals import SIGNAL, read_samples

FILES = {(rig, public.file): (each, public) for rig in DATA_SETS for each, public in catalogue(rig).items()}


@pytest.fixture
def ingested(tmp_path, monkeypatch):
    def read(folder, rig, file):
        monkeypatch.setenv("BEARINGTWIN_DATA", str(folder))
        ingest(tmp_path / "signal.parquet", FILES[rig, file][1], tmp_path)
        return read_samples(tmp_path / "signal.parquet"), SIGNAL.details(tmp_path / "signal.parquet")

    (tmp_path / "cwru").mkdir()
    return read


@pytest.mark.parametrize(
    ("file", "variable", "samples", "rate"),
    [
        ("97.mat", "X097_DE_time", 130000, 48000),
        ("99.mat", "X099_DE_time", 130000, 48000),
        ("100.mat", "X100_DE_time", 115687, 48000),
        ("105.mat", "X105_DE_time", 130000, 12000),
        ("3001.mat", "X056_DE_time", 130000, 12000),
    ],
)
def test_files_laid_out_like_cwrus_own(tmp_path, ingested, file, variable, samples, rate):
    signal, other = np.random.default_rng(0).standard_normal((2, 130000, 1)).astype(np.float32)
    strays = {"X098_DE_time": other} if file == "99.mat" else {}
    savemat(
        tmp_path / "cwru" / file,
        {**strays, variable.replace("DE", "FE"): other, variable: signal, "RPM": 1797},
    )
    read, details = ingested(tmp_path, "cwru", file)
    assert np.array_equal(read, signal[:samples, 0])
    assert (details["sample_rate_hz"], details["file"]) == (rate, f"cwru/{file}")


@pytest.mark.parametrize("kept", [0, 60, 130, 500, 40000])
def test_a_truncated_file_is_named(tmp_path, ingested, kept):
    path = tmp_path / "cwru" / "105.mat"
    savemat(path, {"X105_DE_time": np.arange(9000.0) % 7})
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(BearingtwinError, match=r"105\.mat.* (truncated|empty)"):
        ingested(tmp_path, "cwru", "105.mat")


def test_the_catalogues_agree_with_the_list_of_public_files(real_data):
    with (real_data / "files.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(FILES)
    for row in rows:
        recording, public = FILES[row["dataset"], row["file"]]
        assert (public.url, public.sha256) == (row["url"], row["official_sha256"])
        assert (recording.label, recording.fault_size or "") == (row["label"], row["fault_size"])
        assert (recording.rpm, public.sample_rate_hz) == (int(row["nominal_rpm"]), int(row["sample_rate_hz"]))


def test_every_real_file_gives_its_signal(real_data, ingested):
    present = [(rig, file) for rig, file in FILES if (real_data / rig / file).is_file()]
    assert {rig for rig, _ in present} == set(DATA_SETS)
    for rig, file in present:
        contents = loadmat(real_data / rig / file)
        name = [name for name in contents if "_DE_" in name or (rig != "cwru" and name[0] != "_")][-1]
        expected = contents["Data" if rig == "uestc" else name].ravel().astype(np.float32)
        assert np.array_equal(
            ingested(real_data, rig, file)[0], expected[: 115687 if file == "100.mat" else None]
        )


def test_only_cwrus_ntn_bearings_have_no_geometry():
    unknown = {file for (_, file), (recording, _) in FILES.items() if recording.bearing is None}
    assert unknown == {f"{number}.mat" for number in range(3001, 3009)}
    with pytest.raises(BearingtwinError, match="that of 3001 is not known"):
        FILES["cwru", "3001.mat"][0].geometry()
