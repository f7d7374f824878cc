"""Naming, hashing and loading a user's own code."""

import sys
from pathlib import Path

import pytest
import torch
import toy
from torch import nn

from bearingtwin import BearingtwinError, Method, Model
from bearingtwin.training.methods.dann import DANN
from bearingtwin.training.methods.ddc import DDC
from bearingtwin.training.methods.osbp import OSBP
from bearingtwin.training.model import Origin, new_classifier
from bearingtwin.training.networks.envelope import Envelope
from bearingtwin.training.plugins import built, load_class, source_hash
from bearingtwin.workflow.config import load_config

MINE = """\
from pathlib import Path
from torch import nn
from bearingtwin import Method
from helper import WIDTH
Path("ran").touch()
SCALE = 2
def block(channels): return nn.Conv1d(channels, WIDTH, 2048)
class Net(nn.Sequential):
    def __init__(self, channels, slope=0.1):
        super().__init__(block(channels), nn.LeakyReLU(slope), nn.Flatten())
class Mine(Method):
    def losses(self, batch): return {"size": SCALE * self.model(batch.source).logits.sum()}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site")])
    Path("mine.py").write_text(MINE)
    Path("helper.py").write_text("WIDTH = 4")
    yield
    sys.modules.pop("helper", None)


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("mine.py", "SCALE = 2", "import math\n# a remark\nSCALE  =  2", []),
        ("mine.py", "SCALE = 2", "SCALE = 3", ["Mine"]),
        ("mine.py", "logits.sum", "logits.mean", ["Mine"]),
        ("mine.py", "2048", "1024", ["Net"]),
        ("mine.py", '"ran"', '"run"', ["Net", "Mine"]),
        ("helper.py", "4", "5", ["Net", "Mine"]),
    ],
)
def test_an_edit_changes_the_hash_of_what_it_reaches(file, old, new, changed):
    before = {name: source_hash(f"mine.py:{name}") for name in ("Net", "Mine")}
    edit(file, old, new)
    assert [name for name in before if source_hash(f"mine.py:{name}") != before[name]] == changed
    assert not Path("ran").exists()


def test_a_class_from_an_installed_package():
    (package := Path("site/lab/nets")).mkdir(parents=True)
    Path("site/lab/__init__.py").write_text("open('ran', 'w').close()")
    (package / "__init__.py").write_text("from .wide import Wide")
    (package / "wide.py").write_text("from torch import nn\nclass Wide(nn.Flatten): size = 1")
    before = source_hash("lab.nets:Wide")
    edit(package / "wide.py", "1", "2")
    assert source_hash("lab.nets:Wide") != before
    assert not Path("ran").exists()
    assert load_class("lab.nets:Wide", nn.Module).size == 2


def test_a_config_names_files_from_its_own_folder_and_runs_none(monkeypatch, tmp_path):
    Path("config.yaml").write_text(
        "cross_rig:\n  methods: [ddc, mine.py:Mine]\n  training: {network: ./mine.py:Net}\n"
        "  method_settings: {mine.py:Mine: {rate: 1e-3}, ddc: {trade_off: 2}}"
    )
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    section = load_config([tmp_path / "config.yaml"]).settings.cross_rig
    assert section.training.network == f"{tmp_path}/mine.py:Net"
    assert section.settings_of(section.methods[1]) == {"rate": 0.001}
    assert (section.settings_of("ddc")["trade_off"], section.settings_of("dtn")["trade_off"]) == (2, 1)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"methods": ["mime.py:Mine"]}, "there is no file mime.py"),
        ({"methods": ["mine.py:Mime"]}, "unknown class 'Mime'.*Mine"),
        ({"methods": ["lost:Mine"]}, "no module lost is installed; a file is named as lost.py:Mine"),
        ({"methods": ["mine.py"]}, "your own is named as FILE.py:Class"),
        ({"methods": ["mine.py:Mine", "./mine.py:Mine"]}, "two are called Mine"),
        ({"methods": ["broken.py:Mine"]}, "broken.py, line 2"),
        ({"method_settings": {"Mine": {}}}, "unknown method 'Mine'"),
    ],
)
def test_a_name_that_leads_nowhere_is_refused_before_any_job(settings, cause):
    Path("broken.py").write_text("x = 1\nclass Mine(:")
    with pytest.raises(BearingtwinError, match=cause):
        load_config(overrides={"cross_rig": settings})


def test_a_wrong_kind_of_class_or_setting_is_named():
    with pytest.raises(BearingtwinError, match=r"mine\.py:Net must be a subclass of Method"):
        load_class("mine.py:Net", Method)
    with pytest.raises(BearingtwinError, match=r"'slop'.*It takes: channels, slope"):
        built(load_class("mine.py:Net", nn.Module), {"slop": 1}, channels=1)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (Envelope, {"taps": 0}),
        (Envelope, {"filters": 8.5}),
        (DANN, {"trade_off": "0,5"}),
        (DANN, {"trade_off": None}),
        (OSBP, {"boundary": 50}),
        (DDC, {"bandwidths": []}),
    ],
)
def test_a_built_in_class_names_the_setting_that_is_out_of_its_limits(kind, settings):
    model = [] if kind is Envelope else [new_classifier(Envelope, {}, torch.zeros(2, 1, 256), 2, 4)]
    with pytest.raises(BearingtwinError, match=f"the settings of {kind.__name__}: {next(iter(settings))}: "):
        built(kind, settings, *model)


def test_a_model_runs_only_the_code_that_the_user_names():
    network, windows = load_class("mine.py:Net", nn.Module), torch.randn(3, 2, 2048)
    origin = Origin(
        **{
            "task": "t",
            "method": "m",
            "seed": 0,
            "classes": toy.CLASSES,
            "input": "time",
            "trained_on": "real",
        },
        **{
            "network": f"{Path.cwd()}/mine.py:Net",
            "shape": {"slope": 0.5},
            "windowing": toy.WINDOWING,
            "settings": {},
        },
    )
    (model := Model.of(Method(new_classifier(network, origin.shape, windows, 3, 8)), origin)).save("model")
    Path("ran").unlink()
    edit("mine.py", "SCALE = 2", "SCALE = 3")
    with pytest.raises(BearingtwinError, match=r"has the network 'mine\.py:Net'.*--network"):
        Model.load("model")
    assert not Path("ran").exists()
    for named in ("mine.py:Net", network):
        assert (Model.load("model", named).probabilities(windows) == model.probabilities(windows)).all()
    edit("mine.py", "channels, WIDTH", "channels, 9")
    with pytest.raises(BearingtwinError, match="do not fit the network"):
        Model.load("model", "mine.py:Net")
