"""From a simulation's settings to the parameters of the Modelica model, in SI units."""

import math

from bearingtwin.seeding import stream
from bearingtwin.simulation.contact import loaded_bearing, roller_length_mm
from bearingtwin.simulation.mechanics import Mode, Rotor, Surfaces
from bearingtwin.simulation.parameters import Bench, Defect, Simulation
from bearingtwin.simulation.profiles import Profile

Overrides = dict[str, float | int | str]

RAD_PER_S_PER_RPM = math.pi / 30
LOCATIONS = {"inner": 1, "outer": 2, "ball": 3}  # the order of DefectModel.Location
KINDS = {"local": 1, "spall": 2, "wear": 3}  # and of Rolling.Kind


def overrides(simulation: Simulation) -> Overrides:
    """Return the value of each model parameter. Model time starts `solver.settle_s` before the recording."""
    bearing, dynamics, settle_s = loaded_bearing(simulation), simulation.dynamics, simulation.solver.settle_s
    values: Overrides = {
        "bearing.geometry.nBalls": bearing.balls,
        "bearing.geometry.ballDiameter": bearing.ball_diameter_mm / 1e3,
        "bearing.geometry.pitchDiameter": bearing.pitch_diameter_mm / 1e3,
        "bearing.geometry.contactAngle": math.radians(bearing.contact_angle_deg),
        "bearing.slip.cage": simulation.slip.cage_percent / 100,
        "bearing.slip.jitter": simulation.slip.jitter_rad,
        "bearing.slip.seed": _seed(simulation, "slip"),
        "bearing.cageStart": stream(simulation.seed, "cage").uniform(0, 2 * math.pi),
        "bearing.K_b": dynamics.hertz_stiffness_n_per_m1_5,
        "bearing.clearance": dynamics.clearance_um / 1e6,
        "bearing.body.m_s": dynamics.shaft_mass_kg,
        "bearing.body.K_s": dynamics.shaft_stiffness_n_per_m,
        "bearing.body.R_s": dynamics.shaft_damping_ns_per_m,
        "bearing.body.m_p": dynamics.housing_mass_kg,
        "bearing.body.K_p": dynamics.housing_stiffness_n_per_m,
        "bearing.body.R_p": dynamics.housing_damping_ns_per_m,
        "bearing.body.m_R": dynamics.resonator_mass_kg,
        "bearing.body.resonance": dynamics.resonance_hz,
        "bearing.body.dampingRatio": dynamics.damping_ratio,
    }
    values |= _command("speedCommand", simulation.rpm, RAD_PER_S_PER_RPM, settle_s)
    values |= _command("loadCommand", simulation.load_n, 1, settle_s)
    on_surfaces = [defect for defect in simulation.defects if defect.location != "cage"]
    for number, defect in enumerate(on_surfaces, start=1):
        values |= _defect(f"bearing.defects[{number}]", defect)
    if simulation.is_general:
        values |= _general(simulation, on_surfaces)
    if simulation.bench is not None:
        values |= _bench(simulation.bench)
    return values


def _seed(simulation: Simulation, *purpose: object) -> int:
    return int(stream(simulation.seed, *purpose).integers(2**26))


def _command(name: str, command: float | Profile, to_si: float, settle_s: float) -> Overrides:
    profile = command if isinstance(command, Profile) else Profile(start=command, end=command)
    return {
        f"{name}.offset": profile.start * to_si,
        f"{name}.height": (profile.end - profile.start) * to_si,
        f"{name}.startTime": settle_s + profile.at_s,
        f"{name}.duration": profile.over_s,
    }


def _defect(name: str, defect: Defect) -> Overrides:
    return {
        f"{name}.location": LOCATIONS[defect.location],
        f"{name}.shape": defect.shape,
        f"{name}.width": defect.width_mm / 1e3,
        f"{name}.depth": defect.depth_mm / 1e3,
        f"{name}.edge": defect.edge_mm / 1e3,
        f"{name}.position": math.radians(defect.position_deg),
        f"{name}.ball": defect.ball,
        f"{name}.tumble": defect.tumble_widths,
        f"{name}.tumbleTurns": defect.tumble_turns,
    }


