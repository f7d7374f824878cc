"""White noise as a signal table: the control that holds no information."""

from pathlib import Path

from bearingtwin.seeding import stream
from bearingtwin.tables.signals import write_signal

SECONDS, SAMPLE_RATE_HZ = 60, 12_000


def write_noise(path: Path, name: str) -> None:
    samples = stream(0, "noise", name).standard_normal(SECONDS * SAMPLE_RATE_HZ)
    write_signal(path, samples, SAMPLE_RATE_HZ, file=f"noise/{name}.parquet")
