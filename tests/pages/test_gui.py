"""The GUI, as `bearingtwin gui` serves it, in a browser."""

import io
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from bearingtwin.cli.main import main
from bearingtwin.gui.app import create_app
from bearingtwin.workflow.config import load_config

pytestmark = pytest.mark.xdist_group("gui")
FIRST_USE_MS = 600_000  # may install OpenModelica and build a twin
SIMULATE = ["simulate", "--bearing", "6205", "--rpm", "1500"]


@pytest.fixture(scope="module")
def server():
    with subprocess.Popen(
        [sys.executable, "-m", "bearingtwin", "gui"], stdout=subprocess.PIPE, text=True
    ) as process:
        yield process.stdout.readline().split()[1], process.pid
        process.terminate()


@pytest.fixture
def bench(page, server):
    page.goto(server[0])
    page.fill("[name=rpm]", "1500")
    return page


def press(page, name):
    page.get_by_role("button", name=name).click()
    expect(page.locator("#working")).to_be_hidden(timeout=FIRST_USE_MS)


def download(page, name):
    with page.expect_download(timeout=FIRST_USE_MS) as started:
        press(page, name)
    return Path(started.value.path())


def test_two_defects_simulate_and_download_as_on_the_command_line(bench, tmp_path):
    press(bench, "Add a defect")
    bench.select_option("[name='defects.1.location']", "ball")
    bench.fill("[name='defects.1.width_mm']", "0,5")
    bench.get_by_role("button", name="Simulate").click()
    expect(bench.locator("progress")).to_be_visible()
    expect(bench.locator("#picture")).to_be_visible(timeout=FIRST_USE_MS)
    faults = ["--fault", "outer", "--fault", "ball", "--set", "defects.1.width_mm=0.5"]
    assert main([*SIMULATE, *faults, "--output", str(tmp_path / "same.csv")]) == 0
    assert download(bench, "Download signal").read_bytes() == (tmp_path / "same.csv").read_bytes()
    (point,) = load_config([download(bench, "Sweep config")]).settings.simulated_rigs["my_bench"].points()
    assert (point.rpm, point.label, point.fault_size_mm) == (1500, "outer+ball", 0.5)


def test_an_upload_is_overlaid_and_diagnosed_and_its_name_stays_text(bench, tmp_path):
    assert (
        main([*SIMULATE, "--fault", "inner", "--seconds", "3", "--output", str(tmp_path / "inner.csv")]) == 0
    )
    name = "<img src=x onerror=alert(1)>.csv"
    content = (tmp_path / "inner.csv").read_bytes()
    bench.set_input_files("[name=file]", {"name": name, "mimeType": "text/csv", "buffer": content})
    press(bench, "Overlay and diagnose")
    expect(bench.locator("#verdict")).to_have_text("inner")
    expect(bench.locator("#details")).to_contain_text(name)
    expect(bench.locator("#picture")).to_be_visible()


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("rpm", "fast", "valid number"),
        ("rpm", "1,500", "could be 1500 or 1.500"),
        ("load_n", "-3", "must be from 0"),
        ("defects.0.width_mm", "7", "ball_diameter_mm"),
        ("seconds", "3600", "20"),
        ("bearing.balls", "40", "do not fit"),
    ],
)
def test_a_bad_value_gets_a_message_beside_its_field(bench, field, value, words):
    bench.select_option("[name=catalogue]", "")
    bench.click("summary")
    bench.fill(f"[name='{field}']", value)
    press(bench, "Simulate")
    expect(bench.locator(f"[name='{field}'] + .error")).to_contain_text(words)
    expect(bench.locator("#picture")).to_be_hidden()


def test_a_file_without_a_rate_gets_its_message_beside_that_field(bench):
    content = "\n".join(str((n * 37) % 101 / 7) for n in range(5000)).encode()
    bench.set_input_files("[name=file]", {"name": "bare.txt", "mimeType": "text/plain", "buffer": content})
    press(bench, "Overlay and diagnose")
    expect(bench.locator("[name=rate] + .error")).to_have_text(re.compile("^bare.txt does not state.* here"))


def test_it_listens_on_loopback_alone(server):
    listening = [each for each in psutil.Process(server[1]).net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


def test_every_request_needs_the_token_and_uploads_are_limited(monkeypatch):
    monkeypatch.setattr("bearingtwin.gui.app.MAX_UPLOAD_MB", 1)
    client = create_app("secret").test_client()
    assert client.get("/?token=secret").status_code == 200
    for query in ("", "?token=", "?token=wröng"):
        assert client.get(f"/{query}").status_code == client.post(f"/simulate{query}").status_code == 403
    large = {"file": (io.BytesIO(bytes(2_000_000)), "large.csv")}
    assert client.post("/diagnose?token=secret", data=large).status_code == 413
