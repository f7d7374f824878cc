"""The `validate` target: draws signal tables with the validation figure."""

from collections.abc import Mapping
from pathlib import Path

from bearingtwin.data.recording import Recording
from bearingtwin.plots.validation import Trace, plot_validation
from bearingtwin.tables.signals import SIGNAL, read_samples


def write_validation(
    path: Path, simulated: Mapping[Recording, Path], measured: Mapping[Recording, Path]
) -> None:
    """Write `path`, a PNG file, and a PDF beside it."""
    left, right = (
        [
            Trace(
                each.label,
                read_samples(signal),
                SIGNAL.details(signal)["sample_rate_hz"],
                each.rpm,
                each.bearing,
            )
            for each, signal in side.items()
        ]
        for side in (simulated, measured)
    )
    for output in (path, path.with_suffix(".pdf")):
        plot_validation(left, right, output, next(iter(measured)).rig.upper())
