"""The input `evidence`, which stored twin models of format version 1 read. Its values must never change.

It is the strength of each fault's peaks, at the band and speed that show them best.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bearingtwin.bearings import Bearing
from bearingtwin.signals.envelopes import Envelopes, demodulate
from bearingtwin.signals.orders import FAINT, Comb, OrderSpectrum, best_comb, order_spectrum
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.families import HARMONICS, REACH, Family, families, top_order
from bearingtwin.twin.windows import signature

SHAFT_HARMONICS = 12


@dataclass(frozen=True)
class Evidence:
    """One row for each row of the signal."""

    features: dict[str, Floats]
    band: NDArray[np.intp]
    spectrum: OrderSpectrum  # in that band
    combs: dict[str, Comb]  # of each fault

    @property
    def matrix(self) -> NDArray[np.float32]:
        return np.stack(list(self.features.values()), axis=1).astype(np.float32)


def window_features(
    windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing
) -> dict[str, Floats]:
    """One value a window for each feature. None depends on another window."""
    envelopes = bearing_envelopes(windows, sample_rate_hz, rpm / 60, bearing)
    bands = {f"signature_{number}": level for number, level in enumerate(signature(windows).T)}
    features = gather_evidence(envelopes, bearing).features | _peaks(envelopes, bearing) | bands
    return {name: values.astype(np.float32) for name, values in features.items()}


def _peaks(envelopes: Envelopes, bearing: Bearing) -> dict[str, Floats]:
    """In the band of highest kurtosis, the log of the tallest peak near each fault order over the median."""
    values = envelopes.values[np.arange(len(envelopes.values)), envelopes.kurtosis.argmax(1)]
    spectrum = order_spectrum(values, envelopes.revolutions, top_order(bearing), bearing.bpfo)
    median = np.median(spectrum.power, axis=1) + 1e-12
    peaks = {}
    for fault, family in families(bearing).items():
        low, high = spectrum.bins(family.order * np.array([math.exp(-family.reach), math.exp(family.reach)]))
        peaks[f"peak_{fault}"] = np.log(spectrum.power[:, low : high + 1].max(1) / median + 1e-6) / 2
    return peaks


def bearing_envelopes(signals: Floats, sample_rate_hz: float, shaft_hz: float, bearing: Bearing) -> Envelopes:
    """Return the envelopes of each row of `signals`, in the bands and up to the order that suit `bearing`."""
    return demodulate(signals, sample_rate_hz, shaft_hz, (bearing.bpfo, bearing.bpfi), top_order(bearing))


def gather_evidence(envelopes: Envelopes, bearing: Bearing) -> Evidence:
    """Return the classifier's features, and the band, spectrum and combs that they were read from."""
    spectra = order_spectrum(envelopes.values, envelopes.revolutions, top_order(bearing), bearing.bpfo)
    faults = families(bearing)
    found = {fault: _search(spectra, family) for fault, family in faults.items()}
    band = np.max([comb.score for comb in found.values()], axis=0).argmax(1)
    chosen = np.arange(len(band)), band
    spectrum = spectra.of_bands(band)
    combs = {fault: Comb(comb.score[chosen], comb.order[chosen]) for fault, comb in found.items()}

    features: dict[str, Floats] = {}
    for fault, family in faults.items():
        lines = _family_features(spectrum, combs[fault], family)
        features |= {f"{fault}_{name}": values for name, values in lines.items()}
    features |= _shaft_features(spectra)
    features |= _unexplained_features(spectra, bearing)
    for fault, comb in combs.items():
        rivals = np.max([other.score for name, other in combs.items() if name != fault], axis=0)
        features[f"{fault}_lead"] = np.tanh(comb.score - rivals)
        features[f"{fault}_share_of_any"] = comb.score / (features["any_score"] + 1e-6)
    edges = [0, *spectrum.bins(np.array([0.7, 0.7 * bearing.bpfo])), None]
    for name, low, high in zip(("slow", "turning", "fast"), edges, edges[1:], strict=False):
        features[f"modulation_{name}"] = _depth(spectrum.power[:, low:high].sum(1) * 4 * spectrum.step)
    features["kurtosis"] = _impulsiveness(envelopes.kurtosis[chosen])
    features["kurtosis_whole"] = _impulsiveness(envelopes.kurtosis[:, 0])
    features["kurtosis_most"] = _impulsiveness(envelopes.kurtosis.max(1))
    return Evidence(features, band, spectrum, combs)


