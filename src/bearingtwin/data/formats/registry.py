"""Every format, and how a file's first bytes give it away. The suffix plays no part."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bearingtwin.data.formats import excel, lvm, matlab, npy, parquet, tdms, text, uff, wav
from bearingtwin.data.formats.table import Table, Unreadable
from bearingtwin.errors import BearingtwinError

GB = 10**9


class Format(NamedTuple):
    name: str
    start: bytes  # a regular expression
    read: Callable[[Path], list[Table]]
    max_bytes: float  # small where the library holds the whole file in memory


FORMATS = [
    Format("MATLAB v7.3", rb"MATLAB 7\.3|\x89HDF", matlab.read_matlab_hdf5, 64 * GB),
    Format("MATLAB", rb".{124}(\x00\x01IM|\x01\x00MI)|MATLAB 5", matlab.read_matlab, 2 * GB),
    Format("Parquet", rb"PAR1", parquet.read_parquet, 64 * GB),
    Format("WAV", rb"(RIFF|RIFX|RF64)....WAVE", wav.read_wav, 64 * GB),
    Format("TDMS", rb"TDSm", tdms.read_tdms, 64 * GB),
    Format("NumPy", rb"\x93NUMPY", npy.read_npy, 64 * GB),
    Format("xlsx", rb"PK\x03\x04", excel.read_excel, 0.2 * GB),
    Format("UFF", rb"(\xef\xbb\xbf)?\s*    -1 *[\r\n]+ {2,5}\d+(b| *[\r\n])", uff.read_uff, 1 * GB),
    Format("LabVIEW", rb".{0,3}L\0?a\0?b\0?V\0?I\0?E\0?W\0? \0?M", lvm.read_lvm, 0.3 * GB),
    Format("text", rb"", text.read_text, 64 * GB),
]


def format_of(path: Path) -> Format:
    """Refuses a file that is missing, empty, or past its format's limit."""
    with explained(path, "data"):
        if not path.is_file():
            raise Unreadable("it is not a file" if path.exists() else "there is no such file")
        with path.open("rb") as file:
            start = file.read(512)
        if not start:
            raise Unreadable("it is empty")
        found = next(each for each in FORMATS if re.match(each.start, start, re.DOTALL))
        if path.stat().st_size > found.max_bytes:
            raise Unreadable(f"it is past the limit of {found.max_bytes / GB:g} GB for a {found.name} file")
        return found


@contextmanager
def explained(path: Path, format_name: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading `path` into a message that names it."""
    try:
        yield
    except BearingtwinError:
        raise
    except Unreadable as fault:
        raise BearingtwinError(f"cannot read {path}: {fault}") from None
    except (PermissionError, MemoryError) as error:
        cause = "permission denied" if isinstance(error, PermissionError) else "it does not fit in memory"
        raise BearingtwinError(f"cannot read {path}: {cause}") from None
    except Exception as error:  # each library raises other types, for each place where a file can break
        cause = " ".join(str(error).split())[:150] or type(error).__name__
        raise BearingtwinError(f"{path} is truncated or is not a {format_name} file ({cause})") from error
