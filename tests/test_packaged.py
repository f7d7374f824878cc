"""Data sets that `bearing-datasets` has built, from files on this machine."""

import json
import shutil
from pathlib import Path

import bearing_datasets
import numpy as np
import pytest
import yaml
from bearing_datasets.bearings import fault_orders
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from bearingtwin import load_windows
from bearingtwin.data.ingest import OwnFile
from bearingtwin.datasets.catalogue import catalogue
from bearingtwin.datasets.ingest import ingest, ingest_own
from bearingtwin.datasets.packaged import bearing_of, ingest_packaged, packaged_rig
from bearingtwin.errors import BearingtwinError
from bearingtwin.tables.signals import SIGNAL, read_samples

BUILDER = """
import numpy as np
from bearing_datasets.bearings import fault_orders

CHANNELS = {
    "amps": {"sensor_location": "motor_supply", "quantity": "current", "fs": 12000},
    "far": {"sensor_location": "support_bearing", "quantity": "acceleration", "fs": 12000},
    "near": {"sensor_location": "test_bearing", "quantity": "acceleration", "fs": 12000},
}
STATES = [("normal", "none"), ("inner", "test_bearing"), ("rolling_element", "test_bearing")]

def recordings(raw):
    for number, (fault, place) in enumerate([*STATES, *STATES, ("inner", "support_bearing")]):
        yield {
            "recording_id": f"run {number}", "native_label": fault, "fault_type": fault,
            "fault_location": place,
            "speed_rpm": 1500.0, "bearing_id": f"B{number}", **fault_orders(13, 3.5, 25.6, 15),
            "signals": dict(zip(CHANNELS, np.load(raw / "all.npy")[number])),
        }
"""


@pytest.fixture(autouse=True)
def root(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BEARING_DATASETS_ROOT", str(tmp_path / "built"))
    Path("raw").mkdir()
    Path("definition").mkdir()


def build(name, builder):
    sources = [{"type": "local", "path": str(Path("raw").resolve())}]
    definition = {"name": name, "license": "CC0", "citation": "Somebody\n(2020)", "sources": sources}
    original = Path(bearing_datasets.__file__).parent / "datasets" / name
    if original.is_dir():
        definition["columns"] = yaml.safe_load((original / "dataset.yaml").read_text()).get("columns")
    Path("definition/dataset.yaml").write_text(json.dumps(definition))
    Path("definition/builder.py").write_text(builder or (original / "builder.py").read_text())
    bearing_datasets.build(Path("definition").resolve())


def test_a_built_data_set_is_a_rig_with_its_channels_bearings_and_orders():
    samples = np.random.default_rng(0).standard_normal((7, 3, 6000)).astype(np.float32)
    np.save("raw/all.npy", samples)
    build("mill", BUILDER)
    rig = packaged_rig("mill")
    assert [each.label for each in rig] == [
        "healthy",
        "inner",
        "ball",
    ] * 2  # and not the other bearing's fault
    recording, signals = list(rig.items())[1]
    assert (recording.attributes["terms"], recording.attributes["citation"]) == ("CC0", "Somebody (2020)")
    assert recording.bearing.bsf == pytest.approx(fault_orders(13, 3.5, 25.6, 15)["bsf"], rel=1e-4)
    ingest_packaged(Path("signal"), signals)
    assert (read_samples(Path("signal")) == samples[1, 2]).all()
    far = packaged_rig("bd_mill.FAR")
    assert [each.bearing_id for each in far] == ["B0", "B3", "B6"]
    assert next(iter(far)).instants == next(iter(rig)).instants
    sides = [
        load_windows("mill.near+far", role, classes=["healthy", "ball"], per_class=2)
        for role in ("source", "test")
    ]
    assert sides[0].inputs.shape == (4, 2, 2048)
    assert set(sides[0].trace["recording"]).isdisjoint(sides[1].trace["recording"])
    with pytest.raises(BearingtwinError, match="did you mean 'near'"):
        packaged_rig("mill.neat")


def test_a_data_set_that_is_not_built_says_how_to_build_it():
    with pytest.raises(BearingtwinError, match="bearing-datasets build paderborn"):
        load_windows("paderborn", "source")
    assert packaged_rig("no_such_set") is None


@given(st.integers(6, 20), st.floats(0.03, 0.15), st.sampled_from([0, 15, 40]))
def test_fault_orders_give_a_bearing_with_those_orders(balls, ratio, angle):
    orders = fault_orders(balls, ratio, 1, angle)
    bearing = bearing_of(orders["bpfo"], orders["bpfi"], orders["bsf"])
    assert {name: getattr(bearing, name) for name in orders} == pytest.approx(orders, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "rig", "files"),
    [
        ("cwru", "cwru", {"97.mat": "97.mat", "130.mat": "130.mat"}),
        ("hit_sm", "hit", {"IR2_600.mat": "SpectraQuest MFS dataset/IR2_600.mat"}),
        ("uestc", "uestc", {"O_800_1.mat": "Data/O_800/O_800_1.mat"}),
    ],
)
def test_the_packages_copies_equal_our_own(real_data, name, rig, files):
    for file, place in files.items():
        Path("raw", place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(real_data / rig / file, Path("raw", place))
    if name == "cwru":
        header, *rows = (
            (Path(bearing_datasets.__file__).parent / "datasets/cwru/files.csv").read_text().splitlines()
        )
        Path("definition/files.csv").write_text(
            "\n".join([header, *(r for r in rows if set(r.split(",")) & set(files))])
        )
    build(name, None)
    ours = {each.label: (each, public) for each, public in catalogue(rig).items() if public.file in files}
    theirs = packaged_rig(f"bd_{name}")
    assert len(theirs) == len(files)
    for recording, signals in theirs.items():
        own, public = ours[recording.label]
        ingest_packaged(Path("theirs"), signals)
        ingest(Path("ours"), public, Path("data"))
        assert (read_samples(Path("theirs")) == read_samples(Path("ours"))).all()
        assert SIGNAL.details(Path("theirs"))["sample_rate_hz"] == public.sample_rate_hz
        assert recording.rpm == pytest.approx(own.rpm, rel=0.01)
        if name != "uestc":
            assert recording.bearing.fault_orders == pytest.approx(own.bearing.fault_orders, rel=1e-3)
        if name == "cwru":
            assert (recording.instants, recording.fault_size) == (own.instants, own.fault_size)
            assert recording.clock_position == own.clock_position


def test_a_sheet_must_give_a_public_file_its_own_rate():
    for name in ("98.mat", "resampled.mat"):
        savemat(name, {"X098_DE_time": np.random.default_rng(0).standard_normal((5000, 1))})

    def read(name, rate):
        ingest_own(Path("signal"), OwnFile(name, Path(name), None, rate), Path("memory"))

    with pytest.raises(BearingtwinError, match="sampled at 48000 Hz, but the sheet gives 12000"):
        read("98.mat", 12_000)
    read("98.mat", 48_000)
    read("resampled.mat", 12_000)


def test_a_renamed_public_file_is_known_by_its_content(real_data):
    shutil.copyfile(real_data / "cwru" / "97.mat", "normal.mat")
    with pytest.raises(BearingtwinError, match=r"is 97\.mat of the data set cwru"):
        ingest_own(Path("signal"), OwnFile("normal.mat", Path("normal.mat"), "DE", 12_000), Path("memory"))
