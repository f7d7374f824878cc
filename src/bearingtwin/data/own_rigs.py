"""The user's rigs: the rows of the sheet as recordings that a study can pick."""

from collections import defaultdict
from collections.abc import Sequence

from bearingtwin.data.sheet import Row
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import slug
from bearingtwin.recordings import Recording


def own_rigs(rows: Sequence[Row]) -> dict[str, dict[Recording, Row]]:
    """The recordings of each rig, and the row of each. Their names do not depend on the order of the rows."""
    rigs: dict[str, dict[Recording, Row]] = defaultdict(dict)
    listed: dict[tuple[object, ...], Row] = {}
    series: dict[tuple[str, str], Row] = {}
    for row in rows:
        if row.rig is None:
            raise BearingtwinError(f"{row.origin}: rig is empty. Give each row the name of its rig")
        if (first := listed.setdefault((row.rig, row.path, row.channel), row)) is not row:
            raise BearingtwinError(f"{row.origin}: {row.file} is listed twice; see {first.origin}")
        first = series.setdefault((row.rig, row.series), row) if row.series else row
        if (first.label, first.bearing_id) != (row.label, row.bearing_id):
            raise BearingtwinError(
                f"{row.origin}: the pieces of the series {row.series} need one label and one bearing_id, "
                f"but {first.origin} has others"
            )
        recording = Recording(
            rig=row.rig,
            name=slug(row.file if row.channel is None else f"{row.file}, channel {row.channel}"),
            label=row.label,
            rpm=row.rpm,
            bearing=row.bearing,
            fault_size=row.fault_size,
            load=row.load,
            series=row.series,
            bearing_id=row.bearing_id,
        )
        rigs[row.rig][recording] = row
    return dict(rigs)
