"""WAV, FLAC and the other sound formats of libsndfile. Whole numbers are scaled so that full scale is 1."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bearingtwin.data.formats.table import Blocks, Column, Table, Unreadable
from bearingtwin.data.rates import Rate

# libsndfile reads most truncated files without complaint, and says so only in its log.
_SHORT = re.compile(
    r"^ *(?:SSND|BODY|riff|data|Data Size|Data length)\D+(\d+) \(?should be (\d+)", re.MULTILINE
)
_CUT = re.compile(r"truncated|lacks an end-of-stream")
_STREAMED = 2**31 - 2**16  # recorders that cannot go back to the header write a size from here up
_SLACK = 4096  # bytes of padding or tags that may follow a WAV file's last chunk


def read_sound(path: Path) -> list[Table]:
    """Read a file a block at a time. One whose recorder never wrote its length is read to its end."""
    import soundfile

    with path.open("rb") as stream, soundfile.SoundFile(stream.fileno(), closefd=False) as file:
        count, rate, frames, log = file.channels, file.samplerate, file.frames, file.extra_info
        form, raw = file.format, {"samplerate": rate, "channels": count, "subtype": file.subtype}
    start = None
    if form in ("WAV", "WAVEX", "RF64"):
        start = _unfinished_from(path)
    elif _CUT.search(log) or any(int(held) < int(stated) for stated, held in _SHORT.findall(log)):
        raise Unreadable("it is truncated: it holds fewer samples than its header states. Copy it again")

    @contextmanager
    def opened() -> Iterator[Any]:
        with _Tail(path, start or 0) as tail:
            layout = {"format": "RAW", "endian": "LITTLE", **raw} if start else {}
            with soundfile.SoundFile(tail if start else tail.fileno(), closefd=False, **layout) as file:
                yield file

    if start:
        with opened() as file:
            frames = file.frames
    dtype = "float64" if raw["subtype"] in ("PCM_32", "DOUBLE") else "float32"

    def blocks(columns: Sequence[int], rows: int) -> Blocks:
        size, done = max(1, min(rows, 4 * rows // count)), 0
        with opened() as file:
            while len(block := file.read(size, dtype, always_2d=True)):
                done += len(block)
                yield [block[:, column] for column in columns]
        if done < frames:
            raise Unreadable(f"it is truncated: it holds {done:,} of its {frames:,} samples")

    names = {1: ["mono"], 2: ["left", "right"]}.get(count) or [f"track {n + 1}" for n in range(count)]
    return [Table([Column(name, Rate(float(rate))) for name in names], blocks, frames)]


def _unfinished_from(path: Path) -> int | None:
    """Check a WAV file's stated size against its length. If that size is 0, return where samples start."""
    with path.open("rb") as file:
        order: Any = "big" if file.read(12).startswith(b"RIFX") else "little"
        long_size = None
        while (chunk := file.read(8))[:4] not in (b"data", b""):
            size = int.from_bytes(chunk[4:], order)
            end = file.tell() + size + size % 2
            if chunk[:4] == b"ds64":
                long_size = int.from_bytes(file.read(16)[8:], order)
            file.seek(end)
        start, stated = file.tell(), int.from_bytes(chunk[4:], order) if long_size is None else long_size
        held = path.stat().st_size - start
        file.seek(start + min(stated + stated % 2, max(held, 0)))
        following = file.read(8)
    if not chunk or (held < stated and long_size is None and stated >= _STREAMED and held > 0):
        return None
    if held < stated:
        raise Unreadable(
            f"it is truncated: it holds {held:,} of its {stated:,} bytes of samples. Copy it again"
        )
    if re.match(rb"[\w ]{4}", following) and int.from_bytes(following[4:], order) <= held - stated:
        return None  # another chunk
    if stated == 0 and order == "little":
        return start
    if held - stated > _SLACK and not following.startswith(b"ID3"):
        raise Unreadable(
            f"its header counts only {stated:,} of its {held:,} bytes of samples. "
            "Mend it with `ffmpeg -ignore_length 1 -i IN.wav -c copy -rf64 auto OUT.wav`"
        )
    return None


class _Tail(io.FileIO):
    """A file from one byte on."""

    def __init__(self, path: Path, start: int) -> None:
        super().__init__(path)
        self._start = start
        self.seek(0)

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        return super().seek(offset + self._start * (whence == os.SEEK_SET), whence) - self._start

    def tell(self) -> int:
        return super().tell() - self._start
