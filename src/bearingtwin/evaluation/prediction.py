"""Applies a trained run to a new recording."""

from dataclasses import dataclass

import numpy as np

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.features.extraction import extract
from bearingtwin.signals.resampling import resample
from bearingtwin.signals.spectra import Floats
from bearingtwin.training.model import Model
from bearingtwin.twin.windows import window_features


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
    """Classify consecutive windows. A model that reads features needs the speed and the bearing."""
    card, windowing = model.card, model.card.windowing
    if not np.isfinite(samples).all():
        raise BearingtwinError("the signal holds samples that are not numbers")
    if len(samples) / sample_rate_hz < (seconds := (windowing.samples + 1) / windowing.sample_rate_hz):
        raise BearingtwinError(f"the signal is shorter than the model's window of {seconds:.3g} s")
    if samples.min() == samples.max():
        raise BearingtwinError("the signal is constant")
    signal = resample(samples, sample_rate_hz, windowing.sample_rate_hz)
    inputs = signal[: len(signal) - len(signal) % windowing.samples].reshape(-1, windowing.samples)
    if card.spectrum:
        if rpm is None or bearing is None:
            raise BearingtwinError(f"a {card.method} model needs the recording's rpm and bearing")
        if card.network == "lenet":
            inputs = extract(inputs, windowing.sample_rate_hz, rpm, bearing, card.spectrum)
        else:
            features = window_features(inputs, windowing.sample_rate_hz, rpm, bearing)
            inputs = np.stack(list(features.values()), axis=1)
    votes = np.bincount(model.probabilities(inputs.astype(np.float32)).argmax(1), minlength=len(card.classes))
    shares = dict(zip(card.classes, (votes / len(inputs)).tolist(), strict=True))
    return Prediction(card.classes[votes.argmax()], len(inputs), shares)
