"""The section `trend` of the config. Quick to import, since every job plan does."""

from pathlib import Path

from pydantic import Field

from bearingtwin.bearings import Bearing
from bearingtwin.data.speeds import SpeedChannel
from bearingtwin.designations import bearing_choices
from bearingtwin.errors import BearingtwinError
from bearingtwin.schema import Settings, Several
from bearingtwin.twin.requests import Declared, Request


class Archive(Settings):
    """Where a plant's recordings are, and what holds for them all, as in the options of `trend`."""

    sheet: Path | None = None
    folders: Several[Path] = ()
    asset: str | int = ""
    rpm: float | None = Field(default=None, gt=0)
    tacho: str | int | None = None
    pulses: int = Field(default=1, ge=1)
    bearing: str | int | Bearing | None = None
    channel: str | int | None = None
    sample_rate_hz: float | None = Field(default=None, gt=0)
    unit: str | None = None
    machine: Declared = Declared()

    def options(self) -> Request:
        """Return what holds for every file, as a request whose path is empty.

        Raises:
            BearingtwinError: if the settings name no recordings, no speed, or something unknown.
        """
        from bearingtwin.signals.levels import Unit, iso_zone  # here, since they bring SciPy

        if bool(self.sheet) == bool(self.folders):
            raise BearingtwinError("set `sheet` or `folders`, but not both")
        if self.folders and self.rpm is None and self.tacho is None:
            raise BearingtwinError("give the speed of the folders' recordings in `rpm` or `tacho`")
        bearing = str(self.bearing) if isinstance(self.bearing, int) else self.bearing
        if isinstance(bearing, str):
            bearing_choices(bearing)
        if self.unit:
            Unit.parse(self.unit)
        iso_zone(0, self.machine.machine_class)
        channel = None if self.channel is None else str(self.channel)
        speed = None if self.tacho is None else SpeedChannel(str(self.tacho), self.pulses)
        return Request(
            Path(), self.rpm, bearing, channel, self.sample_rate_hz, self.unit, speed, self.machine
        )
