"""Measures `bearingtwin diagnose`. `./run diagnosis` scores it on real recordings as they are.

python benchmarks/diagnosis.py spoilt      public faults in BEARINGTWIN_DATA, at wrong speeds and low rates
python benchmarks/diagnosis.py synthetic   textbook signals of other bearings, speeds and sample rates
python benchmarks/diagnosis.py speed       one file, many files and a long file, with an empty cache
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import soundfile
from tabulate import tabulate

from bearingtwin.bearings import Bearing
from bearingtwin.data.readers import read_signal
from bearingtwin.datasets.catalogue import DATA_SETS, catalogue
from bearingtwin.signals.resampling import resample
from bearingtwin.studies.diagnosis.scores import OUTCOMES, outcome
from bearingtwin.twin.diagnosis import diagnose

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from twin.machines import Machine, scenes

SPEED_FACTORS, LOW_RATES_HZ = (0.66, 0.88, 0.97, 1.03, 1.12, 1.5), (2560, 3200, 5120)
SPOILT_SECONDS = 4
# Rolling elements, ball over pitch diameter, r/min, sample rate, seconds.
MACHINES = (
    (7, 0.28, 310, 5000, 8),
    (7, 0.28, 700, 100_000, 3),
    (9, 7.94 / 39.04, 1480, 25_600, 3),
    (9, 7.94 / 39.04, 2100, 5000, 3),
    (20, 0.11, 2950, 20_000, 2),
    (20, 0.11, 5990, 51_200, 1),
)


def show(counts, columns):
    print(
        tabulate(
            [[name, *map(count.__getitem__, columns)] for name, count in counts.items()], columns, "pipe"
        )
    )


def spoilt():
    counts = defaultdict(Counter)
    for rig in DATA_SETS:
        for recording, file in catalogue(rig).items():
            path = Path(os.environ["BEARINGTWIN_DATA"], rig, file.file)
            if recording.bearing is None or not path.is_file() or not recording.faults:
                continue
            signal = read_signal(path, file.variable, file.sample_rate_hz, SPOILT_SECONDS)
            samples, rate_hz, rpm = signal.samples, signal.sample_rate_hz, recording.rpm
            trials = {f"speed given × {each}": (samples, rate_hz, each * rpm) for each in SPEED_FACTORS}
            trials |= {
                f"at {each} Hz": (resample(samples, rate_hz, each), each, rpm) for each in LOW_RATES_HZ
            }
            for name, arguments in trials.items():
                result = diagnose(*arguments, recording.bearing)
                counts[name][
                    outcome(recording.label, result.verdict, [each.fault for each in result.findings])
                ] += 1
    show(counts, OUTCOMES[:-1])
    print(*(data.caveat for data in DATA_SETS.values() if data.caveat))


def synthetic():
    counts = defaultdict(Counter)
    for seed, (balls, ratio, rpm, rate, seconds) in enumerate(MACHINES):
        bearing = Bearing(balls=balls, ball_diameter_mm=8, pitch_diameter_mm=8 / ratio)
        for error in (0.97, 1.03):
            machine = Machine(rpm, rate, seconds, 100 * seed + round(100 * error), balls, ratio)
            for name, (truth, make) in scenes(machine).items():
                verdict = diagnose(make(), rate, error * rpm, bearing).verdict
                unnamed = verdict in ("damaged", "inconclusive")
                counts[name]["right" if verdict == truth else verdict if unnamed else "wrong"] += 1
    show(counts, ("right", "damaged", "inconclusive", "wrong"))


def speed(files=1000, minutes=60):
    with tempfile.TemporaryDirectory() as scratch:
        many, long = Path(scratch, "many"), Path(scratch, "long.wav")
        many.mkdir()
        for number, (_, make) in enumerate(list(scenes(Machine(seconds=10)).values())[:10]):
            soundfile.write(many / f"{number}.wav", make(), 12_000, "FLOAT")
        for number in range(10, files):
            (many / f"{number}.wav").symlink_to(many / f"{number % 10}.wav")
        with soundfile.SoundFile(long, "w", 51_200, 1, "FLOAT") as file:
            piece = Machine(1800, 51_200, 10).sound()
            for _ in range(6 * minutes):
                file.write(piece)
        runs = {
            "one file of 10 s at 12 kHz": many / "0.wav",
            f"{files} such files": many,
            f"{minutes} minutes at 51.2 kHz": long,
        }
        for name, path in runs.items():
            wall, cpu = time.perf_counter(), sum(os.times()[:4])
            subprocess.run(
                [sys.executable, "-m", "bearingtwin", "diagnose", path, "--bearing", "6205", "--rpm", "1770"],
                env=os.environ | {"BEARINGTWIN_CACHE": str(Path(scratch, "cache"))},
                capture_output=True,
                check=True,
            )
            wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
            peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
            print(
                f"{name}: {wall:.1f} s, {cpu:.1f} s of CPU; the largest process so far took {peak_mb:.0f} MB"
            )


if __name__ == "__main__":
    commands = {"spoilt": spoilt, "synthetic": synthetic, "speed": speed}
    if len(sys.argv) != 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]]()