def _general(simulation: Simulation, on_surfaces: list[Defect]) -> Overrides:
    """The parameters that only `TestBearings.General` has."""
    values: Overrides = {
        "bearing.nUsed": len(on_surfaces),
        "bearing.rows": simulation.construction.rows,
        "bearing.rollerLength": roller_length_mm(simulation) / 1e3,
        "bearing.outerRingTurns": simulation.construction.turning_ring == "outer",
        "bearing.axialLoad": simulation.axial_load_n,
    }
    values |= _rotor(simulation.rotor) | _finish(simulation.surfaces)
    for number, defect in enumerate(on_surfaces, start=1):
        values |= _damage(f"bearing.defects[{number}]", defect, _seed(simulation, "damage", number))
    for defect in simulation.defects:
        if defect.location == "cage":
            values |= _pocket(defect)
    for number, mode in enumerate(simulation.modes, start=1):
        values |= _mode(f"bearing.modes[{number}]", mode)
    return values


def _damage(name: str, defect: Defect, seed: int) -> Overrides:
    return {
        f"{name}.kind": KINDS[defect.kind],
        f"{name}.row": defect.row,
        f"{name}.roughness": defect.roughness_um / 1e6,
        f"{name}.grain": defect.grain_mm / 1e3,
        f"{name}.skid": math.radians(defect.skid_deg),
        f"{name}.skidTurns": defect.skid_turns,
        f"{name}.seed": seed,
    }


def _pocket(defect: Defect) -> Overrides:
    return {
        "bearing.pocket.ball": defect.ball,
        "bearing.pocket.play": defect.play_percent / 100,
        "bearing.pocket.position": math.radians(defect.position_deg),
        "bearing.pocket.knock": defect.knock_n,
        "bearing.pocket.width": defect.width_mm / 1e3,
    }


def _rotor(rotor: Rotor) -> Overrides:
    return {
        "bearing.rotor.unbalance": rotor.unbalance_g_mm / 1e6,
        "bearing.rotor.turningLoad": rotor.turning_load_n,
        "bearing.rotor.misalignment": rotor.misalignment_n,
        "bearing.rotor.phase": math.radians(rotor.phase_deg),
        "bearing.foot.gap": rotor.looseness_um / 1e6,
    }


def _finish(surfaces: Surfaces) -> Overrides:
    return {
        "bearing.finish.innerWaviness": surfaces.inner_waviness_um / 1e6,
        "bearing.finish.innerWaves": surfaces.inner_waves,
        "bearing.finish.outerWaviness": surfaces.outer_waviness_um / 1e6,
        "bearing.finish.outerWaves": surfaces.outer_waves,
        "bearing.finish.ballWaviness": surfaces.ball_waviness_um / 1e6,
        "bearing.finish.ballWaves": surfaces.ball_waves,
        "bearing.finish.scatter": surfaces.ball_scatter_um / 1e6,
        "bearing.finish.roughness": surfaces.roughness_um / 1e6,
        "bearing.finish.grain": surfaces.grain_mm / 1e3,
    }


def _mode(name: str, mode: Mode) -> Overrides:
    return {
        f"{name}.frequency": mode.frequency_hz,
        f"{name}.dampingRatio": mode.damping_ratio,
        f"{name}.perMass": 1 / mode.mass_kg,
        f"{name}.direction": math.radians(mode.direction_deg),
    }


def _bench(bench: Bench) -> Overrides:
    return {
        "drive.controller.gain": bench.speed_gain_v_s_per_rad,
        "drive.controller.integralTime": bench.speed_integral_time_s,
        "drive.motor.inertia": bench.motor_inertia_kg_m2,
        "drive.shaft.stiffness": bench.shaft_stiffness_nm_per_rad,
        "drive.shaft.damping": bench.shaft_damping_nms_per_rad,
        "drive.shaft.inertia": bench.shaft_inertia_kg_m2,
        "loader.controller.gain": bench.force_gain_per_n,
        "loader.controller.integralTime": bench.force_integral_time_s,
    }
