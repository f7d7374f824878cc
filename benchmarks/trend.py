"""Measures `bearingtwin trend`.

python benchmarks/trend.py real        the IMS, FEMTO and unbalance files in BEARINGTWIN_DATA, also thinned
python benchmarks/trend.py life        whether a remaining life can be told on those lives
python benchmarks/trend.py sound       false alarms on simulated sound machines
python benchmarks/trend.py growing     how early a simulated defect is found, against the rule on the r.m.s.
python benchmarks/trend.py density     simulated lives that fail at the end, measured densely and sparsely
python benchmarks/trend.py speed [N [wav|csv [SECONDS]]]   the command on N files (10,000 of 1 s), and a tenth
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import psutil
import soundfile
from tabulate import tabulate

from bearingtwin.bearings import Bearing
from bearingtwin.monitoring.advice import headline, when
from bearingtwin.monitoring.measuring import measure_file
from bearingtwin.monitoring.records import PLACES
from bearingtwin.monitoring.routes import files_in_folders
from bearingtwin.monitoring.trends import judge
from bearingtwin.parallel import in_parallel
from bearingtwin.twin.requests import Request

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from monitoring.lives import Life
from twin.machines import Machine

IMS = Bearing(balls=16, ball_diameter_mm=8.407, pitch_diameter_mm=71.501, contact_angle_deg=15.17)
FEMTO = Bearing(balls=13, ball_diameter_mm=3.5, pitch_diameter_mm=25.6)
LIVES = {
    "ims": Request(Path(), 2000, IMS, sample_rate_hz=20_480, unit="g"),
    "femto/Bearing1_1": Request(Path(), 1800, FEMTO, unit="g"),
    "femto/Bearing2_1": Request(Path(), 1650, FEMTO, unit="g"),
    "femto/Bearing3_2": Request(Path(), 1500, FEMTO, unit="g"),
}
FIRST_SEED = 2000  # the limits were chosen on machines with lower seeds


def measured(folder, request):
    listed = files_in_folders([str(Path(os.environ["BEARINGTWIN_DATA"]) / folder)], request)
    return list(in_parallel(partial(measure_file, envelopes=False), listed))


def ages(trend):
    """Each measurement's share of the life, from its time or from the number in FEMTO's names."""
    steps = [step for step in trend.history if not step.status.skipped]
    clock = [s.time.timestamp() if s.time else int(s.measurement.visit.file[-9:-4]) for s in steps]
    return steps, (np.array(clock) - clock[0]) / (clock[-1] - clock[0])


def first_alarm(steps):
    return next((place for place, step in enumerate(steps) if step.status.state == "alarm"), None)


def real():
    rows, others = [], {"ims, stated rate": LIVES["ims"]._replace(sample_rate_hz=20_000)}
    others["ims, no bearing"] = LIVES["ims"]._replace(bearing=None)
    for name, request in (LIVES | others).items():
        files = measured(name.partition(",")[0], request)
        for every in (1, 2, 4) if name in LIVES else (1,):
            (trend,) = judge(each for file in files[::-every] for each in file)
            steps, shares = ages(trend)
            if (first := first_alarm(steps)) is None:
                rows.append([name, len(steps), "none"])
                continue
            kept = all(step.status.state == "alarm" for step in steps[first:])
            blamed = [name for name, own in trend.channels.items() if first_alarm(own) is not None]
            alarm = when(steps[first]), f"{shares[first]:.1%}", len(steps) - 1 - first
            rows.append([name, len(steps), *alarm, steps[first].status.fault, kept, ", ".join(blamed)])
    titles = [
        "life",
        "measurements",
        "first alarm",
        "of the life",
        "before the last",
        "fault",
        "kept",
        "in alarm",
    ]
    print(tabulate(rows, titles))
    (trend,) = judge(
        each for file in measured("unbalance", Request(Path(), 1200, sample_rate_hz=2560)) for each in file
    )
    print(
        "unbalance:", headline(trend), *(f"{step.status.state}/{step.status.fault}" for step in trend.history)
    )


def life():
    """Each forecast is a guess times a factor that the other lives give, from the first alarm on."""
    lives = {}
    for name, request in LIVES.items():
        steps, shares = ages(*judge(each for file in measured(name, request) for each in file))
        rises = np.array([0 if s.status.rise is None else s.status.rise[PLACES["broadband"]] for s in steps])
        lives[name] = shares, rises, first_alarm(steps)

    def guesses(name, failing_db):
        shares, rises, first = lives[name]
        places = np.arange(first, len(shares) - 1)
        since = shares[places] - shares[first - 2]
        slopes = np.array(
            [np.polyfit(shares[first - 2 : at + 1], rises[first - 2 : at + 1], 1)[0] for at in places]
        )
        return 1 - shares[places], {
            "plain: a share of the age": shares[places],
            "a share of the time since the alarm began": since,
            "exponential growth up to the others' last level": (failing_db - rises[places]).clip(1)
            / slopes.clip(5),
        }

    rows = {}
    for name in lives:
        others = [other for other in lives if other != name]
        failing_db = np.median([lives[other][1][-1] for other in others])
        left, own = guesses(name, failing_db)
        known = [guesses(other, failing_db) for other in others]
        for method, guess in own.items():
            factor = np.median([np.median(true / theirs[method]) for true, theirs in known])
            rows.setdefault(method, []).append(np.exp(np.median(np.abs(np.log(factor * guess / left)))))
    print("The median factor by which the forecast is off:")
    print(tabulate([[method, *each] for method, each in rows.items()], ["forecast", *lives], floatfmt=".1f"))


def rms_rule(trend, learning):
    """Whether each r.m.s. lies three standard deviations above the mean of the first ones that ran."""
    rms = np.array([np.nan if step.status.skipped else step.measurement["rms"] for step in trend.history])
    high = rms > np.nanmean(rms[:learning]) + 3 * np.nanstd(rms[:learning])
    return high & (np.arange(len(rms)) >= learning)


def sound_life(seconds, seed):
    machine = Life(seed, 200, seconds)
    (trend,) = judge(map(machine.measurement, range(machine.count)))
    states = np.array([step.status.state for step in trend.history])
    alarms, high = states == "alarm", rms_rule(trend, 30)
    starts = np.flatnonzero(np.diff(alarms, prepend=False) & alarms)
    counts = (
        len(states),
        len(starts),
        alarms.sum(),
        (states == "watch").sum(),
        (np.diff(high) & high[1:]).sum(),
        high.sum(),
    )
    return counts, [trend.history[place].status.sign for place in starts]


def sound():
    rows = []
    for seconds in (1.0, 0.1):
        counts, signs = zip(
            *in_parallel(partial(sound_life, seconds), range(FIRST_SEED, FIRST_SEED + 48)), strict=True
        )
        total, *others = np.sum(counts, axis=0)
        rows.append([seconds, total, *(1000 * np.array(others) / total), " ".join(sorted(chain(*signs)))])
    print("In 1,000 measurements:")
    titles = [
        "seconds",
        "measurements",
        "alarms",
        "in alarm",
        "in watch",
        "r.m.s. rule: alarms",
        "in alarm",
        "signs",
    ]
    print(tabulate(rows, titles, floatfmt=".2f"))


def growing_life(steady, seed):
    """After 40 sound measurements, the defect grows by 1 dB in each, from 26 dB below the noise."""
    machine, fault = Life(seed, 80, steady=steady), ("outer", "inner", "ball")[seed % 3]
    strengths = [0] * 40 + [10 ** (db / 20) for db in range(-26, 14)]
    (trend,) = judge(machine.measurement(number, fault, each) for number, each in enumerate(strengths))
    high, named = (
        rms_rule(trend, 30),
        [(s.status.state, s.status.fault) == ("alarm", fault) for s in trend.history],
    )
    found = named, high, high & np.roll(high, 1)
    return [np.append(each[40:], True).argmax() - 26 for each in found]


def growing():
    rows = []
    for steady in (True, False):
        ours, *rules = np.array(
            [*in_parallel(partial(growing_life, steady), range(FIRST_SEED, FIRST_SEED + 24))]
        ).T
        row = ["steady" if steady else "restless", np.median(ours), ours.max()]
        for rule in rules:
            row += [np.median(rule), f"{(ours < rule).sum()}, {(ours == rule).sum()}, {(ours > rule).sum()}"]
        rows.append(row)
    print("The defect's level over the noise, in dB, when it is found:")
    titles = ["machines", "trend", "at the latest", "r.m.s. rule", "earlier, same, later"]
    print(tabulate(rows, [*titles, "the rule twice in a row", "earlier, same, later"]))


def failing_life(seed):
    """The level grows tenfold in the last 3 to 30 % of the life. No measurement can be diagnosed."""
    machine, start = Life(seed, 2001, 0.1), 1 - (0.03, 0.1, 0.3)[seed % 3]
    wears = 10 ** ((np.linspace(0, 1, machine.count) - start) / (1 - start)).clip(0)
    life = [machine.measurement(number, "outer", 0.2 * (wear - 1), wear) for number, wear in enumerate(wears)]
    found = []
    for every in (1, 10, 40):
        states = [step.status.state for step in judge(life[::every])[0].history]
        # Where the alarm that lasts to the end begins.
        lasting = 1 + max(place for place, state in enumerate(states) if state != "alarm")
        share = (lasting / (len(states) - 1) - start) / (1 - start)
        found.append((1 - start, len(states), share, "alarm" in states[: len(states) // 5]))
    return found


def density():
    found = np.concatenate([*in_parallel(failing_life, range(FIRST_SEED, FIRST_SEED + 12))])
    rows = []
    for key in np.unique(found[:, :2], axis=0):
        shares, early = found[(found[:, :2] == key).all(1), 2:].T
        rows.append([*key, len(shares), (shares < 0.999).sum(), np.median(shares), early.sum()])
    titles = [
        "failing share",
        "measurements",
        "lives",
        "alarm before the last",
        "how far into it",
        "in first fifth",
    ]
    print(tabulate(rows, titles, floatfmt="g"))


def speed(count="10000", suffix="wav", seconds="1"):
    """Fifty recordings at 25.6 kHz are linked under as many names as are needed."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for seed in range(50):
            signal, path = (
                0.1 * Machine(rate=25_600, seconds=float(seconds), seed=seed).sound(),
                root / f"{seed}.{suffix}",
            )
            soundfile.write(path, signal, 25_600) if suffix == "wav" else np.savetxt(path, signal, "%.5f")
        for files in (int(count) // 10, int(count)):
            (folder := root / f"point{files}").mkdir()
            for number in range(files):
                (folder / f"{number}.{suffix}").hardlink_to(root / f"{number % 50}.{suffix}")
            options = ["--bearing", "6205", "--rpm", "1750", "--rate", "25600", "--unit", "g", "--json"]
            command = [sys.executable, "-m", "bearingtwin", "trend", folder, *options]
            wall, cpu, peak = time.perf_counter(), sum(os.times()[2:4]), 0
            # The system's own record of the peak would start from the size of this process.
            with psutil.Popen(command, stdout=subprocess.DEVNULL) as run:
                while run.poll() is None:
                    with suppress(psutil.Error):
                        peak = max(peak, *(each.memory_info().rss for each in (run, *run.children())))
                    time.sleep(0.2)
            assert run.returncode == 0
            wall, cpu = time.perf_counter() - wall, sum(os.times()[2:4]) - cpu
            print(f"{files:,} files: {wall:.1f} s, {cpu:.1f} s of CPU, {peak / 1e6:.0f} MB in one process")


if __name__ == "__main__":
    commands = {each.__name__: each for each in (real, life, sound, growing, density, speed)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
