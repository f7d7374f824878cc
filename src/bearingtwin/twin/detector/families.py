"""Proposes families of peaks in the envelope spectra, and describes each as an analyst would.

A family is a frequency with its harmonics. Nothing here says what a family is: the network does.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bearingtwin.signals.spectra import Floats
from bearingtwin.twin.detector.orders import PARTS, Orders
from bearingtwin.twin.detector.spectra import PLAIN, STEP, Spectra, comb_score

REACH = 0.16  # the shaft's speed is sought this far from the given one, in its logarithm
TRUST = 20  # in the given speed: the score that another one needs, for each unit of its logarithm
ROLLING, SLIPPING = 0.005, 0.03  # how far a peak may lie from its calculated frequency
ELECTRICAL_HZ = (50, 60, 100, 120, 150, 180, 200, 240, 300, 360, 400, 480, 600, 720)
# Where families are sought, in turn: the part whose frequency is near, and the spectra that are searched.
SEARCHES = (
    *((part, "envelopes") for part in ("outer", "inner", "ball", "cage", None)),
    *((part, "off the shaft") for part in ("outer", "inner", "ball", "outer", "inner", "ball", None, None)),
    *((part, "plain") for part in ("outer", "inner")),
)
_SPEEDS = STEP * np.arange(-round(REACH / STEP), round(REACH / STEP) + 1)
_CAGES = np.arange(math.log(0.29), math.log(0.55), 2 * STEP)
_HARMONICS = np.arange(1, 6)
_SIDES = np.array([-2, -1, 1, 2])
_ELEMENTS = np.arange(6, 27)
_DIVISORS = np.arange(2, 17)


@dataclass(frozen=True)
class Families:
    """The proposed families of one stretch of a recording, one a row."""

    hertz: Floats
    band: NDArray[np.intp]  # in which each is clearest
    depth: Floats  # of the modulation that its harmonics give together
    sideband_depth: Floats  # the same for the sidebands that the shaft gives its first three harmonics
    sharpness: Floats  # the mean height of its harmonics 6 to 14, which only brief impacts have
    tonal: Floats  # the height of the weakest of its first harmonics in the plain spectrum
    features: Floats  # (families, features), for the network
    shaft_hz: float  # the speed near the given one that the shaft's own harmonics suggest
    shaft_score: float  # how clearly they do


def propose(spectra: Spectra, shaft_hz: float, orders: Orders) -> Families:
    """Return the clearest families near each defect frequency and elsewhere, with their descriptions."""
    speeds = spectra.cells(shaft_hz * np.exp(_SPEEDS))
    shaft = shaft_scores(spectra, speeds)
    in_envelope, in_plain = shaft[:PLAIN].max(0), shaft[PLAIN]
    likeliest = int((in_envelope + in_plain - TRUST * np.abs(_SPEEDS)).argmax())
    turn_hz = shaft_hz * math.exp(_SPEEDS[likeliest])
    hertz, band = _search(spectra, shaft_hz, turn_hz, orders)
    rows = band[:, None]
    depths = spectra.depth(rows, hertz[:, None] * _HARMONICS[:3])
    sharpness = spectra.height[rows, spectra.cells(hertz[:, None] * np.arange(6, 15))].mean(1)
    depth = spectra.family_depth(band, hertz)
    sidebands_hz = (hertz[:, None, None] * _HARMONICS[:3, None] + turn_hz * _SIDES).reshape(len(hertz), -1)
    sideband_depth = np.linalg.norm(spectra.depth(rows, sidebands_hz), axis=1)
    whole = [
        in_envelope[likeliest] / 3,
        in_plain[likeliest] / 3,
        _SPEEDS[likeliest] / REACH,
        in_plain[np.abs(_SPEEDS) < ROLLING].max() / 3,
        *_whole(spectra, shaft_hz, orders),
    ]
    columns = [
        np.log(depths + 0.02) / 2 + 1,
        sharpness / 3,
        np.log(np.column_stack([depth, sideband_depth]) + 0.02) / 2 + 1,
        *_own(spectra, hertz, rows, shaft_hz),
        *spectra.frames.described(hertz),
        *_other_race(spectra, hertz, turn_hz),
        *_other_causes(spectra, hertz, rows, shaft_hz, turn_hz),
        *_as_defects(spectra, hertz, rows, shaft_hz, turn_hz, orders, np.stack([in_envelope, in_plain])),
        np.tile(whole, (len(hertz), 1)),
    ]
    features = np.column_stack(columns).astype(np.float32)
    score = float(in_envelope[likeliest] + in_plain[likeliest] - TRUST * abs(_SPEEDS[likeliest]))
    tonal = spectra.height[PLAIN, spectra.cells(hertz[:, None] * _HARMONICS[:4])].min(1)
    return Families(hertz, band, depth, sideband_depth, sharpness, tonal, features, turn_hz, score)


def shaft_scores(spectra: Spectra, cells: NDArray[np.intp]) -> Floats:
    """Return how clearly each row shows a shaft that turns at the frequency of each of `cells`."""
    # Without a peak at 1× itself, any family would pass for a harmonic of some speed.
    return np.asarray(spectra.score[:, cells] * (spectra.height[:, cells] - 1).clip(0, 1.5) / 1.5)


def _search(
    spectra: Spectra, shaft_hz: float, turn_hz: float, orders: Orders
) -> tuple[Floats, NDArray[np.intp]]:
    """The frequency and band of each of `SEARCHES`. No family is taken twice."""
    order = np.append(spectra.hertz, 0) / turn_hz
    resolution = 1 / (spectra.seconds * turn_hz)
    in_step = np.abs(order - np.rint(order)) < 0.003 * order + 0.7 * resolution
    masked = comb_score(spectra.height * ~in_step)
    tables = {"envelopes": spectra.score[:PLAIN], "off the shaft": masked[:PLAIN], "plain": masked[PLAIN:]}
    scores = {name: table.max(0) for name, table in tables.items()}
    taken, cells, bands = np.zeros(len(order)), [], []
    for part, source in SEARCHES:
        low, high = orders.spans[part] if part else (0.55, orders.top / 2.5)
        ends_hz = shaft_hz * np.exp([-REACH, REACH]) * [low, high]
        # At least one cell is searched, even where the range lies off the axis.
        first, last = spectra.cells(ends_hz.clip(spectra.hertz[:2], spectra.hertz[-2:]))
        cell = first + int((scores[source][first:last] - taken[first:last]).argmax())
        near = round((0.006 + 1.2 * resolution / order[cell]) / STEP)
        taken[max(cell - near, 0) : cell + near + 1] = 100
        cells.append(cell)
        bands.append(tables["envelopes" if source == "plain" else source][:, cell].argmax())
    band = np.array(bands)
    plain = np.array([source == "plain" for _, source in SEARCHES])
    return spectra.summit_hz(np.where(plain, PLAIN, band), spectra.hertz[cells]), band


def _own(spectra: Spectra, hertz: Floats, rows: NDArray[np.intp], shaft_hz: float) -> list[Floats]:
    """The family's harmonics, their sharpness, its band, and its lead over the other families."""
    harmonics_hz = hertz[:, None] * _HARMONICS
    cells = spectra.cells(harmonics_hz)
    score = spectra.score[rows, cells[:, :1]]
    above = slice(int(spectra.cells(1.4 * shaft_hz)), None)
    low_hz, high_hz = np.array(spectra.bands_hz)[rows[:, 0]].T
    tallest = spectra.power[:PLAIN, round(0.2 * shaft_hz / spectra.bin_hz) + 3 :].max(1)[rows] ** 0.5
    # What lies just beside a peak shows how far slip has smeared it.
    beside = spectra.height[rows[..., None], spectra.cells(harmonics_hz[:, :2, None] * [0.993, 1.007])]
    return [
        spectra.height[rows, cells] / 3,
        spectra.height[PLAIN, cells] / 3,
        spectra.hump(rows, harmonics_hz[:, :3]) / 3,
        beside.mean(2) / 3,
        score / 3,
        (score - spectra.score[:PLAIN, above].max(1)[rows]) / 2,
        spectra.score[:PLAIN, cells[:, 0]].mean(0) / 3,
        np.log(tallest + 0.02) / 2 + 1,
        np.log(spectra.kurtosis[rows].clip(1.5, 300) / 3) / 2,
        np.log((high_hz - low_hz) / hertz) / 3 - 1,
        np.log(spectra.floor[rows[:, 0], (hertz / spectra.bin_hz).astype(int)] + 1e-9) / 4 + 2,
        np.log(hertz / shaft_hz) - 1.5,
    ]


