"""Both tutorials, followed in an empty folder with the wheel, and without any real recording."""

import os
import sys
from pathlib import Path

import pandas as pd
import pytest
from projects import RESULTS, ROOT, Installed
from tutorials import follow, shows


def followed(name, root):
    user = Installed(root)
    environment = {key: value for key, value in os.environ.items() if key != "BEARINGTWIN_DATA"} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(user.site),
    }
    follow(ROOT / "docs" / name, user.folder, environment)
    return user.folder


def test_the_analysts_tutorial(tmp_path):
    folder = followed("tutorial-analyst.md", tmp_path)
    assert [path.read_bytes()[:4] for path in folder.glob("evidence/*")] == [b"\x89PNG"]
    assert "Outer-race defect" in (folder / "pump.html").read_text()


def test_the_researchers_tutorial(tmp_path):
    folder = followed("tutorial-researcher.md", tmp_path)
    accuracies = pd.read_parquet(folder / RESULTS / "runs.parquet").groupby("method")["accuracy"].mean()
    assert (accuracies > 0.45).all(), "the page says that every method is well above chance"
    assert "MinEntropy" in (folder / "results" / "cross_rig.html").read_text()
    assert not (folder / "data").exists()


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("a.csv: outer at 88.4 Hz\n| ddatn | **66.2 ± 7.4** |", True),
        ("a.csv: … Hz, 3 files", True),
        ("a.csv: inner at 88.4 Hz", False),
        ("a.csv: … Hz, 4 files", False),
        ("| ddatn | 66.2 ± 7.4 |\na.csv: outer", False),
    ],
)
def test_shown_output_must_have_the_same_words_in_the_same_order(shown, expected):
    assert shows(shown, "a.csv: outer at 88.6 Hz, 3 files\nmore\n| ddatn   | 61.0 ± 10.2 |\n") is expected


@pytest.mark.parametrize(
    ("page", "problem"),
    [
        ("Run:\n```sh\nfalse\ntrue\n```", "line 2 failed"),
        (
            "Save it as `a.txt`:\n```yaml\nouter\n```\n```sh\ncat a.txt\n```\n```text\ninner\n```",
            "line 8 shows",
        ),
        ("Try:\n```python\nprint()\n```", "is no file, command or output"),
    ],
)
def test_a_page_that_has_drifted_fails(page, problem, tmp_path):
    (tmp_path / "page.md").write_text(page)
    with pytest.raises(AssertionError, match=problem):
        follow(tmp_path / "page.md", tmp_path, None)
