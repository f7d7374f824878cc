"""The user's rigs: the rows of the sheet as recordings that a study can pick."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from bearingtwin.data.formats.registry import format_of
from bearingtwin.data.hashes import remembered_sha256
from bearingtwin.data.sheet import Row
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.linking import linked
from bearingtwin.recordings import Recording


def recording_of(row: Row, rig: str, name: str) -> Recording:
    """Return what studies know of a row, whether it is from a user's sheet or from a public catalogue."""
    assert row.rpm is not None  # only a route leaves it open
    return Recording(
        rig,
        name,
        row.label,
        row.rpm,
        row.bearing,
        fault_size=row.fault_size,
        load=row.load,
        series=row.series,
        bearing_id=row.bearing_id,
        channel=row.channel,
        rpm_range=row.rpm_range,
        time=row.time,
        attributes=row.attributes,
    )


def own_rigs(rows: Sequence[Row]) -> dict[str, dict[Recording, Row]]:
    """Return the recordings of each rig, and the row of each. Names do not depend on the rows' order."""
    rigs: dict[str, dict[Recording, Row]] = defaultdict(dict)
    listed: dict[tuple[object, ...], Row] = {}
    lanes: dict[tuple[str, ...], Row] = {}
    for row in rows:
        if row.rig is None:
            raise BearingtwinError(f"{row.origin}: rig is empty. Give each row the name of its rig")
        if (first := listed.setdefault((row.rig, row.path, row.channel), row)) is not row:
            raise BearingtwinError(f"{row.origin}: {row.file} is listed twice; see {first.origin}")
        name = slug(row.file if row.channel is None else f"{row.file}, channel {row.channel}")
        recording = recording_of(row, row.rig, name)
        first = lanes.setdefault(recording.lane, row)
        if (first.label, first.bearing_id) != (row.label, row.bearing_id):
            raise BearingtwinError(
                f"{row.origin}: the pieces of the series {row.series} need one label and one bearing_id, "
                f"but {first.origin} has others"
            )
        rigs[row.rig][recording] = row
    return dict(rigs)


class RawFiles:
    """Tells which rows hold the same instants: copies of one file, and the channels of one series."""

    def __init__(self, rigs: dict[str, dict[Recording, Row]], memory: Path) -> None:
        self._rigs, self._memory = rigs, memory
        self._contents: dict[Path, str] = {}

    def key(self, path: Path) -> str:
        """Return what `Recording.raw` holds for a file."""
        return self._together.get(self._content(path), self._content(path))

    def _content(self, path: Path) -> str:
        """A file that is missing or too large is not hashed. It is a fault only once a study picks it."""
        if path not in self._contents:
            try:
                format_of(path)
                self._contents[path] = remembered_sha256(path, self._memory)
            except BearingtwinError:
                self._contents[path] = str(path)
        return self._contents[path]

    @cached_property
    def _together(self) -> dict[str, str]:
        """Where a series has its channels in files of their own, its nth pieces go together."""
        series: dict[object, dict[object, list[Path]]] = defaultdict(lambda: defaultdict(list))
        for rows in self._rigs.values():
            for recording, row in rows.items():
                if recording.series:
                    series[recording.rig, recording.series][recording.lane].append(row.path)
        pairs: list[tuple[Path, Path]] = []
        for lanes in series.values():
            longest = max(lanes.values(), key=len)
            pairs += [pair for lane in lanes.values() for pair in zip(longest, lane, strict=False)]
        return linked((self._content(one), self._content(other)) for one, other in pairs if one != other)
