"""The bench's equations written plainly, for SciPy: every element against every defect, in the paper's axes.

It has no random slip. Its random surfaces share only their table of knots with the library.
"""

import numpy as np
from scipy import ndimage
from scipy.integrate import solve_ivp
from simulation.helpers import kinematic_orders

from bearingtwin.simulation.mechanics import Surfaces
from bearingtwin.simulation.overrides import overrides

G = 9.80665
SMOOTH = Surfaces()
DOWN = -np.pi / 2


def draws(seed, counters):
    x = (0.7548776662466927 * seed + 0.6180339887498949 * np.asarray(counters, float)) % 1
    return 1299709 * x * (x + 1) % 1


def rough(seed, knots):
    """A function of the angle round a track, with an r.m.s. of 1."""
    heights = (draws(seed, np.arange(knots)) - 0.5) * np.sqrt(12 * 20 / 11)
    options = {"order": 2, "mode": "grid-wrap", "prefilter": False}
    return lambda angle: ndimage.map_coordinates(heights, [angle / (2 * np.pi) % 1 * knots + 0.5], **options)


def from_centre(angle):
    return np.abs((angle + np.pi) % (2 * np.pi) - np.pi)


def smooth(share):
    share = np.clip(share, 0, 1)
    return 3 * share**2 - 2 * share**3


def sag(diameter, chord):
    return diameter / 2 * (1 - np.cos(np.arcsin(chord / diameter)))


