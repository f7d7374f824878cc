"""Cuts a recording of any length into stretches, and asks the detector about each."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from bearingtwin.signals.envelopes import Envelopes, candidate_bands, standardised
from bearingtwin.signals.spectra import Floats
from bearingtwin.signals.tones import find_tones
from bearingtwin.signals.tracking import follow_speed
from bearingtwin.twin.detector.families import ELECTRICAL_HZ, REACH, SLIPPING, Families, propose, shaft_scores
from bearingtwin.twin.detector.network import Detector, Opinion
from bearingtwin.twin.detector.orders import PARTS, Orders
from bearingtwin.twin.detector.spectra import PLAIN, STEP, Rows, Spectra, rows_of, spectra_of

# The speed in r/min at any times in seconds.
SpeedCurve = Callable[[Floats], Floats]

MOST_REVOLUTIONS, MOST_SAMPLES = 128, 2**21  # of one stretch; slip blurs the peaks of a longer one
FEWEST_REVOLUTIONS, FEWEST_SAMPLES = 8, 1024
LOWEST_RATE_HZ = 2500
SLOWEST_RPM = 30
STEADY = 0.003  # a measured speed that varies by less than this share needs no order tracking
NARROW = 3.5  # the height by which a steady peak stands above the spectrum just beside it
SLOWEST_KNOCK = 0.45  # in orders: a rub can strike every second turn
KNOCK_REACH = 0.07  # of the logarithm of its rate
UNMODULATED = 0.15  # a family of less depth is judged by its tones in the plain spectrum
FIRST_SHARE = 0.25  # of a family's depth, that its first peak must have
SURE_SHAFT = 5.0  # the score from which the shaft's own family outweighs the given speed
FURTHEST = 0.73  # in its logarithm, from the given speed: where a shaft is still sought, to warn of it
PIECES = 16  # of a stretch, in which each family's strength is measured apart


class Shown(NamedTuple):
    """The samples and spectra of a stretch, which are too large to keep for each."""

    signal: Floats
    spectra: Spectra


class Knock(NamedTuple):
    """The clearest train of impacts at about half, once or twice the shaft's speed."""

    hertz: float
    score: float
    depth: float


class Shaft(NamedTuple):
    """A family that has a shaft's tones, and how clear it is."""

    hertz: float
    score: float


@dataclass(frozen=True)
class Stretch:
    """What was found in one stretch of one channel."""

    from_s: float
    to_s: float
    shaft_hz: float  # the mean speed that was measured, given, or chosen for a run-up
    speed_range: float  # by which the speed varies, as a share of its mean
    families: Families
    opinion: Opinion
    bands_hz: list[tuple[float, float]]  # of each family
    slower: Floats  # for each family: the weakest lower harmonic of a slower train, over the family's peak
    shaft_if: Floats  # (families, PARTS): the score of the shaft's family, if the family were that part's
    far_shaft: Shaft  # the clearest that is too far from the given speed to correct it
    flat: NDArray[np.bool_]  # for each family: whether its impacts excite no resonance
    course: Floats  # (families, PIECES): how deep each family is in each piece
    kurtosis: float  # of the most impulsive band
    peakiness: float  # the mean square over the squared mean of an envelope: under 2 for noise
    knock: Knock
    bandwidth_hz: float  # up to which the recording holds anything
    running: bool

    @property
    def suspicion(self) -> float:
        """Ranks stretches by how well they show a defect."""
        return float((self.opinion.kinds[:, : len(PARTS)].max(1) * self.opinion.defect).max())


def cut(blocks: Iterable[Floats], sample_rate_hz: float, speed: SpeedCurve) -> Iterator[tuple[int, Floats]]:
    """Yield each stretch with the number of its first sample. The last two share what is left evenly."""
    held, start = np.empty(0, np.float32), 0

    def length() -> int:
        times_s = (start + np.linspace(0, MOST_SAMPLES, 2049)) / sample_rate_hz
        turns = np.cumsum(speed(times_s[1:]) / 60 * np.diff(times_s))
        samples = np.interp(MOST_REVOLUTIONS, [0, *turns], times_s * sample_rate_hz - start)
        return max(FEWEST_SAMPLES, int(samples))

    wanted = length()
    for block in blocks:
        held = np.concatenate([held, block]) if len(held) else block
        while len(held) > 2 * wanted:
            yield start, held[:wanted]
            held, start = held[wanted:], start + wanted
            wanted = length()
    half = len(held) // 2 if len(held) > wanted else 0
    if half:
        yield start, held[:half]
    yield start + half, held[half:]


