"""Memory and time to ingest and cut one long recording, and CSV reading beside pyarrow's own.

    python benchmarks/ingest.py [--minutes 60] [--formats parquet wav tdms csv] [--folder DIR]

An hour needs about 6 GB of free disk in the folder. Each step runs in a process of its own.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nptdms
import numpy as np
import pyarrow as pa
import soundfile
from pyarrow import csv, parquet

from bearingtwin.data.hashes import SETTLED_NS, remembered_sha256
from bearingtwin.data.ingest import OwnFile
from bearingtwin.datasets.ingest import ingest_own
from bearingtwin.recordings import Recording
from bearingtwin.segments.cutting import write_segments
from bearingtwin.segments.settings import Cut, Windowing
from bearingtwin.tables.signals import SIGNAL

RATE_HZ = 51_200
SECOND = np.random.default_rng(0).standard_normal(RATE_HZ)
TIMES = np.arange(RATE_HZ) / RATE_HZ


def write_parquet(path: Path, seconds: int) -> None:
    """Time and signal as doubles, in row groups of twenty minutes."""
    schema = pa.schema([("time", pa.float64()), ("acceleration", pa.float64())])
    with parquet.ParquetWriter(path, schema, use_dictionary=False, compression="none") as writer:
        for start in range(0, seconds, 1200):
            whole = np.arange(start, min(start + 1200, seconds))
            table = pa.table([(whole[:, None] + TIMES).ravel(), np.tile(SECOND, len(whole))], schema=schema)
            writer.write_table(table, len(table))


def write_wav(path: Path, seconds: int) -> None:
    with soundfile.SoundFile(path, "w", RATE_HZ, 1, "PCM_24") as file:
        for _ in range(seconds):
            file.write(SECOND / 8)


def write_tdms(path: Path, seconds: int, seconds_a_segment: int = 1) -> None:
    values = np.tile(SECOND, seconds_a_segment)
    with nptdms.TdmsWriter(path) as writer:
        for _ in range(seconds // seconds_a_segment):
            writer.write_segment([nptdms.ChannelObject("run", "a", values, {"wf_increment": 1 / RATE_HZ})])


def write_tdms_whole(path: Path, seconds: int) -> None:
    """The worst case: one segment of doubles, which npTDMS reads at once."""
    write_tdms(path, seconds, seconds)


def write_csv(path: Path, seconds: int) -> None:
    lines = "".join(f"@{f'{t:.8f}'[1:]},{x:.6f}\n" for t, x in zip(TIMES, SECOND, strict=True)).encode()
    with path.open("wb") as file:
        file.write(b"time,acceleration\n")
        for second in range(seconds):
            file.write(lines.replace(b"@", b"%d" % second))


WRITERS = {
    "parquet": write_parquet,
    "wav": write_wav,
    "tdms": write_tdms,
    "whole.tdms": write_tdms_whole,
    "csv": write_csv,
}


def read_with_pyarrow(path: Path) -> None:
    csv.read_csv(path)


def stream_with_pyarrow(path: Path) -> None:
    for _ in csv.open_csv(path):
        pass


def cut(signal: Path) -> None:
    windowing = Windowing(samples=2048, sample_rate_hz=12_000, train_share=0.5)
    recordings = (Recording("rig", "long", None, 1500, None),)
    write_segments(signal.with_name("windows.parquet"), Cut(recordings, windowing, "train", 400), [signal])


def timed(step, *arguments) -> tuple[float, float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    step(*arguments)
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return time.perf_counter() - wall, time.process_time() - cpu, peak_gb


def run(title: str | None, step, *arguments) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        wall, cpu, peak_gb = pool.submit(timed, step, *arguments).result()
    if title:
        print(f"| {title} | {wall:.1f} | {cpu:.1f} | {peak_gb:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    print("| step | wall (s) | CPU (s) | peak memory (GB) |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        signal, hashes = Path(folder, "signal.parquet"), Path(folder, "hashes")
        for name in options.formats:
            path = Path(folder, f"long.{name}")
            run(None, WRITERS[name], path, 60 * options.minutes)
            time.sleep(SETTLED_NS / 1e9)
            title = f"{name}, {path.stat().st_size / 1e9:.2f} GB"
            run(f"hash {title}", remembered_sha256, path, hashes)
            run(f"ingest {title}", ingest_own, signal, OwnFile(path.name, path, None, None), hashes)
            details = SIGNAL.details(signal)
            found = details["samples"], details["sample_rate_hz"], details["channels"][0]["health"]["gaps"]
            assert found == (60 * options.minutes * RATE_HZ, RATE_HZ, 0), found
            if name == "csv":
                run("pyarrow.csv.read_csv alone", read_with_pyarrow, path)
                run("pyarrow.csv.open_csv alone", stream_with_pyarrow, path)
            path.unlink()
        run("cut 400 windows", cut, signal)


if __name__ == "__main__":
    main()
