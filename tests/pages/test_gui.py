"""The GUI, as `bearingtwin gui` serves it, in a browser at the sizes of a laptop and of a phone."""

import os
import re
import time
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from pages.chromium import faults_of
from pages.gui_user import BPFI, BPFO, RATE_HZ, RPM, SIZES, User, ends_soon, long_run, served, vibration
from playwright.sync_api import expect
from scipy.io import savemat

from bearingtwin.cli.main import main
from bearingtwin.gui.fields import FIELDS
from bearingtwin.twin.files import diagnose_file
from bearingtwin.twin.requests import Request

pytestmark = pytest.mark.xdist_group("gui")
expect.set_options(timeout=30_000)
SHAFT_HZ = RPM / 60
KNOWN = {"rate": "12000", "rpm": "1500", "designation": "6205"}
MARKUP = "<img src=x onerror=alert(1)>"
DAYS = range(1, 16)


def on_day(day):
    """An outer-race defect appears on the eleventh day, and grows."""
    return vibration(BPFO * (day > 10), seconds=1, strength=0.4 * (day - 9), seed=day)


@pytest.fixture(scope="module")
def servers():
    with ExitStack() as stack:
        yield stack, []


@pytest.fixture
def server(servers, tmp_path_factory):
    """The one server that all tests share, unless a test has ended it."""
    stack, started = servers
    if not started or started[-1].process.poll() is not None:
        scratch = tmp_path_factory.mktemp("scratch")
        address, process = stack.enter_context(served(env=os.environ | {"TMPDIR": str(scratch)}))
        started.append(SimpleNamespace(address=address, process=process, scratch=scratch))
    return started[-1]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    savemat(folder / "inner.mat", {"fan_end": vibration(seed=1), "drive_end": vibration(BPFI)})
    savemat(folder / "outer.mat", {"z20": vibration(BPFO)})
    (folder / "route").mkdir()
    (folder / "route" / "notes.pdf").write_bytes(b"%PDF-1.7")
    for day in DAYS:
        np.save(folder / "route" / f"pump_2024-05-{day:02}.npy", on_day(day))
    return folder


@pytest.fixture(scope="module")
def tab(browser):
    """The tab that serves all tests, and a list of its script errors and its requests to the outside."""
    with browser.new_page(reduced_motion="reduce") as page:
        yield page, faults_of(page)