def unusable(signal: Floats, sample_rate_hz: float, shaft_hz: float, orders: Orders) -> str | None:
    """Return why nothing can be said of this stretch, or None if it can be examined."""
    if shaft_hz < SLOWEST_RPM / 60:
        return "the machine is stopped"
    low_hz, high_hz = candidate_bands(sample_rate_hz, math.inf)[0]
    if sample_rate_hz < LOWEST_RATE_HZ or high_hz - low_hz < 1.4 * orders.impact_orders[1] * shaft_hz:
        return (
            f"a sample rate of {sample_rate_hz:g} Hz is too low to hold the bearing's impacts at this speed"
        )
    needed_s = max(FEWEST_REVOLUTIONS / shaft_hz, FEWEST_SAMPLES / sample_rate_hz)
    if (seconds := len(signal) / sample_rate_hz) < needed_s:
        return f"the recording is too short: it lasts {seconds:.3g} s, and this speed needs {needed_s:.3g} s"
    if signal.min() == signal.max():
        return "the signal is constant: the machine is stopped or the sensor is not connected"
    return None


def examine(
    signal: Floats,
    sample_rate_hz: float,
    from_s: float,
    speeds_hz: Floats,
    orders: Orders,
    detector: Detector,
) -> tuple[Stretch, Shown]:
    """Find the families of peaks in one stretch, and the detector's opinion of them.

    `speeds_hz` holds the shaft's measured speed at evenly spaced times, or else one rough speed. A change of
    that speed is then followed by the way that the peaks move.
    """
    shaft_hz, to_s = float(speeds_hz.mean()), from_s + len(signal) / sample_rate_hz
    scaled = standardised(signal[: fft.prev_fast_len(len(signal), real=True)])
    kept = rows_of(scaled, sample_rate_hz, shaft_hz, orders)
    rows = kept.envelopes
    measured = len(speeds_hz) > 1
    speed = speeds_hz / shaft_hz if np.ptp(speeds_hz) > STEADY * shaft_hz else None
    spectra = spectra_of(kept, shaft_hz, orders, speed)
    first = propose(spectra, shaft_hz, orders)
    trials = [(shaft_hz, first)]
    if not (measured or _is_steady(spectra, first)) and (run := _followed(kept, spectra, shaft_hz, orders)):
        speed, spectra = run
        # The given speed may be that of any moment of a run-up, so the mean speed is sought more widely.
        fewest, most = (np.clip(round(-math.log(end) / REACH), -2, 2) for end in (speed.max(), speed.min()))
        means_hz = shaft_hz * np.exp(REACH * np.arange(fewest, most + 1))
        trials = [(each, propose(spectra, each, orders)) for each in means_hz.tolist()]
    elif not measured and first.shaft_score > SURE_SHAFT and abs(first.shaft_hz / shaft_hz - 1) > SLIPPING:
        # Then the verdict does not depend on how far off the given speed was.
        trials.append((first.shaft_hz, propose(spectra, first.shaft_hz, orders)))
    shaft_hz, families, opinion = max(
        ((each_hz, each, detector.opinion(each.features)) for each_hz, each in trials),
        key=lambda trial: trial[2].kinds[:, : len(PARTS)].max() + trial[1].shaft_score / 4,
    )
    # The search leans towards the given speed, so the speed itself is read at the summit of its peaks.
    scores = shaft_scores(spectra, spectra.cells([families.shaft_hz]))
    if scores.max() > 1 and not measured:
        summit_hz = spectra.summit_hz(scores.argmax(0), np.array([families.shaft_hz]))
        families = replace(families, shaft_hz=float(summit_hz[0]))
    # A strong tone rings at the ends of a record, so they are left out.
    margin = rows.values.shape[-1] // 25
    powers = np.exp(rows.values[0, :PLAIN, margin:-margin])
    peakiness = (powers**2).mean(1) / powers.mean(1) ** 2
    tones = find_tones(scaled, sample_rate_hz, shaft_hz, REACH)
    stretch = Stretch(
        from_s,
        to_s,
        shaft_hz,
        0.0 if speed is None else float(np.ptp(speed)),
        families,
        opinion,
        [spectra.bands_hz[band] for band in families.band],
        _slower(spectra, families, shaft_hz),
        _shaft_if(spectra, families, orders),
        _far_shaft(spectra, shaft_hz),
        spectra.frames.flat(families.hertz),
        _course(rows, families, spectra.seconds) if speed is None else np.ones((len(families.band), PIECES)),
        float(spectra.kurtosis.max()),
        float(peakiness.max()),
        _knock(spectra, int(peakiness.argmax()), shaft_hz),
        tones.bandwidth_hz,
        tones.running or measured,
    )
    return stretch, Shown(signal, spectra)


