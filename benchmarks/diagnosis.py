"""Measures `bearingtwin diagnose`.

python benchmarks/diagnosis.py public      every public recording in BEARINGTWIN_DATA, at three given speeds
python benchmarks/diagnosis.py synthetic   textbook signals of other bearings, speeds and sample rates
python benchmarks/diagnosis.py speed       the first diagnosis, a cached one, and a hundred files
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from tabulate import tabulate

from bearingtwin.bearings import Bearing
from bearingtwin.data.readers import read_signal
from bearingtwin.datasets.catalogue import DATA_SETS, catalogue
from bearingtwin.twin.diagnosis import diagnose

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from twin.machines import Machine, scenes

OUTCOMES = ("right", "inconclusive", "wrong")
# CWRU's faults whose peaks are weak or absent are counted apart.
WEAK = dict.fromkeys(("198", "199", "200"), "198-200") | {str(n): "118-121" for n in range(118, 122)}
# Rolling elements, ball over pitch diameter, r/min, sample rate, seconds.
MACHINES = (
    (7, 0.28, 310, 5000, 8),
    (7, 0.28, 700, 100_000, 3),
    (9, 7.94 / 39.04, 1480, 25_600, 3),
    (9, 7.94 / 39.04, 2100, 5000, 3),
    (20, 0.11, 2950, 20_000, 2),
    (20, 0.11, 5990, 51_200, 1),
)


def outcome(verdict, truth):
    return "right" if verdict == truth else "inconclusive" if verdict == "inconclusive" else "wrong"


def public():
    counts, changed = defaultdict(Counter), []
    for rig in DATA_SETS:
        for recording, file in catalogue(rig).items():
            path = Path(os.environ["BEARINGTWIN_DATA"], rig, file.file)
            if recording.bearing is None or not path.is_file():  # The geometry of some is not published.
                continue
            signal = read_signal(path, file.variable, file.sample_rate_hz)
            results = [
                diagnose(signal.samples, signal.sample_rate_hz, factor * recording.rpm, recording.bearing)
                for factor in (1, 0.97, 1.03)
            ]
            kind = {"inner": "race", "outer": "race"}.get(recording.label, recording.label)
            group = rig, WEAK.get(recording.name, kind) if rig == "cwru" else kind
            counts[group][outcome(results[0].verdict, recording.label)] += 1
            counts[group].update(f"3 % off: {outcome(each.verdict, recording.label)}" for each in results[1:])
            if any(each.verdict != recording.label for each in results):
                verdicts = "/".join(each.verdict for each in results)
                print(f"{recording.id} ({recording.label}): {verdicts}: {results[0].reason}", flush=True)
            if len({each.verdict for each in results} - {"inconclusive"}) > 1:
                changed.append(recording.id)
    columns = [*OUTCOMES, *(f"3 % off: {each}" for each in OUTCOMES)]
    rows = [[*group, *(count[column] for column in columns)] for group, count in sorted(counts.items())]
    print(tabulate(rows, ["rig", "recordings", *columns], "pipe"))
    print(f"Another class at another given speed: {', '.join(changed) or 'none'}")
    print(*(data.caveat for data in DATA_SETS.values() if data.caveat))


def synthetic():
    counts, claims = defaultdict(Counter), []
    for seed, (balls, ratio, rpm, rate, seconds) in enumerate(MACHINES):
        bearing = Bearing(balls=balls, ball_diameter_mm=8, pitch_diameter_mm=8 / ratio)
        for error in (0.97, 1.03):
            machine = Machine(rpm, rate, seconds, 100 * seed + round(100 * error), balls, ratio)
            for name, (truth, make) in scenes(machine).items():
                result = diagnose(make(), rate, error * rpm, bearing)
                counts[name][outcome(result.verdict, truth)] += 1
                if result.confidence:
                    claims.append((result.confidence, result.verdict == truth))
                if result.verdict != truth:
                    print(f"{balls} balls, {rpm} r/min, {rate} Hz, {name}: {result.verdict}: {result.reason}")
    print(
        tabulate(
            [[name, *map(count.__getitem__, OUTCOMES)] for name, count in counts.items()], OUTCOMES, "pipe"
        )
    )
    for low, high in ((0, 0.8), (0.8, 0.95), (0.95, 1)):
        if inside := [claim for claim in claims if low < claim[0] <= high]:
            confidence, right = np.mean(inside, axis=0)
            print(f"{len(inside)} verdicts with a mean confidence of {confidence:.0%}: {right:.0%} right")


def speed():
    from bearingtwin.simulation.cache import cache_root

    with tempfile.TemporaryDirectory() as scratch:
        # A cache of its own, with the user's OpenModelica but no compiled model and no twin.
        cache = Path(scratch, "cache")
        cache.mkdir()
        for folder in cache_root().glob("*"):
            if folder.name not in ("models", "twins"):
                (cache / folder.name).symlink_to(folder)
        source = Path(os.environ["BEARINGTWIN_DATA"], "cwru", "105.mat")
        files = [shutil.copy(source, Path(scratch, f"{number}.mat")) for number in range(100)]
        options = ["--rate", "12000", "--channel", "DE_time"]
        command = ["diagnose", "--bearing", "6205", "--rpm", "1797", *options]
        runs = {
            "first": [*command, files[0]],
            "cached": [*command, files[0]],
            "100 files of 10 s at 12 kHz": [*command, *files],
            "inspect, on the same 100 files": ["inspect", *options, *files],
        }
        for name, arguments in runs.items():
            wall, cpu = time.perf_counter(), sum(os.times()[:4])
            subprocess.run(
                [sys.executable, "-m", "bearingtwin", *arguments],
                env=os.environ | {"BEARINGTWIN_CACHE": str(cache)},
                capture_output=True,
                check=True,
            )
            print(
                f"{name}: {time.perf_counter() - wall:.1f} s, {sum(os.times()[:4]) - cpu:.1f} s of CPU",
                flush=True,
            )


if __name__ == "__main__":
    commands = {"public": public, "synthetic": synthetic, "speed": speed}
    if len(sys.argv) != 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]]()
