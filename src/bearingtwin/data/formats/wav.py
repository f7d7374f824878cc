"""WAV, also past 4 GB (RF64). Whole-number samples are scaled so that full scale is 1."""

import re
from collections.abc import Sequence
from pathlib import Path

from bearingtwin.data.formats.table import Blocks, Table, Unreadable
from bearingtwin.data.rates import Rate


def read_wav(path: Path) -> list[Table]:
    import soundfile

    info = soundfile.info(path)
    # libsndfile reads a truncated file without complaint. Recorders that stream write a size of 0 or 2³¹ up.
    sizes = re.search(r"^data : (\d+) \(should be (\d+)\)", info.extra_info, re.MULTILINE)
    if sizes and int(sizes[2]) < int(sizes[1]) < 2**31 - 2**16:
        raise Unreadable(f"it is truncated: it holds {sizes[2]} of its {sizes[1]} bytes of samples")

    def blocks(columns: Sequence[int], rows: int) -> Blocks:
        size = max(1, min(rows, 4 * rows // info.channels))
        for block in soundfile.blocks(path, size, dtype="float32", always_2d=True):
            yield [block[:, column] for column in columns]

    names = {1: ["mono"], 2: ["left", "right"]}.get(info.channels)
    names = names or [f"track {number + 1}" for number in range(info.channels)]
    return [Table(names, blocks, info.frames, Rate(float(info.samplerate)))]