@pytest.fixture(params=SIZES)
def user(request, tab, server):
    """The page stays loaded from test to test, which saves much time. Choosing a file resets the rest."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size(SIZES[request.param])
    if not page.url.startswith(server.address):
        page.goto(server.address)
    page.locator("[data-reset]").dispatch_event("click")
    (user := User(page)).open("Diagnose")
    yield user
    too_wide = (
        "parts => parts.filter(each => each.scrollWidth > each.clientWidth).map(each => each.className)"
    )
    assert not page.locator("html, .fields, .results").evaluate_all(too_wide)
    assert not faults


def test_the_verdicts_own_spectrum_is_shown_and_can_be_read_zoomed_and_overlaid(user, files):
    user.choose(files / "inner.mat")
    user.enter(KNOWN | {"rpm": "1440"})  # 4 % low
    user.field("rate").press("Enter")
    headline = user.view.locator(".headline")
    expect(headline).to_have_text("Inner-race defect")
    assert user.sees(headline)
    expect(user.view.locator(".facts")).to_contain_text(re.compile(r"Speed1(49|50)\d r/min, inferred"))
    expect(user.view.locator(".facts dt")).to_have_text(["Confidence", "Severity", "Speed"])
    assert user.rows("Defects")[0][-1] == "drive_end"

    # The curve is the verdict's, and the cursors stand at the true speed's frequencies, not the typed one's.
    used = diagnose_file(Request(files / "inner.mat", 1440, "6205", None, RATE_HZ)).diagnosis.spectrum
    chart, bpfi_hz = user.chart("Envelope spectrum"), BPFI * SHAFT_HZ
    assert user.sees(chart.plot)
    ((hertz, depth),) = chart.curves()
    assert depth == pytest.approx(np.interp(hertz, used.hertz, used.depth), abs=1e-4)
    assert depth.max() == pytest.approx(used.depth[used.hertz < hertz[-1]].max())
    for expected_hz in (bpfi_hz, 2 * bpfi_hz, BPFO * SHAFT_HZ):
        assert np.abs(chart.marks() / expected_hz - 1).min() < 0.01
    second = user.rows("Envelope spectrum")[1]
    assert float(second[2]) == pytest.approx(2 * bpfi_hz, abs=0.3)
    assert [float(cell.split()[2]) for cell in second[-3:-1]] == pytest.approx(
        [2 * bpfi_hz - SHAFT_HZ, 2 * bpfi_hz + SHAFT_HZ], abs=0.3
    )

    mouse = user.page.mouse
    mouse.move(*chart.pixel(100))
    mouse.down()
    mouse.move(*chart.pixel(200), steps=2)
    mouse.up()
    low, high = chart.state("plot.layout.xaxis.range")
    assert (low, high) == pytest.approx((100, 200), abs=3)
    assert chart.state("plot.layout.xaxis2.range") == pytest.approx(
        [low / SHAFT_HZ, high / SHAFT_HZ], rel=0.01
    )
    mouse.move(*chart.pixel(bpfi_hz + SHAFT_HZ + 0.3))
    readout = chart.element.locator(".readout")
    expect(readout).to_have_text(
        re.compile(r"^160\.\d\d Hz, 6\.(3[6-9]|4[0-6])\d orders: depth of modulation 0\.\d+$")
    )
    user.page.wait_for_timeout(300)  # or it would be a double click
    mouse.click(*chart.pixel(bpfi_hz + SHAFT_HZ + 0.3))
    expect(chart.element.locator(".base")).to_have_value(re.compile(r"^160\."))
    assert float(user.rows("Envelope spectrum")[1][1]) == pytest.approx(2 * (bpfi_hz + SHAFT_HZ), abs=0.5)
    chart.element.get_by_label("BPFO").first.uncheck()
    assert np.abs(chart.marks() / (BPFO * SHAFT_HZ) - 1).min() > 0.1

    # An overlay of another defect has its peak elsewhere, and changes neither the scale nor the verdict.
    chart.element.get_by_role("button", name="Reset the zoom").click()
    assert chart.state("plot.layout.xaxis.range")[0] == 0
    heights = chart.state("plot.layout.yaxis.range")
    user.view.locator(".overlay select").select_option("outer")
    user.press("Overlay")
    (hertz, depth), _ = chart.curves()
    assert hertz[depth.argmax()] == pytest.approx(BPFO * SHAFT_HZ, rel=0.01)
    assert chart.state("plot.layout.yaxis.range") == heights
    expect(headline).to_have_text("Inner-race defect")
    chart.element.get_by_label("simulated: outer-race defect").uncheck()
    assert len(chart.curves()) == 1


def test_nothing_of_one_file_carries_over_and_all_that_is_missing_is_asked_at_once(user, files):
    user.choose(files / "inner.mat")
    expect(user.field("channel").locator("option")).to_have_text(
        ["every vibration channel", "fan_end", "drive_end"]
    )
    user.enter(KNOWN | {"channel": "fan_end", "unit": "g", "vanes": "7"})
    user.press("Diagnose")
    expect(user.view.locator(".headline")).to_have_text("No bearing defect detected")
    expect(user.view.locator(".facts")).to_contain_text("ISO 20816 zone A")
    user.enter({"rpm": "1490"})
    expect(user.view.locator(".outdated")).to_be_visible()

    user.choose(files / "outer.mat")
    expect(user.view.locator(".result")).to_be_empty()
    assert {user.field(name).input_value() for name in (*KNOWN, "channel", "unit", "vanes")} == {""}
    questions = user.problems()
    assert list(questions) == ["rate", "rpm", "designation"]
    assert questions["rate"].startswith("outer.mat does not state its sample rate")
    user.press("Diagnose")
    assert user.problems() == questions
    expect(user.view.locator(".result")).to_be_empty()

    user.press("Use the same settings as for inner.mat")
    user.press("Diagnose")
    expect(user.view.locator(".headline")).to_have_text("Outer-race defect")


@pytest.mark.parametrize("user", ["phone"], indirect=True)
def test_a_tacho_and_orders_do_for_speed_and_bearing_and_the_users_text_stays_text(user):
    times = np.arange(3 * RATE_HZ) / RATE_HZ
    columns = [times, vibration(BPFO), 5.0 * (2 * times * SHAFT_HZ % 1 < 0.3)]
    text = f"time,{MARKUP} (g),pickup\n" + "\n".join(
        f"{t:.8f},{a:.4f},{p:g}" for t, a, p in zip(*columns, strict=True)
    )
    user.choose({"name": f"{MARKUP}.csv", "mimeType": "text/csv", "buffer": text.encode()})
    assert list(user.problems()) == ["rpm", "designation"]
    expect(user.field("rate")).to_have_attribute("placeholder", "12000 (from the file)")
    user.enter({"tacho": "pickup", "pulses": "2", "known_by": "orders", "bpfo": "89,6", "bpfi": "135,4"})
    user.press("Diagnose")
    assert "not in Hz" in user.problems()["bpfi"]
    user.enter({"bpfo": str(BPFO), "bpfi": str(BPFI)})
    user.press("Diagnose")
    expect(user.view.locator(".result h2")).to_have_text(f"Outer-race defect {MARKUP}.csv")
    expect(user.view.locator(".facts")).to_contain_text("1500 r/min, measured by the tacho")
    assert user.rows("Defects")[0][-1].startswith(MARKUP)


def test_several_files_give_a_trend_and_each_leads_to_its_evidence(user, files):
    user.open("Trend")
    user.choose(sorted((files / "route").iterdir(), reverse=True))
    assert list(user.problems()) == ["rate", "rpm", "designation"]
    user.enter(KNOWN | {"unit": "g"})
    user.press("Show the trend")
    expect(user.view.locator(".headline")).to_have_text("Alarm: outer-race defect")
    expect(user.view.locator(".verdict")).to_contain_text("since 2024-05-11")
    assert [row[0] for row in user.rows("Files that could not be used")] == ["notes.pdf"]
    chart = user.chart("R.m.s. levels")
    days, levels = chart.state("[plot.data[0].x, plot.data[0].y]")
    assert days == [f"2024-05-{day:02}T00:00:00" for day in DAYS]
    assert levels == pytest.approx([on_day(day).std() for day in DAYS], rel=0.001)
    latest, step = user.chart("Waterfall of envelope spectra").state(
        "[plot.data[0].z.at(-1), plot.data[0].dx]"
    )
    assert np.argmax(latest) * step == pytest.approx(BPFO, rel=0.06)

    if user.page.viewport_size == SIZES["laptop"]:  # once, since it is slow to draw
        user.view.get_by_label("Title for a report").fill("<b>pump")
        report = user.download("Download report").read_text()
        assert "&lt;b&gt;pump" in report
        assert "cannot read notes.pdf" in report
    user.view.get_by_text("Every measurement").click()
    user.view.get_by_role("button", name="Show the evidence").last.click()
    expect(user.view.locator(".result h2")).to_have_text("Outer-race defect pump_2024-05-15.npy")
    user.page.go_back()
    expect(user.view.locator(".headline")).to_have_text("Alarm: outer-race defect")


def test_a_file_that_is_too_short_has_changed_on_disk_or_is_no_recording(user, tmp_path):
    savemat(path := tmp_path / "pump.mat", {"x": (short := vibration(seconds=0.2))})
    user.choose(path)
    user.enter(KNOWN)
    user.press("Diagnose")
    expect(user.view.locator(".verdict")).to_contain_text("The recording is too short")
    assert user.chart("Waveform").curves()[0][1].max() == pytest.approx(short.max() - short.mean())
    path.write_bytes(b"%PDF-1.7")
    os.utime(path, (0, time.time() + 10))
    user.press("Diagnose")
    assert user.problems() == {"file": "pump.mat has changed or moved since you chose it. Choose it again."}
    assert user.sees(user.view.locator(".problem"))
    user.choose(path)
    assert user.problems()["file"].startswith("Cannot read pump.mat: its format is not read")
    os.truncate(path, 201 * 10**6)
    user.choose(path)
    assert "limit of 200 MB" in user.problems()["file"]


def test_bad_values_are_marked_at_once_in_their_own_fields_on_the_screen(user):
    user.open("Test bench")
    wrong = {
        "bearing.ball_diameter_mm": (
            "50",
            "At most 13.35 mm, for 9 balls to fit on a pitch diameter of 39.04 mm.",
        ),
        "rpm": ("1,500", "1,500 could be 1500 or 1.500; write one of these."),
        "load_n": ("", "Enter a value."),
        "seconds": ("3600", "This must be at most 20."),
        "measurement.gain": ("high", "Enter a number."),
    }
    user.enter({"catalogue": ""} | {name: value for name, (value, _) in wrong.items()})
    user.press("Simulate")
    assert user.problems() == {name: message for name, (_, message) in wrong.items()}
    assert user.sees(user.view.locator(".problem").first)
    assert user.sees(user.view.locator(".failure"))
    expect(user.view.locator(".failure")).to_contain_text("Length (s); Gain")

    # A field at the far end of the form, in a fold that is closed.
    user.press("Back to the default settings")
    assert not user.problems()
    user.enter({"solver.settle_s": "99"})
    user.view.get_by_text("Solver", exact=True).click()
    user.field("rpm").press("Enter")
    user.wait()
    assert user.problems() == {"solver.settle_s": "This must be at most 10."}
    assert user.sees(user.view.locator(".problem"))


def test_the_benchs_settings_give_the_command_lines_signal(user, tmp_path):
    user.open("Test bench")
    for button in ("Add a defect", "Add a defect", "Remove this defect"):
        user.press(button)
    user.enter({"use.gear": True})
    user.enter({"dynamics.resonance_hz": "4 000"})
    user.press("Add a mode of the housing")
    names = user.view.locator("form [name]").evaluate_all("fields => fields.map(field => field.name)")
    unoffered = FIELDS.keys() - {re.sub(r"\.\d\.", ".#.", name) for name in names}
    assert unoffered == {"rpm.start", "load_n.start"}  # which are the speed and the load themselves
    user.enter({"rpm": "1500", "use.rpm": True, "seconds": "0.2", "sensor": "wireless_mems"})
    user.enter({"defects.1.location": "inner", "defects.1.kind": "spall", "defects.1.width_mm": "2,5"})
    changes = [
        *("defects.1.kind=spall", "defects.1.width_mm=2.5", "dynamics.resonance_hz=4000", "machine.gear={}"),
        *(
            "modes=[{frequency_hz: 1400}]",
            "rpm={start: 1500, end: 2400, over_s: 1}",
            "machine.sensor=wireless_mems",
        ),
    ]
    options = ["--bearing=6205", "--rpm=1500", "--seconds=0.2", "--fault=outer", "--fault=inner"]
    same = tmp_path / "same.csv"
    assert main(["simulate", *options, *(f"--set={each}" for each in changes), f"--output={same}"]) == 0
    assert user.download("Download signal").read_bytes() == same.read_bytes()
    user.enter({"use.rpm": False})
    user.press("Simulate")
    expect(user.view.locator(".headline")).to_have_text("Simulated: inner-race defect and outer-race defect")
    expect(user.chart("Envelope spectrum").element).to_contain_text(f"BPFO {BPFO * SHAFT_HZ:.1f} Hz")


def test_a_long_run_can_be_cancelled(user, server):
    solver = long_run(user, server.process)
    assert user.sees(user.view.get_by_role("button", name="Cancel"))
    user.press("Cancel")
    assert ends_soon([solver], server.scratch)
    expect(user.view.locator(".failure, .result")).to_have_text(["", ""])
    expect(user.view.get_by_role("button", name="Simulate")).to_be_visible()


# This comes late, since a reloaded page has to load Plotly again for its next plot.
def test_reload_and_back_keep_the_bearing_and_the_defects(user):
    geometry = {"bearing.balls": "8", "bearing.ball_diameter_mm": "7,9", "bearing.pitch_diameter_mm": "34.5"}
    user.enter({"known_by": "dimensions", **geometry, "rate": "12000"})
    user.open("Test bench")
    user.press("Add a defect")
    user.enter(bench := {"catalogue": "", **geometry, "defects.1.location": "cage", "rotor.phase_deg": "30"})
    user.page.reload()
    user.page.goto("about:blank")
    user.page.go_back()
    for name, value in bench.items():
        expect(user.field(name)).to_have_value(value)
        expect(user.field(name)).to_be_visible()
    sent = yaml.safe_load(user.download("Sweep config").read_text())["simulated_rigs"]["my_bench"]["base"]
    assert [sent["bearing"][name.removeprefix("bearing.")] for name in geometry] == [8, 7.9, 34.5]
    assert [each["location"] for each in sent["defects"]] == ["outer", "cage"]
    user.page.go_back()
    expect(user.field("known_by")).to_have_value("dimensions")
    assert [user.field(name).input_value() for name in (*geometry, "rate")] == [*geometry.values(), ""]


def test_it_listens_on_loopback_alone(server):
    listening = [each for each in server.process.net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


@pytest.mark.parametrize(("user", "ending"), [("laptop", "terminate"), ("phone", "kill")], indirect=["user"])
def test_no_run_outlives_the_server(user, server, ending):
    long_run(user, server.process)
    started = server.process.children(recursive=True)
    getattr(server.process, ending)()
    assert ends_soon([server.process, *started], server.scratch)
    expect(user.view.locator(".failure")).to_contain_text("bearingtwin gui")
    assert user.sees(user.view.locator(".failure"))
