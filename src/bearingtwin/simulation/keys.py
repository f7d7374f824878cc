"""What a simulation's key is a hash of. File names and the seeds of sweeps come from it, so it must not move.

A setting counts only where it differs from its default, so adding one changes no key. The exceptions are the
settings of 0.2.0, whose keys held them all. Never add to their list.
"""

from functools import cache
from typing import Any

from pydantic import BaseModel

ALWAYS = {
    "Simulation": """bearing rpm load_n defects seconds sample_rate_hz seed slip dynamics bench
        measurement solver""",
    "Bearing": "balls ball_diameter_mm pitch_diameter_mm contact_angle_deg",
    "Profile": "start end at_s over_s",
    "Defect": "location width_mm depth_mm position_deg shape edge_mm ball tumble_widths tumble_turns",
    "Slip": "cage_percent jitter_rad",
    "Dynamics": """resonance_hz damping_ratio clearance_um hertz_stiffness_n_per_m1_5 shaft_mass_kg
        shaft_stiffness_n_per_m shaft_damping_ns_per_m housing_mass_kg housing_stiffness_n_per_m
        housing_damping_ns_per_m resonator_mass_kg""",
    "Bench": """speed_gain_v_s_per_rad speed_integral_time_s motor_inertia_kg_m2 shaft_stiffness_nm_per_rad
        shaft_damping_nms_per_rad shaft_inertia_kg_m2 force_gain_per_n force_integral_time_s""",
    "Measurement": """transmission gain highpass_hz lowpass_hz path_ripple_db sensor_noise_g machine_noise_g
        shaft_tones_g""",
    "Solver": "method rate_hz tolerance settle_s",
}


def identity(value: Any) -> Any:
    """Return the settings that count for a key, as nested dictionaries and lists."""
    if isinstance(value, tuple | list):
        return [identity(item) for item in value]
    if not isinstance(value, BaseModel):
        return value
    left_out = _left_out(type(value))
    return {name: identity(item) for name, item in value if name not in left_out or item != left_out[name]}


@cache
def _left_out(group: type[BaseModel]) -> dict[str, Any]:
    """The value at which each setting of a group does not count."""
    always = ALWAYS.get(group.__name__, "").split()
    return {
        name: field.get_default(call_default_factory=True)
        for name, field in group.model_fields.items()
        if name not in always and not field.is_required()
    }
