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
        model: a trained run of one channel.
        samples: the recording, which is resampled to the model's rate.
        sample_rate_hz: the recording's own rate.
        rpm: the shaft's speed, if the model `needs_bearing`.
        bearing: its geometry, likewise.
    """
    card, windowing = model.card, model.card.windowing
    if not card.names_classes:
        raise BearingtwinError(
            f"this {card.method} model took for granted that its unlabelled target holds every class, "
            "so it may name a fault in a sound machine. If that is true of the target, "
            "set cross_rig.target_has_every_class and run the study again"
        )
    if not np.isfinite(samples).all():
        raise BearingtwinError("the signal holds samples that are not numbers")
    if len(samples) / sample_rate_hz < (seconds := (windowing.samples + 1) / windowing.sample_rate_hz):
        raise BearingtwinError(f"the signal is shorter than the model's window of {seconds:.3g} s")
    if samples.min() == samples.max():
        raise BearingtwinError("the signal is constant")
    signal = resample(samples, sample_rate_hz, windowing.sample_rate_hz)
    if model.needs_bearing and (rpm is None or bearing is None):
        raise BearingtwinError(f"a {card.method} model needs the recording's rpm and bearing")
    windows = signal[: len(signal) - len(signal) % windowing.samples].reshape(-1, windowing.samples)
    votes = np.bincount(model.probabilities(windows, rpm, bearing).argmax(1), minlength=len(card.classes))
    shares = dict(zip(card.classes, (votes / len(windows)).tolist(), strict=True))
    return Prediction(card.classes[votes.argmax()], len(windows), shares)