def _other_race(spectra: Spectra, hertz: Floats, turn_hz: float) -> list[Floats]:
    """The other race's family, were this the outer's or the inner's: BPFO + BPFI is a whole order."""
    others_hz = _ELEMENTS * turn_hz - hertz[:, None]
    cells = spectra.cells(others_hz[..., None] * np.exp(STEP * np.arange(-3, 4)))
    scores = spectra.score[:PLAIN].max(0)[cells].max(2)
    # Half the difference of BPFI and BPFO, over their mean, is an element's diameter over the pitch circle's.
    ratio = (others_hz - hertz[:, None]) / (_ELEMENTS * turn_hz)
    return [scores.max(1, where=np.abs(side * ratio - 0.19) < 0.11, initial=0) / 3 for side in (1, -1)]


def _other_causes(
    spectra: Spectra, hertz: Floats, rows: NDArray[np.intp], shaft_hz: float, turn_hz: float
) -> list[Floats]:
    """Whether the family belongs to a slower train of impacts, to another family, the shaft or the mains."""
    numbers = np.arange(1, _DIVISORS[-1] + 3)
    cells = spectra.cells(hertz[:, None, None] * numbers / _DIVISORS[:, None])
    heights = spectra.height[rows[..., None], cells]
    below = numbers < _DIVISORS[:, None]
    between = (numbers <= _DIVISORS[:, None] + 2) & (numbers != _DIVISORS[:, None])
    weakest = np.where(below, heights, 20).min(2)
    mean = (heights * between).sum(2) / between.sum(1)
    # The divisors that would make the family a harmonic of the shaft.
    of_shaft = np.abs(np.log(hertz[:, None] / _DIVISORS / shaft_hz)) < REACH
    plain = spectra.score[PLAIN, cells[..., 0]]
    plain_between = (spectra.height[PLAIN, cells] * between).sum(2) / between.sum(1)
    neighbours_hz = hertz[:, None] + turn_hz * _SIDES
    related = spectra.cells(np.column_stack([neighbours_hz, hertz[:, None] * [1 / 3, 1 / 2, 2 / 3, 1.5, 2]]))
    blur = 0.0006 + 0.15 / (spectra.seconds * hertz)
    columns = [
        mean[:, :2] / 3,
        weakest[:, 1:].max(1) / 3,
        mean[:, 2:].max(1) / 3,
        *((each * of_shaft).max(1) / 3 for each in (weakest, mean, plain, plain_between)),
        spectra.height[PLAIN, cells[..., 0]].max(1, where=of_shaft, initial=0) / 3,
        spectra.score[rows, related] / 3,
        spectra.height[rows, related[:, :4]] / 3,
        np.exp(-((np.abs(hertz[:, None] / ELECTRICAL_HZ - 1).min(1) / (1.5 * blur)) ** 2)),
        np.exp(-((np.abs(hertz[:, None] / [100, 120, 300, 360] - 1).min(1) / (2 * blur)) ** 2)),
    ]
    for speed_hz in (turn_hz, shaft_hz):
        whole = np.rint(hertz / speed_hz).clip(min=1)
        off = hertz / speed_hz / whole - 1
        columns += [
            np.exp(-((off / (blur + 0.001)) ** 2)),
            np.tanh(off / 0.012),
            np.tanh(off / 0.05),
            whole % 2,
        ]
    return columns


