"""Applies a trained run to a new recording."""

from dataclasses import dataclass

import numpy as np

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.resampling import resample
from bearingtwin.signals.spectra import Floats
from bearingtwin.training.model import Model


@dataclass(frozen=True)
class Prediction:
    predicted: str  # the class that most windows got
    windows: int
    shares: dict[str, float]  # of the windows that got each class


def predict(
    model: Model,
    samples: Floats,
    sample_rate_hz: float,
    rpm: float | None = None,
    bearing: Bearing | None = None,
) -> Prediction:
    """Classify a recording by the votes of its consecutive windows.

    Args:
        model: a trained run.
        samples: the recording, which is resampled to the model's rate. Several channels are the rows or the
            columns of one array, in the order that the model learnt them in.
        sample_rate_hz: the recording's own rate.
        rpm: the shaft's speed, if the model `needs_bearing`.
        bearing: its geometry, likewise.

    Raises:
        BearingtwinError: if it is sampled at under half the lowest rate that the model learnt from, among
            other causes.
    """
    card, windowing = model.card, model.card.windowing
    if not card.names_classes:
        raise BearingtwinError(
            f"this {card.method} model took for granted that its unlabelled target holds every class, "
            "so it may name a fault in a sound machine. If that is true of the target, "
            "set cross_rig.target_has_every_class and run the study again"
        )
    if card.lowest_rate_hz and sample_rate_hz < card.lowest_rate_hz / 2:
        raise BearingtwinError(
            f"the signal is sampled at {sample_rate_hz:,g} Hz, but the model learnt from recordings of "
            f"{card.lowest_rate_hz:,g} Hz or more, so most of the band that it knows is missing. Record at "
            "that rate, train a model on recordings like this one, or use `bearingtwin diagnose`"
        )
    channels = _channels(samples)
    if not np.isfinite(channels).all():
        raise BearingtwinError("the signal holds samples that are not numbers")
    if channels.shape[1] / sample_rate_hz < (seconds := (windowing.samples + 1) / windowing.sample_rate_hz):
        raise BearingtwinError(f"the signal is shorter than the model's window of {seconds:.3g} s")
    for number in np.flatnonzero(channels.min(1) == channels.max(1)):
        where = f" in channel {number + 1} of {len(channels)}" if len(channels) > 1 else ""
        raise BearingtwinError(f"the signal is constant{where}")
    signals = np.stack([resample(each, sample_rate_hz, windowing.sample_rate_hz) for each in channels])
    if model.needs_bearing and (rpm is None or bearing is None):
        raise BearingtwinError(f"a {card.method} model needs the recording's rpm and bearing")
    count = signals.shape[1] // windowing.samples
    windows = signals[:, : count * windowing.samples].reshape(len(signals), count, -1).swapaxes(0, 1)
    votes = np.bincount(model.probabilities(windows, rpm, bearing).argmax(1), minlength=len(card.classes))
    shares = dict(zip(card.classes, (votes / len(windows)).tolist(), strict=True))
    return Prediction(card.classes[votes.argmax()], len(windows), shares)


def _channels(samples: Floats) -> Floats:
    """One row a channel. Time runs along the longer axis."""
    given = np.atleast_2d(samples)
    if given.ndim > 2 or given.dtype.kind not in "fiu":
        raise BearingtwinError(
            f"samples must be channels of real numbers, not {given.dtype} of shape {given.shape}"
        )
    return given.T if len(given) > given.shape[1] > 0 else given
