"""Builds the twin of `diagnose`: simulate, record in many ways, train, and calibrate on runs held back."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from bearingtwin.bearings import Bearing
from bearingtwin.seeding import stream
from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.classifier import CLASSES, OTHER, Classifier
from bearingtwin.twin.evidence import bearing_envelopes, gather_evidence
from bearingtwin.twin.examples import draw_example, draw_stranger
from bearingtwin.twin.families import FEWEST_REVOLUTIONS
from bearingtwin.twin.learning import trained_classifier
from bearingtwin.twin.runs import Run, run_twin, twin_simulations
from bearingtwin.twin.settings import Learning

RUNS_PER_CLASS, EXAMPLES_PER_CLASS = 24, 440
HELD_BACK = 4  # every fourth run and example
REVOLUTIONS = 36
LOWEST_RATE_HZ = 5000
TRAINING = Learning(steps=800, batch_size=128, learning_rate=0.002, input_noise=0.8)
COPIES = 8  # their mean varies less with the seed, and with rounding, than one network does
MOST_THREADS = 8

# Takes the share of the work that has just been done.
Advance = Callable[[float], object]


def build_classifier(
    bearing: Bearing, rpm: tuple[float, float], sample_rate_hz: float, omc: str | None, advance: Advance
) -> Classifier:
    """The result does not depend on the number of cores."""
    threads = min(MOST_THREADS, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 2)
    simulations = twin_simulations(bearing, rpm, REVOLUTIONS, sample_rate_hz, RUNS_PER_CLASS)
    runs = run_twin(simulations, omc, threads, lambda: advance(0.4 / len(simulations)))
    pools = {
        held: [run for at, run in enumerate(runs) if (at % HELD_BACK == 0) == held] for held in (False, True)
    }
    labels = np.repeat(np.arange(len(CLASSES)), EXAMPLES_PER_CLASS)
    held = np.arange(len(labels)) % HELD_BACK == 0

    def example(number: int) -> Floats:
        evidence = _evidence(pools[held[number]], CLASSES[labels[number]], number, bearing)
        advance(0.55 / len(labels))
        return evidence

    with ThreadPoolExecutor(threads) as pool:
        evidence = np.concatenate(list(pool.map(example, range(len(labels)))))
    classifier = _learnt(evidence, labels, held)
    advance(0.05)
    return classifier


def _learnt(evidence: Floats, labels: NDArray[np.int64], held: NDArray[np.bool_]) -> Classifier:
    """A trial without the `held` examples finds the temperature. The classifier itself learns from all."""
    trial = trained_classifier(evidence[~held], labels[~held], TRAINING, COPIES // 2)
    temperature = calibrated(trial, evidence[held], labels[held]).arrays["temperature"]
    final = trained_classifier(evidence, labels, TRAINING, COPIES)
    return Classifier(final.arrays | {"temperature": temperature})


def calibrated(classifier: Classifier, evidence: Floats, labels: NDArray[np.int64]) -> Classifier:
    """With the temperature under which these examples are most likely."""
    tried = [
        Classifier(classifier.arrays | {"temperature": value}) for value in np.geomspace(0.5, 4, 43)[:, None]
    ]
    return max(
        tried,
        key=lambda each: np.log(each.probabilities(evidence)[np.arange(len(labels)), labels] + 1e-9).sum(),
    )


def _evidence(runs: Sequence[Run], label: str, number: int, bearing: Bearing) -> Floats:
    """Of one example, at a random sample rate and of a random length."""
    random = stream(0, "twin", "example", number)
    rate_hz = runs[0].simulation.sample_rate_hz
    decimation = int(random.choice([each for each in (1, 1, 1, 2, 4) if rate_hz / each >= LOWEST_RATE_HZ]))
    if label == OTHER:
        example = draw_stranger(runs, random, decimation)
    else:
        example = draw_example(runs, label, random, decimation)
    revolutions = min(REVOLUTIONS, random.uniform(FEWEST_REVOLUTIONS, 2 * REVOLUTIONS))
    signal = example.signal[: max(1024, round(revolutions * 60 / example.rpm * example.sample_rate_hz))]
    envelopes = bearing_envelopes(signal[None], example.sample_rate_hz, example.rpm / 60, bearing)
    return gather_evidence(envelopes, bearing).matrix