def _as_defects(
    spectra: Spectra,
    hertz: Floats,
    rows: NDArray[np.intp],
    shaft_hz: float,
    turn_hz: float,
    orders: Orders,
    shaft_scores: Floats,
) -> list[Floats]:
    """For each part: the speed at which the family would be its defect, and what else shows that speed."""
    speeds_hz, cages_hz = shaft_hz * np.exp(_SPEEDS), shaft_hz * np.exp(_CAGES)
    sidebands, caged = (_sidebands(spectra, hertz, rows, each) for each in (speeds_hz, cages_hz))
    in_band, cage_in_band = (spectra.score[rows, spectra.cells(each)] for each in (speeds_hz, cages_hz))
    by_speed = np.stack([sidebands, in_band, *(np.broadcast_to(s, in_band.shape) for s in shaft_scores)])
    by_cage = np.stack([caged, cage_in_band])
    turn = math.log(turn_hz / shaft_hz)
    columns = [by_speed[:2].max(2).T / 3, by_speed[:2, :, np.abs(_SPEEDS - turn).argmin()].T / 3]
    columns.append(by_cage.max(2).T / 3)
    for part in PARTS:
        slowest, fastest = (np.log(hertz / shaft_hz / order)[:, None] for order in orders.spans[part][::-1])
        off, off_turn = np.clip(0, slowest, fastest), np.clip(turn, slowest, fastest) - turn
        columns += [np.tanh(off / 0.15), np.exp(-np.abs(off) / 0.02), np.exp(-np.abs(off) / 0.08)]
        columns += [np.tanh(off_turn / 0.04), np.exp(-np.abs(off_turn) / 0.008)]
        for slack in (ROLLING, SLIPPING):
            fits = (slowest - slack < _SPEEDS) & (fastest + slack > _SPEEDS)
            columns.append((by_speed * fits).max(2).T / 3)
        if part != "cage":
            low, high = np.log(orders.spans["cage"])
            fits = (slowest + low - 2 * ROLLING < _CAGES) & (fastest + high + 2 * ROLLING > _CAGES)
            columns.append((by_cage * fits).max(2).T / 3)
    # A ball's defect may show at the cage's rate alone, with a smeared peak at twice its spin frequency.
    ball_hz = hertz * orders.spans["ball"][0] / orders.spans["cage"][0]
    return [*columns, spectra.hump(rows, ball_hz[:, None] * [0.5, 1, 2]) * orders.exact / 3]


