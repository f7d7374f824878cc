within VirtualBench.DrivingSystem;
model Shaft "A torsional spring and damper with an inertia at its far end, which starts in a steady state"
  parameter Units.TorsionalStiffness stiffness(min = 0) = 2000 "Of the shaft and its coupling";
  parameter Units.TorsionalDamping damping(min = 0) = 0.2 "Of the shaft and its coupling";
  parameter Units.Inertia inertia(min = 0) = 2e-3 "Of the shaft and the inner ring";
  Interfaces.ShaftFlange driven "The motor's end";
  Interfaces.ShaftFlange driving(phi(start = 0, fixed = true, stateSelect = StateSelect.prefer)) "The far end";
  Units.Angle twist(stateSelect = StateSelect.prefer);
  Units.AngularVelocity speed "Of the far end";
initial equation
  der(twist) = 0;
  der(speed) = 0;
equation
  twist = driven.phi - driving.phi;
  speed = der(driving.phi);
  driven.tau = stiffness*twist + damping*der(twist);
  inertia*der(speed) = driven.tau + driving.tau;
end Shaft;