def _is_steady(spectra: Spectra, families: Families) -> bool:
    """A narrow harmonic of the shaft shows that there is no change of speed to follow."""
    cells = spectra.cells(families.shaft_hz * np.outer(np.arange(2, 6), [1, 0.988, 1.012]))
    heights = spectra.height[PLAIN, cells]
    return bool(np.sum(heights[:, 0] - heights[:, 1:].max(1) > NARROW) >= 2)


def _followed(kept: Rows, steady: Spectra, shaft_hz: float, orders: Orders) -> tuple[Floats, Spectra] | None:
    """A changing speed, and the spectra that follow it, if their families are clearer than `steady`'s."""
    rows = kept.envelopes
    # Impacts show the speed best. Without them, the shaft's and the gears' tones may.
    for row in (int(rows.kurtosis[0].argmax()), PLAIN):
        if (speed := follow_speed(rows.values[0, row], rows.revolutions, orders.top)) is not None:
            spectra = spectra_of(kept, shaft_hz, orders, speed)
            if spectra.score[row].max() > steady.score[row].max():
                return speed, spectra
    return None


def _knock(spectra: Spectra, band: int, shaft_hz: float) -> Knock:
    trials_hz = shaft_hz * np.outer([0.5, 1, 2], np.exp(np.arange(-KNOCK_REACH, KNOCK_REACH, STEP))).ravel()
    scores = spectra.score[band, spectra.cells(trials_hz)]
    hertz = trials_hz[scores.argmax(keepdims=True)]
    return Knock(
        float(hertz[0]), float(scores.max()), float(spectra.family_depth(np.array([band]), hertz)[0])
    )


def _slower(spectra: Spectra, families: Families, shaft_hz: float) -> Floats:
    """The harmonics of a train of impacts fall with their number, so all below a peak are about as tall.

    The result is near or above one for a harmonic, and near zero for a first peak, even one with sidebands.
    """
    divisors: NDArray[np.intp] = np.arange(2, 33)[:, None]
    numbers, hertz = np.arange(1, 33), families.hertz[:, None, None]
    rows = np.where(families.depth < UNMODULATED, PLAIN, families.band)[:, None, None]
    depths = spectra.depth(rows, hertz * np.minimum(numbers / divisors, 1), 1)
    shares = depths.min(2, where=numbers < divisors, initial=np.inf) / (depths[..., -1] + 1e-9)
    slower = shares.max(1, where=(hertz / divisors)[..., 0] > SLOWEST_KNOCK * shaft_hz, initial=0)
    # A family with next to no first peak has borrowed its harmonics from another.
    borrowed = spectra.depth(families.band, families.hertz, 1) < FIRST_SHARE * families.depth
    return np.where(borrowed & (families.depth >= UNMODULATED), 1, slower)


def _shaft_if(spectra: Spectra, families: Families, orders: Orders) -> Floats:
    """Each part's order implies a speed, however far from the given one. Without a geometry, none does."""
    speeds_hz = families.hertz[:, None] / [orders.spans[part][0] for part in PARTS]
    scores = shaft_scores(spectra, spectra.cells(speeds_hz[..., None] * np.exp(STEP * np.arange(-10, 11))))
    return np.asarray((scores[:PLAIN].max(0) + scores[PLAIN]).max(-1) * orders.exact)


def _far_shaft(spectra: Spectra, shaft_hz: float) -> Shaft:
    offsets = np.arange(-FURTHEST, FURTHEST, STEP)
    trials_hz = shaft_hz * np.exp(offsets)
    scores = shaft_scores(spectra, spectra.cells(trials_hz))
    blur = 0.004 + 1 / (spectra.seconds * trials_hz)
    off_mains = np.abs(trials_hz[:, None] / ELECTRICAL_HZ - 1).min(1) > blur
    # Impacts alone make no shaft: the envelopes count no more than its tones in the plain spectrum.
    score = (scores[PLAIN] + np.minimum(scores[:PLAIN].max(0), scores[PLAIN])) * off_mains
    score *= np.abs(offsets) > REACH
    return Shaft(float(trials_hz[score.argmax()]), float(score.max()))


def _course(rows: Envelopes, families: Families, seconds: float) -> Floats:
    length = rows.values.shape[-1] // PIECES
    pieces = rows.values[0, families.band, : length * PIECES].reshape(-1, PIECES, length)
    angle = 2 * np.pi * families.hertz[:, None] * seconds / rows.values.shape[-1] * np.arange(length)
    waves = np.stack([np.cos(angle), np.sin(angle)], axis=-1).astype(np.float32)
    return np.asarray(np.linalg.norm(pieces @ waves, axis=-1) * 2 / length)