def _search(spectrum: OrderSpectrum, family: Family) -> Comb:
    factor = math.exp(family.reach)
    return best_comb(spectrum, family.order / factor, family.order * factor, HARMONICS)


def _family_features(spectrum: OrderSpectrum, comb: Comb, family: Family) -> dict[str, Floats]:
    first = comb.order[:, None]
    sideband = first * (family.sideband / family.order)
    lines = first * np.arange(1, HARMONICS + 1)

    def power(orders: Floats) -> Floats:
        return np.take_along_axis(spectrum.power, spectrum.bins(orders), 1)

    def beside(distance: Floats) -> Floats:
        return power(np.hstack([lines[:, :2] - distance, lines[:, :2] + distance]))

    powers = {
        **{f"line{number}": values for number, values in enumerate(power(lines).T, start=1)},
        "sidebands1": beside(sideband).mean(1),
        "sidebands1_least": beside(sideband)[:, ::2].min(1),
        "sidebands2": beside(2 * sideband).mean(1),
        "between_sidebands": beside(sideband / 2).mean(1),
        "modulator": power(sideband)[:, 0],
        "halves": power(lines[:, :2] - first / 2).mean(1),
        "floor": np.take_along_axis(spectrum.floor, spectrum.bins(first), 1)[:, 0],
    }
    tallest = spectrum.power[:, spectrum.orders > 0.6 * family.order].max(1)
    return {
        **{name: _depth(values) for name, values in powers.items()},
        "score": comb.score,
        "share_of_tallest": np.sqrt(powers["line1"] / (tallest + 1e-12)),
    }


def _shaft_features(spectra: OrderSpectrum) -> dict[str, Floats]:
    """A knock once a turn has a line at every whole order, some of them near a fault's."""
    score, depths = _in_any_band(spectra, math.exp(-REACH), math.exp(REACH), SHAFT_HARMONICS)
    return {
        "shaft_score": score,
        "shaft_line1": depths[:, 0],
        "shaft_lines2to4": depths[:, 1:4].mean(1),
        "shaft_lines5up": np.median(depths[:, 4:], axis=1),
    }


def _unexplained_features(spectra: OrderSpectrum, bearing: Bearing) -> dict[str, Floats]:
    """The best comb at any order and in any band, which outdoes the faults' if speed or geometry is wrong."""
    score, depths = _in_any_band(
        spectra, bearing.bpfo / 3, 1.5 * max(bearing.bpfi, 2 * bearing.bsf), HARMONICS
    )
    return {"any_score": score, "any_line1": depths[:, 0], "any_lines2up": depths[:, 1:].mean(1)}


def _in_any_band(spectra: OrderSpectrum, low: float, high: float, harmonics: int) -> tuple[Floats, Floats]:
    """The score of each row's best comb, and the depths of its lines."""
    comb = best_comb(spectra, low, high, harmonics)
    chosen = np.arange(len(comb.score)), comb.score.argmax(1)
    lines = spectra.bins(comb.order[chosen][:, None] * np.arange(1, harmonics + 1))
    return comb.score[chosen], _depth(np.take_along_axis(spectra.power[chosen], lines, 1))


def _depth(power: Floats) -> Floats:
    depth: Floats = np.log(np.sqrt(np.maximum(power, 0)) + FAINT)
    return depth


def _impulsiveness(kurtosis: Floats) -> Floats:
    """Zero for noise, and never above one."""
    impulsiveness: Floats = 1 - 3 / np.maximum(kurtosis, 1.5)
    return impulsiveness
