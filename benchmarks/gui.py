"""Times every action of the GUI in Chromium, on small and on large input. docs/gui.md gives the figures.

PYTHONPATH=tests python benchmarks/gui.py
"""

import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
from pages.chromium import launched
from pages.gui_user import BPFO, SIZES, User, served, vibration
from playwright.sync_api import sync_playwright

KNOWN = {"rate": "12000", "rpm": "1500", "designation": "6205", "unit": "g"}


def cpu_s(processes):
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def recordings(folder):
    """Yield a name, the view, and the files."""
    np.save(short := folder / "short.npy", vibration(BPFO, 10).astype(np.float32))
    yield "10 s at 12 kHz", "Diagnose", [short]
    np.save(long := folder / "long.npy", np.tile(vibration(BPFO, 100).astype(np.float32), 41))
    yield "68 min, 197 MB", "Diagnose", [long]
    for count in (20, 2000):
        paths = [folder / f"{count}_run{number}.npy" for number in range(count)]
        for number, path in enumerate(paths):
            np.save(path, vibration(BPFO * (number > 0.7 * count), 1, seed=number).astype(np.float32))
        yield f"{count} files of 1 s", "Trend", paths


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        served() as (address, server),
        sync_playwright() as playwright,
    ):
        browser = launched(playwright)
        page = browser.new_page(viewport=SIZES["laptop"], reduced_motion="reduce")
        page.set_default_timeout(600_000)
        user = User(page)

        def used():
            own = [server, *server.children(recursive=True)]
            others = [each for each in psutil.Process().children(recursive=True) if each not in own]
            return np.array([cpu_s(own), cpu_s(others), time.perf_counter()])

        @contextmanager
        def timed(name):
            before = used()
            yield
            print("| {} | {:.1f} | {:.1f} | {:.1f} |".format(name, *(used() - before)), flush=True)

        def show(button, plot):
            user.press(button)
            assert not user.problems()
            user.chart(plot).state("0")

        print("| Action | Server's CPU (s) | Browser's CPU (s) | Clock (s) |\n|---|---|---|---|")
        with timed("Open the page"):
            page.goto(address)
        user.open("Test bench")
        user.download("Sweep config")  # which waits until the server has loaded its libraries
        print(f"| Start the server | {used()[0]:.1f} | | |")
        for seconds, rate in (("2", "12000"), ("20", "102400")):
            user.enter({"seconds": seconds, "sample_rate_hz": rate})
            with timed(f"Simulate {seconds} s at {rate} Hz"):
                show("Simulate", "Waveform")
            with timed("Show all of its waveform"):
                user.chart("Waveform").element.get_by_role("button", name="Show all").click()
                user.chart("Waveform").state("0")
            with timed("Download signal"):
                user.download("Download signal")
        with timed("Sweep config"):
            user.download("Sweep config")
        for name, view, paths in recordings(Path(folder)):
            user.open(view)
            with timed(f"Choose {name}"):
                user.choose(paths)
            user.enter(KNOWN)
            if view == "Diagnose":
                with timed("Diagnose"):
                    show("Diagnose", "Waveform")
                with timed("Overlay"):
                    show("Overlay", "Waveform")
            else:
                with timed("Show the trend"):
                    show("Show the trend", "Velocity, 10 to 1,000 Hz")
                with timed("Download report"):
                    user.download("Download report")


if __name__ == "__main__":
    main()
