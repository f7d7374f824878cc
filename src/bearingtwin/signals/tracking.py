"""Follows a changing speed from the way that a spectrum's lines move, with no tachometer."""

import math
from dataclasses import replace

import numpy as np
from scipy import fft
from scipy.ndimage import median_filter

from bearingtwin.signals.envelopes import Envelopes
from bearingtwin.signals.spectra import Floats

FRAME_REVOLUTIONS, HOP_REVOLUTIONS = 6, 2
FEWEST_FRAMES, MOST_FRAMES = 6, 64
LOWEST_ORDER = 0.5
GRID_STEP = 0.004  # of the logarithm of the order
LARGEST_JUMP = 30  # grid steps from one frame to the next
LINE_PROMINENCE = 8  # of power, over the median around it

# A track counts if the frames then agree with each other this well, and this much better than before.
AGREEMENT, GAIN = 0.5, 0.2


def follow_speed(series: Floats, revolutions: float, top_order: float) -> Floats | None:
    """Return the speed over its mean at evenly spaced times, or None if no peak of the spectrum moves.

    `series` is a signal or its envelope, and lasts about `revolutions`. Peaks up to `top_order` are followed.
    """
    frames = min(MOST_FRAMES, int((revolutions - FRAME_REVOLUTIONS) / HOP_REVOLUTIONS) + 1)
    if frames < FEWEST_FRAMES:
        return None
    lines = _lines(series, revolutions, top_order, frames)
    # Lines that stay where they are, such as the mains', must not hold the track still.
    moving = np.maximum(lines - np.median(lines, axis=0), 0)
    shifts = _shifts(moving)
    aligned = np.stack([_shifted(frame, round(shift)) for frame, shift in zip(moving, shifts, strict=True)])
    if _agreement(aligned) < max(AGREEMENT, GAIN + _agreement(moving)):
        return None
    steady = median_filter(shifts, 3, mode="nearest")
    margin = FRAME_REVOLUTIONS / 2 / revolutions
    speed = np.exp(
        GRID_STEP * np.interp(np.linspace(0, 1, 256), np.linspace(margin, 1 - margin, frames), steady)
    )
    relative: Floats = speed / speed.mean()
    return relative


def at_steady_speed(envelopes: Envelopes, speed: Floats) -> Envelopes:
    """Return the envelopes at even steps of the shaft's angle, given its `speed` at evenly spaced times."""
    length = envelopes.values.shape[-1]
    angle = np.cumsum(np.interp(np.linspace(0, 1, length), np.linspace(0, 1, len(speed)), speed))
    place = np.interp(np.linspace(angle[0], angle[-1], length), angle, np.arange(length))
    before = np.minimum(place.astype(int), length - 2)
    share = (place - before).astype(np.float32)
    values = envelopes.values[..., before] * (1 - share) + envelopes.values[..., before + 1] * share
    return replace(envelopes, values=values)


def _lines(series: Floats, revolutions: float, top_order: float, frames: int) -> Floats:
    """How far each frame's lines stand out, on a logarithmic axis of orders, where speed is a shift."""
    length = round(len(series) * FRAME_REVOLUTIONS / revolutions)
    starts = np.linspace(0, len(series) - length, frames).astype(int)
    pieces = np.lib.stride_tricks.sliding_window_view(series, length)[starts] * np.hanning(length).astype(
        np.float32
    )
    points = fft.next_fast_len(4 * length, real=True)
    per_order = points * FRAME_REVOLUTIONS / length
    power = np.abs(fft.rfft(pieces, points)[:, : int(top_order * per_order)]) ** 2 + np.float32(1e-30)
    stretches = np.array_split(power, max(1, int(top_order / 5)), axis=1)
    ratio = np.hstack([part / (np.median(part) + 1e-8 * power.max()) for part in stretches])
    bins = per_order * np.exp(
        np.arange(math.log(LOWEST_ORDER), math.log(ratio.shape[1] / per_order), GRID_STEP)
    )
    salience = np.log(np.maximum(ratio / LINE_PROMINENCE, 1))
    # A low line is wide on this axis, and must not outweigh the narrow ones that tell most.
    spread: Floats = np.stack([np.interp(bins, np.arange(len(row)), row) for row in salience]) * bins**0.5
    return np.pad(spread, ((0, 0), (200, 200)))


def _shifts(frames: Floats) -> Floats:
    """Each frame is matched to a fading sum of those before it, so that errors do not add up."""
    template, shifts = frames[0], [0]
    jumps = np.arange(-LARGEST_JUMP, LARGEST_JUMP + 1)
    preference, around = 1 - 0.3 * np.abs(jumps) / LARGEST_JUMP, np.pad(frames[0], LARGEST_JUMP)
    for frame in frames[1:]:
        around[LARGEST_JUMP:-LARGEST_JUMP] = _shifted(frame, shifts[-1])
        match = np.correlate(around, template) * preference
        shifts.append(shifts[-1] + (int(jumps[match.argmax()]) if match.any() else 0))
        template = 0.8 * template + _shifted(frame, shifts[-1])
    return np.array(shifts, float)


def _shifted(frame: Floats, steps: int) -> Floats:
    """`np.roll` by `-steps`, which spends far longer on its arguments than on so few values."""
    start = steps % len(frame)
    return np.concatenate((frame[start:], frame[:start]))


def _agreement(frames: Floats) -> float:
    """The median cosine between a frame and the sum of those that do not overlap it."""
    products = frames @ frames.T
    numbers = np.arange(len(frames))
    apart = np.abs(numbers[:, None] - numbers) >= FRAME_REVOLUTIONS / HOP_REVOLUTIONS
    norms = products.diagonal() * ((apart @ products) * apart).sum(1)
    return float(np.median((products * apart).sum(1) / np.sqrt(norms + 1e-12)))
