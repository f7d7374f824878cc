"""National Instruments' TDMS. Channels come scaled as the file prescribes."""

import weakref
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.headers import rates_for, statements_of, unit_of
from bearingtwin.data.formats.table import Blocks, Column, Table, Unreadable, in_blocks, unread_table
from bearingtwin.data.rates import Rate, rate_of_step
from bearingtwin.data.timing import breaks_between
from bearingtwin.data.units import time_unit

# For each property of a channel, the value that each segment gave it, by the segment's first sample.
History = dict[str, dict[int, Any]]


def read_tdms(path: Path) -> list[Table]:
    """Read a file a chunk at a time. It stays open for as long as its tables are in use."""
    from nptdms import TdmsFile

    stream = path.open("rb")  # Given a path, npTDMS would trust an index file beside it, which may be stale.
    try:
        histories = _histories(stream)
        stream.seek(0)
        file = TdmsFile.open(stream)
    except BaseException:
        stream.close()
        raise
    weakref.finalize(file, stream.close)
    for status in (file.file_status.channel_statuses or {}).values():
        if status.read_length < status.expected_length:
            raise Unreadable("it is truncated: its last segment is incomplete")
    filled = [each for group in file.groups() for each in group.channels() if len(each)]
    channels = [each for each in filled if each.dtype.kind in "fiuMO" and _seconds(each.properties)]
    if filled and not any(_seconds(each.properties) for each in filled):
        raise Unreadable("the axis of its channels is not time. Export the time signal")
    members, unread = defaultdict(list), []
    for channel, rate in zip(channels, _rates(file, channels), strict=True):
        place, history = f"{channel.group_name}/", histories[channel.path]
        if fault := _change(channel, history):
            unread.append(unread_table(channel.name, fault, place))
            continue
        unit = "s" if channel.dtype.kind == "M" else unit_of(channel.properties)
        column = Column(channel.name, rate, unit, _gaps(channel, history, rate), channel.dtype.kind == "O")
        members[len(channel), place].append((column, channel))
    tables = [
        Table([column for column, _ in pairs], partial(_blocks, file, [each for _, each in pairs]), *key)
        for key, pairs in members.items()
    ]
    return tables + unread


def _histories(stream: BinaryIO) -> dict[str, History]:
    """npTDMS keeps only the last value of each property, though every segment may change it."""
    from nptdms.reader import TdmsReader

    histories: dict[str, History] = defaultdict(lambda: defaultdict(dict))

    class Recorder(TdmsReader):  # type: ignore[misc]
        def _read_segment_metadata(self, *arguments: Any) -> Any:
            segment, properties = super()._read_segment_metadata(*arguments)
            for name, pairs in (properties or {}).items():
                row = self.object_metadata[name].num_values if name in self.object_metadata else 0
                for key, value in pairs:
                    histories[name][key][row] = value
            return segment, properties

    Recorder(stream).read_metadata()
    return histories


def _seconds(properties: dict[str, Any]) -> float | None:
    """The unit of a channel's axis, or None if that is not time."""
    if str(properties.get("wf_xname", "")).casefold().startswith(("freq", "order")):
        return None
    return time_unit(str(properties.get("wf_xunit_string") or "s"))


def _rates(file: Any, channels: Sequence[Any]) -> Iterator[Rate | None]:
    """From a channel's own properties, or else its group's, or else the file's."""
    inherited: dict[str, Rate | None] = {}
    scopes = [(file, channels), *((group, group.channels()) for group in file.groups())]
    for holder, members in scopes:
        if statements := statements_of(holder.properties):
            names, lengths = [each.name for each in members], [len(each) for each in members]
            inherited |= zip(
                [each.path for each in members], rates_for(names, statements, lengths), strict=True
            )
    for channel in channels:
        if (step := channel.properties.get("wf_increment", 1)) != 1:  # LabVIEW writes 1 for a plain array
            yield rate_of_step(float(step) * (_seconds(channel.properties) or 1))
        elif own := statements_of(channel.properties):
            yield rates_for([channel.name], own)[0]
        else:
            yield inherited.get(channel.path)


def _change(channel: Any, history: History) -> str:
    """What makes the segments of a channel more than one signal."""
    for key, values in history.items():
        first = next(iter(values.values()))
        is_rate = key == "wf_increment" or bool(statements_of({key: first}))
        if is_rate or key in ("unit_string", "wf_xunit_string") or key.startswith("NI_Scale["):
            for row, value in values.items():
                close = (
                    isinstance(value, float)
                    and isinstance(first, float)
                    and abs(value - first) <= 1e-6 * abs(first)
                )
                if value != first and not close:
                    return (
                        f"the {'sample rate' if is_rate else 'scale'} of {channel.name} changes at sample "
                        f"{row:,}: {key} goes from {first} to {value}. Save each part as a file of its own"
                    )
    return ""


def _gaps(channel: Any, history: History, rate: Rate | None) -> tuple[int, ...]:
    """A start that is only repeated says nothing, as writers send the same properties with every segment."""
    stamps, offsets = history.get("wf_start_time", {}), history.get("wf_start_offset", {})
    origin, unit = next(iter(stamps.values()), None), _seconds(channel.properties) or 1
    elapsed = offset = 0.0
    rows, times = list[int](), list[float]()
    for row in sorted(stamps.keys() | offsets.keys()):
        if hasattr(stamp := stamps.get(row), "second_fractions") and origin is not None:
            assert stamp is not None
            fractions = int(stamp.second_fractions) - int(origin.second_fractions)
            elapsed = int(stamp.seconds) - int(origin.seconds) + fractions / 2**64
        offset = float(offsets[row]) * unit if row in offsets else offset
        if row < len(channel) and (not times or elapsed + offset != times[-1]):
            rows.append(row)
            times.append(elapsed + offset)
    return breaks_between(rows, times, rate) if rate else ()


def _blocks(file: Any, channels: Sequence[Any], columns: Sequence[int], rows: int) -> Blocks:
    """`file` is held so that it stays open."""
    yield from zip(*(in_blocks(_chunks(channels[column]), rows) for column in columns), strict=True)


def _chunks(channel: Any) -> Iterator[NDArray[Any]]:
    """The file's own chunks, with time stamps as the seconds since the first."""
    origin = None
    for chunk in channel.data_chunks():
        values = np.asarray(chunk[:])
        if values.dtype.kind == "M":
            origin = values[:1] if origin is None or not len(origin) else origin
            values = (values - origin) / np.timedelta64(1, "s")
        yield values
