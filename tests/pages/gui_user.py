"""Drives the GUI as a user does, and makes recordings whose truth is known in closed form."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import expect

SIZES = {"laptop": {"width": 1366, "height": 650}, "phone": {"width": 390, "height": 700}}
FIRST_USE_MS = 600_000  # may install OpenModelica
RATE_HZ, RPM = 12_000, 1500
BPFO, BPFI = 3.5848, 5.4152  # of a 6205, as CWRU publishes them


def vibration(order=None, seconds=3.0, rpm=RPM, strength=1.0, seed=0):
    """Noise, a tone at 1×, and ringing impacts at `order`. Those at BPFI swell once a turn."""
    random, times = np.random.default_rng(seed), np.arange(round(seconds * RATE_HZ)) / RATE_HZ
    turns = times * rpm / 60
    signal = 0.05 * random.standard_normal(len(times)) + 0.02 * np.sin(2 * np.pi * turns)
    if order:
        since_s = (turns * order % 1) / (order * rpm / 60)
        swell = 1 + 0.6 * np.cos(2 * np.pi * turns) * (order == BPFI)
        signal += strength * swell * np.exp(-900 * since_s) * np.sin(2 * np.pi * 3000 * since_s)
    return signal


@contextmanager
def served(**popen):
    """Yield the address of a new `bearingtwin gui`, and its process."""
    command = [sys.executable, "-m", "bearingtwin", "gui"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            yield process.stdout.readline().split()[1], process
        finally:
            if process.poll() is None:
                process.terminate()


class User:
    def __init__(self, page):
        self.page = page
        self.view = page.locator("main:not([hidden])")

    def open(self, view):
        self.page.get_by_role("navigation").get_by_role("link", name=view).click()
        expect(self.page.locator("nav [aria-current]")).to_have_text(view)

    def field(self, name):
        return self.view.locator(f"[name='{name}']")

    def enter(self, values):
        """Type into fields or choose from lists, after opening any fold that hides them."""
        for name, value in values.items():
            field = self.field(name)
            tag = field.evaluate(
                """field => {
                    for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
                    return field.type;
                }"""
            )
            {"select-one": field.select_option, "checkbox": field.set_checked}.get(tag, field.fill)(value)

    def choose(self, files):
        self.field("file").set_input_files(files)
        self.wait()

    def press(self, name):
        self.view.get_by_role("button", name=name, exact=True).first.click()
        self.wait()

    def wait(self):
        """Wait until no task runs."""
        self.view.locator(".working").evaluate(
            """(working, limit) => working.hidden || new Promise((done, late) => {
                new MutationObserver(() => working.hidden && done()).observe(working, {attributes: true});
                setTimeout(late, limit);
            })""",
            FIRST_USE_MS,
        )

    def download(self, name):
        with self.page.expect_download(timeout=FIRST_USE_MS) as started:
            self.press(name)
        return Path(started.value.path())

    def problems(self):
        """The message beside each field that is marked."""
        return self.view.evaluate(
            """view => Object.fromEntries([...view.querySelectorAll("form [aria-invalid]")].map(field =>
                [field.name, document.getElementById(field.getAttribute("aria-describedby")).textContent]))"""
        )

    def rows(self, title):
        table = self.view.locator(".table, .chart").filter(has=self.page.get_by_role("heading", name=title))
        return table.first.evaluate(
            "part => [...part.querySelectorAll('tbody tr')].map(tr => [...tr.cells].map(c => c.textContent))"
        )

    def chart(self, title):
        return Chart(self.page, self.view.locator(f".chart:has([aria-label='{title}'].plot)"))

    def sees(self, locator):
        """Whether all of an element is on the screen, with nothing in front of it."""
        return locator.evaluate(
            """element => {
                const {left, right, top, bottom} = element.getBoundingClientRect();
                const inFront = y => document.elementFromPoint((left + right) / 2, y);
                return right <= innerWidth && [top + 2, bottom - 2].every(y => element.contains(inFront(y)));
            }"""
        )


class Chart:
    def __init__(self, page, element):
        self.page, self.element, self.plot = page, element, element.locator(".plot")
        self.plot.locator(".main-svg").first.wait_for()

    def state(self, expression):
        """Evaluate an expression of Plotly's `plot`, once what was asked for is drawn."""
        frames = "await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        return self.plot.evaluate(f"async plot => {{ {frames}; return {expression}; }}")

    def curves(self):
        """The drawn curves as arrays of x and y, from the back to the front."""
        drawn = self.state(
            "plot.data.filter(each => each.hoverinfo === 'none').map(each => [each.x, each.y])"
        )
        return [np.array(each) for each in drawn]

    def marks(self):
        """Where vertical lines stand."""
        lines = "plot.data.filter(each => each.hoverinfo === 'skip' && each.mode === 'lines')"
        return np.unique(self.state(f"{lines}.flatMap(each => each.x).filter(Boolean)"))

    def pixel(self, x):
        self.plot.scroll_into_view_if_needed()
        (low, high), box = (
            self.state("plot.layout.xaxis.range"),
            self.plot.locator(".nsewdrag").first.bounding_box(),
        )
        return box["x"] + (x - low) / (high - low) * box["width"], box["y"] + box["height"] / 2


def long_run(user, server):
    """Start a simulation that would take long, and return its solver's process."""
    user.open("Test bench")
    user.enter({"seconds": "20", "solver.rate_hz": "900000"})
    user.view.get_by_role("button", name="Simulate").click()
    expect(user.view.locator(".stage")).to_have_text("Simulating", timeout=FIRST_USE_MS)
    deadline = time.monotonic() + 60
    while not (solvers := [each for each in server.children(recursive=True) if each.name() == "Bench"]):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return solvers[0]


def ends_soon(processes, scratch):
    """Whether the processes end, and the tasks' files go, long before the work would be done."""

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 5
    while (
        left := any(map(alive, processes)) or any(scratch.glob("bearingtwin*"))
    ) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not left
