"""The manual's example of a network and a method, run from an installed wheel in an empty folder."""

import copy
import html
import json
import re
import shlex
import shutil
from collections import Counter

import pandas as pd
import toy
from projects import RESULTS, ROOT, Installed
from scipy.io import wavfile

from bearingtwin import Model, Scores, load_windows, train

EXAMPLE = ROOT / "docs" / "examples" / "mine.py"


def test_the_manual_shows_the_tested_file():
    assert len(EXAMPLE.read_text().splitlines()) < 60
    assert EXAMPLE.read_text() in (ROOT / "docs" / "own-methods.md").read_text()


def test_own_code_trains_its_report_reproduces_it_and_an_edit_reruns_its_runs(tmp_path, monkeypatch):
    user = Installed.with_own_code(tmp_path)
    user.run("run", "cross_rig")
    results = user.folder / RESULTS
    runs = pd.read_parquet(results / "runs.parquet").set_index("method")
    assert (runs.loc[["source_only", "DANN"], "accuracy"] > 0.8).all()
    curves = pd.read_parquet(results / "curves.parquet").query("quantity == 'domain'")
    assert curves["value"].nunique() > 10
    assert list(results.glob("tsne/*/DANN_seed_0.png"))

    page = (user.folder / "results/cross_rig.html").read_text()
    command, settings = (
        html.unescape(re.search(rf'(?s)id="{name}">(.*?)</pre>', page)[1]) for name in ("command", "config")
    )
    colleague = copy.copy(user)
    (folder := tmp_path / "colleague").mkdir()
    colleague.folder = folder
    for path in (*user.folder.glob("*.wav"), user.folder / "sheet.csv", user.folder / "mine.py"):
        shutil.copy(path, folder)
    (folder / "rerun.yaml").write_text(settings)
    colleague.run(*shlex.split(command)[1:])
    agreed = "cross_rig/full: agree. Runs: 2 with the same predictions.\n"
    assert colleague.run("compare", str(user.folder), "rerun") == agreed

    path = next(results.glob("models/DANN/*/*/*.safetensors"))
    wavfile.write(user.folder / "new.wav", 12_000, toy.vibration("outer", 1500, seed=9))
    assert "--network" in user.run("predict", str(path), "new.wav", status=1)
    answer = user.run("predict", str(path), "new.wav", "--network", "mine.py:CNN", "--json")
    assert json.loads(answer)[0]["predicted"] == "outer"

    monkeypatch.chdir(user.folder)
    rigs = {"source": "lab", "target": "plant", "test": "plant"}
    source, target, test = (load_windows(rig, role, config="config.yaml") for role, rig in rigs.items())
    model = train(source, target, method="mine.py:DANN", config="config.yaml")
    assert (
        model.probabilities(test.inputs) == Model.load(path, "mine.py:CNN").probabilities(test.inputs)
    ).all()
    scores = Scores(results)
    scores.add(model, source, test, method="again")
    assert re.search(r"(?s)DANN.*again", scores.write("compared"))

    def would_train(old, new):
        (user.folder / "mine.py").write_text(EXAMPLE.read_text().replace(old, new))
        return Counter(
            re.findall(r"output: \S+/models/(\w+)/seed", user.run("run", "cross_rig", "--dry-run"))
        )

    assert would_train("# (batch, features)", "# the features") == {}
    assert would_train("5 * batch", "10 * batch") == {"DANN": 1}
    assert would_train("MaxPool1d(2)", "MaxPool1d(4)") == {"DANN": 1, "source_only": 1}
    assert user.installation_is_unchanged()
