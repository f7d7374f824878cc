"""The time of recording that a file states of itself, as text."""

import re
from pathlib import Path

import numpy as np

from bearingtwin.data.dates import readings
from bearingtwin.data.formats.registry import explained, format_of

HEAD_BYTES, HEAD_LINES = 4096, 60
_KEY = re.compile(r"time|date|start|recorded|measured", re.IGNORECASE)
_OTHER_TIME = re.compile(r"export|calib|saved|modif|print|version|build|install|\bend\b", re.IGNORECASE)
_CLOCK_LINE = re.compile(
    r"^\W*(?:start ?)?(?:time|zeit|uhrzeit)\W+(\d\d?:\d\d[\d:.]*(?: ?[ap]m)?)", re.I | re.M
)


def stamp_of(path: Path) -> str:
    """Return the text in which a file states when it was recorded, or an empty string.

    It is sought in the header or first row of a text, LabVIEW or UFF file, in the start time of a TDMS
    channel, in the date of a sound file, in an HDF5 file's attributes, and in a Parquet column of times.
    """
    name = format_of(path).name
    with explained(path, name):
        texts = _READERS[name](path) if name in _READERS else []
    return next((text[:300] for text in texts if not _OTHER_TIME.search(text) and readings(text)), "")


def _in_text(path: Path) -> list[str]:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES).replace(b"\0", b"").decode("latin-1")
    clock = _CLOCK_LINE.search(head)
    # Only a line with a word, or with the marks of a date, can be told from a row of samples.
    lines = [line.strip() for line in head.splitlines()[:HEAD_LINES] if re.search(r"[A-DF-Za-df-z/:]", line)]
    return [f"{line} {clock[1]}" if clock and not re.search(r"\d:\d", line) else line for line in lines]


def _in_tdms(path: Path) -> list[str]:
    from nptdms import TdmsFile

    groups = TdmsFile.read_metadata(path).groups()
    starts = [channel.properties.get("wf_start_time") for group in groups for channel in group.channels()]
    return [str(start) for start in starts if isinstance(start, np.datetime64) and str(start) > "1971"]


def _in_sound(path: Path) -> list[str]:
    import soundfile

    with path.open("rb") as stream, soundfile.SoundFile(stream.fileno(), closefd=False) as file:
        return [file.date]


def _in_hdf5(path: Path) -> list[str]:
    import h5py

    from bearingtwin.data.formats.headers import plain_value

    with h5py.File(path, "r") as file:
        return [f"{key} {plain_value(file.attrs[key])}" for key in file.attrs if _KEY.search(key)]


def _in_parquet(path: Path) -> list[str]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with pa.OSFile(bytes(path)) as stream, pq.ParquetFile(stream) as file:
        names = [field.name for field in file.schema_arrow if pa.types.is_timestamp(field.type)][:1]
        first = next(file.iter_batches(1, columns=names), None) if names else None
    return (
        []
        if first is None
        else [first[0].cast(pa.timestamp("us"), safe=False).cast(pa.string())[0].as_py() or ""]
    )


_READERS = {
    **dict.fromkeys(("text", "LabVIEW", "UFF"), _in_text),
    **dict.fromkeys(("WAV", "sound"), _in_sound),
    "TDMS": _in_tdms,
    "HDF5": _in_hdf5,
    "Parquet": _in_parquet,
}
