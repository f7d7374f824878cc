"""Every format, and how a file's first bytes give it away. The suffix plays no part."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bearingtwin.data.formats import excel, hdf5, lvm, matlab, npy, parquet, sound, tdms, text, uff
from bearingtwin.data.formats.table import Table, Unreadable
from bearingtwin.errors import BearingtwinError

GB = 10**9


class Format(NamedTuple):
    """A format that is read."""

    name: str
    start: bytes  # a regular expression
    read: Callable[[Path], list[Table]]
    max_bytes: float  # small where the library holds the whole file in memory


# Version 4 has no header: a type, two sizes, a flag and a name's length start each variable.
_MATLAB_4 = (
    rb"[\0-\x34]\0{3}.{8}[\0\x01]\0{3}[\x02-@]\0{3}[A-Za-z]"
    rb"|\0\0[\x03\x04].{9}\0{3}[\0\x01]\0{3}[\x02-@][A-Za-z]"
)
_SOUND = (
    rb"fLaC|OggS|ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]|FORM....(AIF[FC]|8SVX|16SV)|\.snd\0|dns\."
    rb"|caff\0|riff\.\x91|NIST_1A|Creative Voice File|2BIT|( paf|fap )\0|PVF1\n|d\xa3[\x01-\x04]\0"
    rb"|ALawSoundFile|Extended Instrument|\xf0~.\x01|\x01\x04[ -~]{17}|.{4}\0.{3}\0\x02\0\0"
)

FORMATS = [
    Format("MATLAB v7.3", rb".{124}(\0\x02IM|\x02\0MI)|MATLAB 7\.3", matlab.read_matlab_hdf5, 64 * GB),
    Format("HDF5", rb"(|.{512}|.{1024}|.{2048})\x89HDF\r\n", hdf5.read_hdf5, 64 * GB),
    Format("MATLAB", rb".{124}(\0\x01IM|\x01\0MI)|MATLAB 5|" + _MATLAB_4, matlab.read_matlab, 2 * GB),
    Format("Parquet", rb"PAR1", parquet.read_parquet, 64 * GB),
    Format("WAV", rb"(RIFF|RIFX|RF64)....WAVE", sound.read_sound, 64 * GB),
    Format("TDMS", rb"TDSm", tdms.read_tdms, 64 * GB),
    Format("NumPy", rb"\x93NUMPY", npy.read_npy, 64 * GB),
    Format("NumPy archive", rb"PK\x03\x04.{26}[^\0]{0,200}?\.npy", npy.read_npz, 4 * GB),
    Format("xlsx", rb"PK\x03\x04", excel.read_excel, 0.2 * GB),
    Format("xls", rb"\xd0\xcf\x11\xe0", excel.read_excel, 0.2 * GB),
    Format("sound", _SOUND, sound.read_sound, 64 * GB),
    Format("UFF", rb"(\xef\xbb\xbf)?\s*    -1 *[\r\n]+ {2,5}\d+(b| *[\r\n])", uff.read_uff, 1 * GB),
    Format("LabVIEW", rb".{0,3}L\0?a\0?b\0?V\0?I\0?E\0?W\0? \0?M", lvm.read_lvm, 0.3 * GB),
    Format("text", rb"", text.read_text, 64 * GB),
]
# How other files start, what they are, and how to get a file that is read.
NOT_READ = {
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd": "a compressed file. Unpack it first",
    rb".{257}ustar[\0 ]": "a tar archive. Unpack it first",
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code. Save the samples with numpy.save",
    rb"ARROW1|FEA1": "a Feather file. Save it with pandas' to_parquet",
    rb"(MDF     |UnFinMF )\d": "an ASAM MDF file. Export it as CSV, MAT or HDF5, for example with asammdf",
    rb"MULTI_STREAM_FILE": "a Dewesoft file. Export it from DewesoftX as MAT, UNV or text",
    rb"\|CF,2,": "an imc FAMOS file. Export it from FAMOS as MAT or text",
    rb"TDSh": "the index of a TDMS file. Name the .tdms file beside it",
    rb"CDF[\x01\x02\x05]": "a classic netCDF file. Convert it with `nccopy -k nc4`",
    rb"SQLite format 3": "an SQLite database. Export the table as CSV",
    rb"# Created by Octave|Octave-1-": "in Octave's own format. Save it with `save -v7`",
    rb"....ftyp|\x1aE\xdf\xa3|#!AMR": "a video or a phone's recording. Convert it: `ffmpeg -i FILE out.wav`",
    rb"%PDF|\x89PNG|\xff\xd8\xff": "a picture or a document. Export the time waveform as CSV or WAV",
    rb'\s*(\{\s*"|\[\s*([\[{]|-?[\d.eE+-]+\s*,))': "JSON. Save it as CSV, with a column for each channel",
    rb"(?i:\s*<(\?xml|!doctype|html))": "XML or a web page. Export the samples as CSV, or download it again",
}


def format_of(path: Path) -> Format:
    """Return a file's format. Refuse one that is missing, empty, of a kind that is not read, or too large."""
    with explained(path, "data"):
        if path.is_dir():
            raise Unreadable("it is a folder, not a file. Name the files in it")
        if not path.is_file():
            raise Unreadable("it is not a file" if path.exists() else "there is no such file")
        with path.open("rb") as file:
            start = file.read(2056)
        if not start:
            raise Unreadable("it is empty")
        found = next(each for each in FORMATS if re.match(each.start, start, re.DOTALL))
        for pattern, advice in NOT_READ.items():
            if found.name == "text" and re.match(pattern, start, re.DOTALL):
                raise Unreadable(f"its format is not read: it is {advice}")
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
