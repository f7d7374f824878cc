"""Small synthetic rigs that need no simulator."""

import numpy as np

from bearingtwin.bearings import Bearing
from bearingtwin.recordings import Recording
from bearingtwin.segments.cutting import write_segments
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.tables.signals import write_signal
from bearingtwin.training.inputs.computing import read_rows

CLASSES = ("healthy", "inner", "outer")
BEARING = Bearing.checked("6205")
WINDOWING = Windowing(samples=2048, sample_rate_hz=12000, train_share=0.5)


def vibration(label, rpm=1500, ring_hz=3000, rate=12000, seconds=3, seed=0):
    """Noise, and for a fault, impacts at its frequency. An inner fault's come and go with the shaft."""
    time = np.arange(int(seconds * rate)) / rate
    noise = 0.05 * np.random.default_rng(seed).standard_normal(len(time))
    if label == "healthy":
        return noise
    since = time % (60 / rpm / (BEARING.bpfi if label == "inner" else BEARING.bpfo))
    load = np.maximum(np.cos(2 * np.pi * rpm / 60 * time), 0) if label == "inner" else 1
    return noise + load * np.exp(-1500 * since) * np.sin(2 * np.pi * ring_hz * since)


def rig(folder, name, labels=CLASSES, rpm=1500, **options):
    """Recordings of the three classes under `labels`, and their signal tables."""
    recordings, paths = [], []
    for index, (state, label) in enumerate(zip(CLASSES, labels, strict=True)):
        recordings.append(Recording(name, f"r{index}", label, rpm, BEARING))
        paths.append(folder / f"{name}_{index}.parquet")
        write_signal(
            paths[-1], vibration(state, rpm, seed=[index, rpm], **options), 12000, file=paths[-1].name
        )
    return tuple(recordings), paths


def segments(path, recordings, signals, side, counts):
    write_segments(path, Cut(recordings, WINDOWING, side, counts), signals)
    return path


def read_inputs(path):
    """One row a window, of a features table or of segments with one channel."""
    return read_rows(path).squeeze(1)
