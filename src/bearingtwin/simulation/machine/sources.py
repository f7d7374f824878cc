"""What each part of the machine adds to a recording. A new source is its settings and one function here."""

from functools import singledispatch
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.machine import settings
from bearingtwin.simulation.machine.waves import Clock, harmonics, impacts, tones
from bearingtwin.simulation.measurement import Response

MESH_HARMONICS, VANE_HARMONICS, SWITCHING_HARMONICS = 4, 3, 8
STRENGTH_SPREAD = 0.2  # of the logarithm of the strength of impacts that come regularly


class Chance(NamedTuple):
    """Every channel sees the same impacts, but each has its own mix and phases of a source's tones."""

    events: Generator
    channel: Generator


@singledispatch
def vibration(source: settings.Source, clock: Clock, chance: Chance) -> Response:
    """Return the spectrum of a source's vibration at the sensor, in g."""
    raise NotImplementedError(type(source).__name__)


@vibration.register
def _gear(gear: settings.Gear, clock: Clock, chance: Chance) -> Response:
    turns = gear.shaft_order * clock.turns
    runout = 1 + harmonics(turns, gear.modulation / np.arange(1, MESH_HARMONICS + 1), chance.events)
    return tones(gear, clock, gear.teeth * turns, _uneven(MESH_HARMONICS, 0, chance), chance.channel, runout)


@vibration.register
def _vanes(vanes: settings.Vanes, clock: Clock, chance: Chance) -> Response:
    return tones(vanes, clock, vanes.count * clock.turns, _uneven(VANE_HARMONICS, 1, chance), chance.channel)


@vibration.register
def _coupling(coupling: settings.Coupling, clock: Clock, chance: Chance) -> Response:
    amplitudes = _uneven(coupling.harmonics, coupling.falloff, chance)
    return tones(coupling, clock, clock.turns, amplitudes, chance.channel)


@vibration.register
def _hum(hum: settings.Hum, clock: Clock, chance: Chance) -> Response:
    amplitudes = _uneven(hum.harmonics, hum.falloff, chance)
    amplitudes[1::2] *= hum.even
    return tones(hum, clock, clock.mains_hz * clock.seconds, amplitudes, chance.channel)


@vibration.register
def _inverter(inverter: settings.Inverter, clock: Clock, chance: Chance) -> Response:
    """The pulses come too fast to ring apart, so they are made as the harmonics that they add up to."""
    gain = 1 + harmonics(inverter.poles * clock.turns, np.array([inverter.modulation]), chance.events)
    cycles = inverter.switching_hz * clock.seconds
    return tones(inverter, clock, cycles, np.ones(SWITCHING_HARMONICS), chance.channel, gain)


@vibration.register
def _looseness(looseness: settings.Looseness, clock: Clock, chance: Chance) -> Response:
    return _train(looseness, clock, looseness.per_turn * clock.turns, chance.events)


@vibration.register
def _second_bearing(bearing: settings.SecondBearing, clock: Clock, chance: Chance) -> Response:
    cycles = bearing.order * clock.turns
    return _train(bearing, clock, cycles, chance.events, bearing.jitter, bearing.modulation)


@vibration.register
def _mains_pulses(pulses: settings.MainsPulses, clock: Clock, chance: Chance) -> Response:
    return _train(pulses, clock, pulses.per_cycle * clock.mains_hz * clock.seconds, chance.events)


@vibration.register
def _knocks(knocks: settings.Knocks, clock: Clock, chance: Chance) -> Response:
    random, seconds = chance.events, clock.seconds[-1]
    at_s = seconds * random.random(random.poisson(knocks.rate_hz * seconds))
    return impacts(knocks, clock, at_s, _strengths(len(at_s), knocks.spread, random), knocks.rate_hz)


def swell(source: settings.Source, clock: Clock, random: Generator) -> Floats | float:
    """Return the logarithm of the gain by which a source modulates other vibration, with no impacts."""
    match source:
        case settings.Vanes(swell=depth) if depth:
            cycles, shape = source.count * clock.turns, [1, 0.17 * random.random()]
        case settings.Coupling(swell=depth) if depth:
            cycles, shape = clock.turns, list(random.random(16) ** 2)
        case settings.Hum(swell=depth) if depth:
            cycles, shape = 2 * clock.mains_hz * clock.seconds, [1, *0.6 * random.random(3)]
        case settings.SecondBearing(swell=depth) if depth:
            cycles, shape = source.order * clock.turns, [1, *0.6 * random.random(3)]
        case _:
            return 0.0
    return harmonics(cycles, depth * np.array(shape), random)


def _uneven(count: int, falloff: float, chance: Chance) -> Floats:
    """Amplitudes that fall as number ** -falloff, each times a random factor from 0.1 to 1."""
    return chance.channel.uniform(0.1, 1, count) * np.arange(1.0, count + 1) ** -falloff


def _strengths(count: int, spread: float, random: Generator) -> Floats:
    """Log-normal, with a mean square of one."""
    return random.lognormal(-(spread**2), spread, count)


def _train(
    source: settings.Source,
    clock: Clock,
    cycles: Floats,
    random: Generator,
    jitter: float = 0,
    modulation: float = 0,
) -> Response:
    """An impact in each of `cycles`. Slip adds up from one interval to the next, as a real bearing's does."""
    first, phase = cycles[0] - random.random(), random.random()
    intervals = 1 + jitter * random.standard_normal(int((1 + jitter) * (cycles[-1] - cycles[0])) + 2)
    at = first + np.cumsum(intervals)
    at = at[at < cycles[-1]]
    load = 1 + modulation * np.cos(2 * np.pi * (np.interp(at, cycles, clock.turns) + phase))
    strengths = _strengths(len(at), STRENGTH_SPREAD, random) * load / np.sqrt(1 + modulation**2 / 2)
    return impacts(source, clock, np.interp(at, cycles, clock.seconds), strengths, clock.mean_hz(cycles))
