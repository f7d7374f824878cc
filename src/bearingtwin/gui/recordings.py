"""From uploaded recordings and what the form says of them to a request for their diagnosis."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from bearingtwin.data.channels import Channel, choose, list_channels
from bearingtwin.data.speeds import SpeedChannel, speed_curve
from bearingtwin.designations import bearing_choices
from bearingtwin.errors import BearingtwinError
from bearingtwin.gui.entries import EMPTY, Entries
from bearingtwin.gui.task import Messages, Task
from bearingtwin.signals.levels import Unit
from bearingtwin.twin.diagnosis import RATE_LIMITS_HZ, RPM_LIMITS
from bearingtwin.twin.families import bearing_with_orders
from bearingtwin.twin.requests import Declared, KnownBearing, Request

FILES_TRIED = 5  # of a trend, for one that can be read


class _Numbers(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    rate: Annotated[float, Field(ge=RATE_LIMITS_HZ[0], le=RATE_LIMITS_HZ[1])] | None = None
    rpm: Annotated[float, Field(ge=RPM_LIMITS[0], le=RPM_LIMITS[1])] | None = None
    pulses: Annotated[int, Field(ge=1, le=100_000)] | None = None
    bpfo: Annotated[float, Field(gt=0)] | None = None
    bpfi: Annotated[float, Field(gt=0)] | None = None


def channels(task: Task) -> Messages:
    """List a newly chosen file's channels, and ask at once for all that a diagnosis still lacks."""
    entries = Entries(task.typed)
    listed = _listed(entries, task.files)
    entries.settle()
    _request(entries, listed, len(task.files) > 1)
    shown = [{"index": listed.index(each), **_described(each)} for each in _signals(listed)]
    questions = {field: task.without_folders(text) for field, text in entries.problems.items()}
    yield {"result": {"format": listed[0].format, "channels": shown, "questions": questions}}


def request_of(task: Task) -> tuple[Request, list[Channel]]:
    """Return the request for the first file that can be read, and its channels.

    Raises:
        RefusedError: with every field that is missing or at fault.
    """
    entries = Entries(task.typed)
    listed = _listed(entries, task.files)
    request = _request(entries, listed, len(task.files) > 1)
    entries.settle()
    return request, listed


def _listed(entries: Entries, files: list[Path]) -> list[Channel]:
    trial = Entries({})
    for file in files[:FILES_TRIED]:
        with trial.about("file"):
            return list_channels(file)
    entries.refuse("file", trial.problems.get("file", "Choose a recording."))
    return []


def _signals(listed: list[Channel]) -> list[Channel]:
    """The channels that can be read and are no mere lists of settings."""
    return [each for each in listed if each.long and not each.table.fault] or listed


def _described(channel: Channel) -> dict[str, Any]:
    return {"name": channel.name, "unit": channel.unit, "rate_hz": _stated_hz(channel)}


def _stated_hz(channel: Channel) -> float | None:
    try:
        return rate.hz if (rate := channel.stated_rate()) else None
    except BearingtwinError:  # which is reported if this channel is judged
        return None


def _request(entries: Entries, listed: list[Channel], several: bool) -> Request:
    rate_hz, channel, unit = _number(entries, "rate"), entries.text("channel"), entries.text("unit")
    if len(listed) > 1 and not channel and not any(each.long for each in listed):
        entries.refuse("channel", "None of these is long enough to pass for a vibration signal. Choose one.")
    if listed:
        with entries.about("channel"):
            _check_rate(entries, [choose(listed, channel)] if channel else _signals(listed), rate_hz)
    with entries.about("unit"):
        if unit:
            Unit.parse(unit)
    rpm, speed = None, None
    if tacho := entries.text("tacho"):
        speed = SpeedChannel(tacho, _number(entries, "pulses", EMPTY))
        # In any one of several files, the machine may stand still.
        if listed and not several and not entries.problems.keys() & {"rate", "pulses"}:
            _check_tacho(entries, listed, speed, rate_hz)
    else:
        rpm = _number(entries, "rpm", "How fast did the shaft turn? To within about 10 % will do.")
    path = listed[0].path if listed else Path()
    return Request(path, rpm, _bearing(entries), channel, rate_hz, unit, speed, _declared(entries))


def _number(entries: Entries, field: str, if_empty: str = "") -> Any:
    return getattr(entries.checked(_Numbers, {field: entries.number(field, if_empty)}), field, None)


def _check_rate(entries: Entries, judged: list[Channel], rate_hz: float | None) -> None:
    with entries.about("file"):
        if len(judged) == 1:
            judged[0].stated_rate()
    if "file" in entries.problems:
        return
    if rate_hz is None and not any(map(_stated_hz, judged)):
        entries.refuse("rate", f"{judged[0].path} does not state its sample rate. What was it?")
    elif rate_hz and len({_stated_hz(each) for each in judged}) == 1:
        with entries.about("rate"):
            judged[0].sample_rate_hz(rate_hz)


def _check_tacho(entries: Entries, listed: list[Channel], speed: SpeedChannel, rate_hz: float | None) -> None:
    with entries.about("tacho"):
        rpm = speed_curve(listed, speed, rate_hz).rpm.mean()
        if not RPM_LIMITS[0] <= rpm <= RPM_LIMITS[1]:
            entries.refuse(
                "tacho", f"This channel gives {rpm:.0f} r/min. Is it the tacho, with these pulses?"
            )


def _bearing(entries: Entries) -> KnownBearing:
    known_by = entries.text("known_by")
    if known_by == "dimensions":
        return entries.bearing()
    if known_by == "orders":
        bpfo, bpfi = (_number(entries, field, EMPTY) for field in ("bpfo", "bpfi"))
        try:
            return bearing_with_orders(bpfo, bpfi) if bpfo and bpfi else None
        except BearingtwinError:
            entries.refuse(
                "bpfi",
                "No bearing has these two. Give them in orders (multiples of the shaft speed), not in Hz: "
                "BPFI is the larger, and they add up to the number of rolling elements.",
            )
    if known_by == "designation":
        question = "Which bearing is it? If you cannot tell, set “Known by” to “not known”."
        with entries.about("designation"):
            if designation := entries.text("designation", question):
                choices = bearing_choices(designation)
                return choices.bearings[0] if choices.exact else designation
    return None


def _declared(entries: Entries) -> Declared | None:
    given: dict[str, Any] = {
        field: re.findall(r"[^\s,;]+", entries.text(field) or "") for field in ("gear_teeth", "vanes")
    }
    given["drive_hz"] = entries.number("drive_hz")
    if machine_class := entries.text("machine_class"):
        given["machine_class"] = machine_class
    sound = {name: value for name, value in given.items() if entries.checked(Declared, {name: value}, name)}
    return Declared.model_validate(sound)