class Reference:
    def __init__(self, simulation):
        self.simulation, self.given = simulation, overrides(simulation)
        geometry, build = simulation.bearing.model_dump(), simulation.construction
        self.n, self.orders = geometry["balls"], kinematic_orders(geometry, build.turning_ring)
        self.alpha = np.radians(geometry["contact_angle_deg"])
        d_b, self.d_p = geometry["ball_diameter_mm"] / 1e3, geometry["pitch_diameter_mm"] / 1e3
        across = d_b * np.cos(self.alpha)
        self.diameters = {"ball": d_b, "inner": self.d_p - across, "outer": self.d_p + across}
        self.row, self.ball = np.divmod(np.arange(self.n * build.rows), self.n)
        self.places = self.given["bearing.cageStart"] + 2 * np.pi * (self.ball + self.row / 2) / self.n
        self.seed, self.tracks = self.given["bearing.slip.seed"], {}
        self.speed = simulation.rpm * np.pi / 30

    def roughness(self, seed, location, grain_mm, angle):
        if (seed, location) not in self.tracks:
            knots = round(np.pi * self.diameters[location] * 1e3 / grain_mm)
            self.tracks[seed, location] = rough(seed, knots)
        return self.tracks[seed, location](np.atleast_1d(angle))

    def relief(self, defect, number, angle, race):
        """At a contact with `race`, which lies `angle` past the defect's centre."""
        width, edge, depth = defect.width_mm / 1e3, defect.edge_mm / 1e3, defect.depth_mm / 1e3
        own, d_b, sign = self.diameters[defect.location], self.diameters["ball"], 1 if race == "inner" else -1
        if defect.kind == "local":
            aside = from_centre(angle) / (2 * np.arcsin(width / own)) * width
            share = {
                "half_sine": np.sin(np.pi * np.maximum(0, width / 2 - aside) / width),
                "ramps": np.interp(aside, [width / 2 - edge, width / 2], [1, 0]),
                "rectangle": smooth(((width + edge) / 2 - aside) / edge),
            }[defect.shape]
            return share * min(depth, sag(d_b, width) + sign * sag(self.diameters[race], width))
        seed = self.given[f"bearing.defects[{number}].seed"]
        floor = defect.roughness_um / 1e6 * self.roughness(seed, defect.location, defect.grain_mm, angle)
        if defect.kind == "wear":
            return floor
        inside = np.clip(width / 2 - from_centre(angle) * own / 2, 0, d_b / 2)
        pivoting = sag(d_b, 2 * inside) + sign * sag(self.diameters[race], 2 * inside)
        return np.minimum(pivoting, smooth(inside / edge) * (depth + floor))

    def unevenness(self, on_ring, spin):
        surfaces, numbers = self.simulation.surfaces, np.arange(1, len(self.row) + 1)
        if surfaces == SMOOTH:
            return 0
        phases = 2 * np.pi * draws(self.seed + self.row + 2, numbers)
        added = 2 * surfaces.ball_waviness_um * np.cos(surfaces.ball_waves * spin + phases)
        added += surfaces.ball_scatter_um * (draws(self.seed + self.row + 4, numbers) - 0.5)
        added += surfaces.inner_waviness_um * np.cos(surfaces.inner_waves * on_ring["inner"])
        added += surfaces.outer_waviness_um * np.cos(surfaces.outer_waves * on_ring["outer"])
        for race, stream in {"inner": 6, "outer": 8}.items() if surfaces.roughness_um else ():
            for row in set(self.row):
                heights = self.roughness(self.seed + row + stream, race, surfaces.grain_mm, on_ring[race])
                added += surfaces.roughness_um * heights * (self.row == row)
        return added / 1e6

    def element_force(self, delta):
        if self.simulation.construction.element == "ball":
            return self.simulation.dynamics.hertz_stiffness_n_per_m1_5 * np.maximum(delta, 0) ** 1.5
        length_mm = self.simulation.construction.roller_length_mm or self.diameters["ball"] * 1e3
        return (np.maximum(delta, 0) * 1e3 / 2 / 3.84e-5 * length_mm**0.8) ** (1 / 0.9)

    def forces(self, shaft, radial, z):
        """The radial force as a complex number, and the thrust."""
        simulation, knock = self.simulation, 0
        theta, spin = self.places + self.orders["cage"] * shaft, self.orders["ball"] / 2 * shaft
        for cage in (each for each in simulation.defects if each.location == "cage"):
            past = theta[cage.ball - 1] - np.radians(cage.position_deg)
            room = 2 * np.pi / self.n - 2 * np.arcsin(self.diameters["ball"] / self.d_p)
            theta[cage.ball - 1] -= cage.play_percent / 100 * room * np.sin(past / 2) ** 2
            aside = min(0.5, from_centre(past) * self.d_p / 2 / (cage.width_mm / 1e3))
            peak = cage.knock_n * (0.5 + draws(self.seed + 10, round(past / (2 * np.pi))))
            knock = peak * np.cos(np.pi * aside) ** 2 * np.exp(1j * (DOWN + np.radians(cage.position_deg)))
        on_ring = {"inner": theta, "outer": theta, simulation.construction.turning_ring: theta - shaft}
        outwards, lean = np.exp(1j * (theta + DOWN)), np.sin(self.alpha) * (1 - 2 * self.row)
        delta = ((radial / outwards).real - simulation.dynamics.clearance_um / 1e6) * np.cos(self.alpha)
        delta += z * lean + self.unevenness(on_ring, spin)
        for number, defect in enumerate((d for d in simulation.defects if d.location != "cage"), start=1):
            position, here = np.radians(defect.position_deg), self.row == defect.row - 1
            if defect.location == "ball":
                contacts = {"outer": spin + position, "inner": spin + position - np.pi}
                here = here & (self.ball == defect.ball - 1)
            else:
                contacts = {defect.location: on_ring[defect.location] - position}
            delta -= here * sum(self.relief(defect, number, angle, race) for race, angle in contacts.items())
        force = self.element_force(delta)
        return force @ outwards * np.cos(self.alpha) + knock, force @ lean

    def motion(self, t, state):
        """The accelerations of xs, ys, xp, yp, yb, z and each mode, and those that the two sensors see."""
        simulation, body, rotor = self.simulation, self.simulation.dynamics, self.simulation.rotor
        (xs, ys, xp, yp, yb, z, *q), (vxs, vys, vxp, vyp, vyb, vz, *vq) = state.reshape(2, -1)
        m_s, m_p, m_r = body.shaft_mass_kg, body.housing_mass_kg, body.resonator_mass_kg
        k_s, k_p = body.shaft_stiffness_n_per_m, body.housing_stiffness_n_per_m
        r_s, r_p = body.shaft_damping_ns_per_m, body.housing_damping_ns_per_m
        k_r = (2 * np.pi * body.resonance_hz) ** 2 / (1 / m_r + 1 / m_p)
        pull = k_r * (yb - yp + 2 * body.damping_ratio / (2 * np.pi * body.resonance_hz) * (vyb - vyp))
        shapes = np.array([1j * np.exp(-1j * np.radians(mode.direction_deg)) for mode in simulation.modes])
        shaft, backed = self.speed * t, min(z, 0) if simulation.construction.rows == 1 else 0
        force, thrust = self.forces(shaft, xs - xp + 1j * (ys - yp) - shapes @ q, z - backed)
        turn, once = np.exp(1j * shaft), rotor.unbalance_g_mm / 1e6 * self.speed**2 + rotor.turning_load_n
        turning = (once * turn + rotor.misalignment_n * turn**2) * np.exp(
            1j * (DOWN + np.radians(rotor.phase_deg))
        )
        stretch = yp if yp < 0 else max(0, yp - rotor.looseness_um / 1e6)
        modal = [
            (force / shape).real / mode.mass_kg
            - (2 * np.pi * mode.frequency_hz) ** 2
            * (x + mode.damping_ratio / (np.pi * mode.frequency_hz) * v)
            for mode, shape, x, v in zip(simulation.modes, shapes, q, vq, strict=True)
        ]
        rigid = [
            (turning.real - r_s * vxs - k_s * xs - force.real) / m_s,
            (turning.imag - r_s * vys - k_s * ys - force.imag - simulation.load_n) / m_s - G,
            (force.real - r_p * vxp - k_p * xp) / m_p,
            (force.imag - r_p * vyp - k_p * stretch + pull) / m_p - G,
            -pull / m_r - G,
            (simulation.axial_load_n - thrust - r_s * vz) / m_s - (2 * np.pi * 200) ** 2 * backed,
        ]
        return [*rigid, *modal], rigid[2] + 1j * rigid[4] + shapes @ modal

    def sensed(self, time, displacements):
        """The vertical and the horizontal acceleration, from rest at those displacements."""
        count = len(displacements)
        solution = solve_ivp(
            lambda t, state: [*state[count:], *self.motion(t, state)[0]],
            time[[0, -1]],
            [*displacements, *[0] * count],
            t_eval=time,
            rtol=1e-5,
            atol=[1e-11] * count + [1e-7] * count,
            max_step=4e-5,
        )
        sensed = np.array([self.motion(t, state)[1] for t, state in zip(time, solution.y.T, strict=True)])
        return sensed.imag, sensed.real