def _sidebands(spectra: Spectra, hertz: Floats, rows: NDArray[np.intp], spacings_hz: Floats) -> Floats:
    """The mean height of the sidebands of each family, for each spacing."""
    harmonics = np.array([1, 1, 2, 2, 3, 3, 1, 1], np.float32)[:, None]
    sides = np.array([-1, 1, -1, 1, -1, 1, -2, 2], np.float32)[:, None]
    cells = spectra.cells(hertz[:, None, None] * harmonics + sides * spacings_hz)
    return np.asarray(spectra.height[rows[..., None], cells].mean(1))


def _whole(spectra: Spectra, shaft_hz: float, orders: Orders) -> list[float]:
    """What is the same for every family: the length, what is known of the bearing, and irregular impacts."""
    band = int(spectra.kurtosis.argmax())
    edges = (np.array([0.2, 1, 3, 8, 14, 22]) * shaft_hz / spectra.bin_hz).astype(int)
    width_hz = spectra.bands_hz[band][1] - spectra.bands_hz[band][0]
    # The floor of the envelope spectrum over that of steady noise, from slow to fast changes.
    floors = np.add.reduceat(spectra.floor[band], edges)[:-1] / np.diff(edges) * width_hz * spectra.seconds
    low, high = orders.spans["outer"]
    return [
        math.log(spectra.seconds * shaft_hz / 50),
        math.log(high / low),
        float(orders.exact),
        math.log(low / 4),
        *np.log(np.percentile(spectra.kurtosis, [0, 50, 100]).clip(1.5, 300) / 3) / 2,
        *np.log(floors + 1e-3) / 2,
    ]
