# The words of the test bench's form: a label for each setting of each class of settings.
Simulation:
  rpm: Speed (r/min)
  load_n: Radial load (N)
  axial_load_n: Axial load (N)
  seconds: Length (s)
  sample_rate_hz: Sample rate (Hz)
  seed: Random seed
  tacho_pulses_per_turn: Tacho pulses a turn
Profile:
  start: From
  end: Changes to
  at_s: Starting at (s)
  over_s: Over (s; 0 is a step)
Bearing:
  balls: Rolling elements
  ball_diameter_mm: Ball diameter (mm)
  pitch_diameter_mm: Pitch diameter (mm)
  contact_angle_deg: Contact angle (°)
Defect:
  location: Location
  kind: Kind
  width_mm: Width (mm)
  depth_mm: Depth (mm)
  position_deg: From the load zone (°)
  shape: Shape
  edge_mm: Edge length (mm)
  ball: Ball number
  row: Row
  tumble_widths: Tumble (defect widths)
  tumble_turns: Tumbles every (turns)
  roughness_um: Roughness (µm r.m.s.)
  grain_mm: Grain of roughness (mm)
  skid_deg: Skid (° r.m.s.)
  skid_turns: Skids every (turns)
  play_percent: Play in the pocket (%)
  knock_n: Force of the impact (N)
Construction:
  element: Rolling element
  roller_length_mm: Roller length (mm)
  rows: Rows
  turning_ring: Turning ring
Rotor:
  unbalance_g_mm: Unbalance (g·mm)
  turning_load_n: Turning load (N)
  misalignment_n: Misalignment force (N)
  phase_deg: Phase (°)
  looseness_um: Play in the bolts (µm)
Surfaces:
  inner_waviness_um: Inner waviness (µm)
  inner_waves: Waves on the inner race
  outer_waviness_um: Outer waviness (µm)
  outer_waves: Waves on the outer race
  ball_waviness_um: Ball waviness (µm)
  ball_waves: Waves on a ball
  ball_scatter_um: Spread of ball sizes (µm)
  roughness_um: Roughness (µm r.m.s.)
  grain_mm: Grain of roughness (mm)
Mode:
  frequency_hz: Frequency (Hz)
  damping_ratio: Damping ratio
  mass_kg: Modal mass (kg)
  direction_deg: From the vertical (°)
Slip:
  cage_percent: Lag of the cage (%)
  jitter_rad: Random slip (rad)
Dynamics:
  resonance_hz: Resonance (Hz)
  damping_ratio: Damping ratio
  clearance_um: Clearance (µm)
  hertz_stiffness_n_per_m1_5: Hertz stiffness (N/m¹·⁵)
  shaft_mass_kg: Shaft mass (kg)
  shaft_stiffness_n_per_m: Shaft stiffness (N/m)
  shaft_damping_ns_per_m: Shaft damping (N·s/m)
  housing_mass_kg: Housing mass (kg)
  housing_stiffness_n_per_m: Housing stiffness (N/m)
  housing_damping_ns_per_m: Housing damping (N·s/m)
  resonator_mass_kg: Resonator mass (kg)
Bench:
  speed_gain_v_s_per_rad: Speed gain (V·s/rad)
  speed_integral_time_s: Speed integral time (s)
  motor_inertia_kg_m2: Motor inertia (kg·m²)
  shaft_stiffness_nm_per_rad: Torsional stiffness (N·m/rad)
  shaft_damping_nms_per_rad: Torsional damping (N·m·s/rad)
  shaft_inertia_kg_m2: Shaft inertia (kg·m²)
  force_gain_per_n: Force gain (1/N)
  force_integral_time_s: Force integral time (s)
Measurement:
  transmission: Transmission (share)
  gain: Gain
  highpass_hz: High-pass filter (Hz)
  lowpass_hz: Low-pass filter (Hz)
  path_ripple_db: Ripple of the path (dB)
  sensor_noise_g: Sensor noise (g r.m.s.)
  machine_noise_g: Machine noise (g r.m.s.)
  shaft_tones_g: Shaft harmonics (g r.m.s.)
Solver:
  method: Solver method
  rate_hz: Solver steps a second
  tolerance: Tolerance (DASSL)
  settle_s: Settling time (s)
Machine:
  random: Random further sources
  mains_hz: Line frequency (Hz)
Source:
  level_g: Level (g r.m.s.)
  resonance_hz: Path resonance (Hz)
  damping_ratio: Path damping ratio
Swelling:
  swell: Modulates the noise by
Gear:
  teeth: Teeth
  shaft_order: Its speed (orders)
  modulation: Modulation at 1×
Vanes:
  count: Vanes
Coupling: &comb
  harmonics: Harmonics
  falloff: Fall-off (power of the order)
Looseness:
  per_turn: Impacts a turn
SecondBearing:
  order: Defect frequency (orders)
  jitter: Jitter (share of an interval)
  modulation: Modulation at 1×
Hum:
  <<: *comb
  even: Factor on even harmonics
MainsPulses:
  per_cycle: Pulses a cycle
Inverter:
  switching_hz: Switching frequency (Hz)
  poles: Poles of the motor
  modulation: Modulation
Knocks:
  rate_hz: Impacts a second
  spread: Spread of their strength
Sensor:
  mounting_hz: Mounting resonance (Hz)
  mounting_damping_ratio: Mounting damping ratio
  bandwidth_hz: Bandwidth (Hz)
  anti_aliasing: Anti-aliasing filter
  noise_ug_per_sqrt_hz: Noise density (µg/√Hz)
  range_g: Range (± g)
  bits: Resolution (bits)

# The words for values in a list to choose from, where they are not the value itself.
choices:
  local: small pit
  spall: extended spall
  wear: wear all round
  cylindrical: cylindrical roller
  tapered: tapered roller
  spherical: spherical roller
  rungekutta: Runge-Kutta
  dassl: DASSL
  "true": "yes"
  "false": "no"
  quiet: a quiet machine
  loud: a loud machine
  mems_logger: MEMS logger
  wireless_mems: wireless MEMS sensor
  magnet_mounted: accelerometer on a magnet
  analyser: stud-mounted accelerometer
