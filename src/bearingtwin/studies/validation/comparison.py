"""Levels, kurtosis and envelope spectra of measured rigs, beside those of their simulated twins."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.ndimage import median_filter

from bearingtwin.bearings import Bearing
from bearingtwin.plots.figure import save
from bearingtwin.plots.settings import Plots
from bearingtwin.plots.validation import FIGURES_OF_MERIT, Description, comparison_figure
from bearingtwin.recordings import Recording
from bearingtwin.reporting.formats import NO_VALUE, markdown, write_csv, write_text
from bearingtwin.signals.levels import LevelMeter
from bearingtwin.signals.spectra import Floats, envelope_spectrum
from bearingtwin.simulation.changes import changed
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import simulate
from bearingtwin.tables.signals import SIGNAL, channels_of, open_samples, signal_columns

SECONDS = 1.0  # of each recording. Equal lengths give equal bins, so that the heights of peaks compare.
HIGHEST_RATE_HZ = 100_000  # of a simulation
SLIP = 0.03  # by which a defect's peak may miss its kinematic frequency
FLOOR_BINS = 61  # over which the median of an envelope spectrum is its noise floor


def write_comparison(
    folder: Path,
    rigs: Mapping[str, tuple[Mapping[Recording, Path], Sequence[Simulation]]],
    omc: str | None,
    style: Plots,
) -> None:
    """Write `comparison.png`, `comparison.csv` and `summary.md`.

    Args:
        folder: where they go.
        rigs: each rig's signal tables, and its twin's simulations, which are run at the rig's sample rate.
        omc: the user's own OpenModelica compiler, if any.
        style: of the figure.
    """
    described = {rig: list(_both_sides(*sides, omc)) for rig, sides in rigs.items()}
    save(comparison_figure(described), folder / "comparison.png", style)
    table = pd.DataFrame(
        {"rig": rig, "state": each.label, "side": each.side, "recording": each.name, **each.figures}
        for rig, own in described.items()
        for each in own
    )
    write_csv(folder / "comparison.csv", table)
    medians = table.groupby(["rig", "state", "side"], sort=False)[list(FIGURES_OF_MERIT)].median()
    cells = (
        medians.map(lambda value: NO_VALUE if pd.isna(value) else f"{value:.3g}")
        .groupby(["rig", "state"], sort=False)
        .agg(" / ".join)
    )
    write_text(
        folder / "summary.md",
        "## Rigs beside their simulated twins",
        f"Medians over the first {SECONDS:g} s of each recording, as rig / twin. The r.m.s. is in g, or in "
        "the file's own unit where it states none. The peak is that of the envelope spectrum at the defect's "
        "frequency, over the noise floor. For a healthy bearing it is the highest of the three.",
        markdown(cells.rename(columns=FIGURES_OF_MERIT).reset_index()),
    )


def describe(
    name: str, side: str, label: str, signal: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing
) -> Description:
    """Measure a signal's levels, and its whole band's envelope spectrum in dB over the local median."""
    (meter := LevelMeter(sample_rate_hz)).add(signal)
    levels, step = meter.levels(), sample_rate_hz / len(signal) / (rpm / 60)
    amplitudes = envelope_spectrum(signal.astype(float)) + np.finfo(float).tiny
    decibels = 20 * np.log10(amplitudes / median_filter(amplitudes, FLOOR_BINS))
    orders, lines = step * np.arange(len(decibels)), bearing.fault_orders
    own = [lines[label]] if label in lines else lines.values()
    near = np.any([np.abs(orders - order) <= max(SLIP * order, step) for order in own], axis=0)
    figures = {
        "rms": levels["rms"],
        "kurtosis": levels.get("kurtosis", np.nan),
        "peak_db": decibels[near].max(initial=0),
    }
    return Description(name, side, label, figures, orders, decibels, bearing)


def _both_sides(
    signals: Mapping[Recording, Path], simulations: Sequence[Simulation], omc: str | None
) -> Iterator[Description]:
    rates_hz = []
    for each, path in signals.items():
        footer = SIGNAL.details(path)
        rates_hz.append(rate_hz := footer["sample_rate_hz"])
        with open_samples(path, signal_columns(len(channels_of(footer)))[0]) as read:
            signal = read(0, round(SECONDS * rate_hz))
        yield describe(each.name, "rig", str(each.label), signal, rate_hz, each.rpm, each.geometry())
    changes = {"sample_rate_hz": min(*rates_hz, HIGHEST_RATE_HZ), "seconds": SECONDS}
    for point in (changed(each.model_dump(), changes, "validation") for each in simulations):
        run = simulate(point, omc).acceleration
        yield describe(
            point.key, "twin", point.label, run, point.sample_rate_hz, point.nominal_rpm, point.bearing
        )
