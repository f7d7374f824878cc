"""National Instruments' TDMS. Channels come scaled as the file prescribes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.table import Blocks, Table, Unreadable
from bearingtwin.data.rates import Rate, rate_of_step, stated_rate, time_unit


def read_tdms(path: Path) -> list[Table]:
    from nptdms import TdmsFile

    members = defaultdict(list)
    # Given a path, npTDMS would trust an index file beside it, which may be stale.
    with path.open("rb") as stream, TdmsFile.open(stream) as file:
        for status in (file.file_status.channel_statuses or {}).values():
            if status.read_length < status.expected_length:
                raise Unreadable("it is truncated: its last segment is incomplete")
        for group in file.groups():
            for channel in group.channels():
                timed = time_unit(str(channel.properties.get("wf_xunit_string") or "s").casefold())
                if len(channel) and channel.dtype.kind in "fiuM" and timed:
                    rate = _rate(channel.properties, timed, [group.properties, file.properties])
                    title = f"{channel.name} (s)" if channel.dtype.kind == "M" else channel.name
                    members[len(channel), rate, group.name].append((title, channel.name))
    return [
        Table([title for title, _ in names], partial(_blocks, path, group, names), length, rate, f"{group}/")
        for (length, rate, group), names in members.items()
    ]


def _rate(properties: dict[str, Any], unit: float, parents: Sequence[dict[str, Any]]) -> Rate | None:
    if properties.get("wf_increment", 1) != 1:  # 1 is what LabVIEW writes for a plain array
        return rate_of_step(float(properties["wf_increment"]) * unit)
    rates = (stated_rate(f"{key}: {value}" for key, value in each.items()) for each in (properties, *parents))
    return next(filter(None, rates), None)


def _blocks(
    path: Path, group: str, names: Sequence[tuple[str, str]], columns: Sequence[int], rows: int
) -> Blocks:
    from nptdms import TdmsFile

    with path.open("rb") as stream, TdmsFile.open(stream) as file:
        yield from zip(*(_pieces(file[group][names[column][1]], rows) for column in columns), strict=True)


def _pieces(channel: Any, rows: int) -> Iterator[NDArray[Any]]:
    """Exactly `rows` values at a time, whatever the size of the file's own chunks."""
    held: list[NDArray[Any]] = []
    count, origin = 0, None
    for chunk in channel.data_chunks():
        values = chunk[:]
        if values.dtype.kind == "M" and len(values):
            origin = values[0] if origin is None else origin
            values = (values - origin) / np.timedelta64(1, "s")
        while count + len(values) >= rows:
            yield np.concatenate([*held, values[: rows - count]])
            values, held, count = values[rows - count :], [], 0
        held.append(values)
        count += len(values)
    if count:
        yield np.concatenate(held)
