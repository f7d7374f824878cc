within VirtualBench.DrivingSystem;
model DCMotor "A permanent-magnet DC motor with a tachometer, which starts in a steady state"
  parameter Units.Resistance resistance(min = 0) = 1.2 "Of the armature";
  parameter Units.Inductance inductance(min = 0) = 6e-3 "Of the armature";
  parameter Real torqueConstant(min = 0, unit = "N.m/A") = 0.8 "Also the induced voltage per rad/s";
  parameter Units.Inertia inertia(min = 0) = 0.01 "Of the rotor";
  parameter Units.TorsionalDamping drag(min = 0) = 1e-3 "Viscous loss";
  Interfaces.RealInput voltage(unit = "V");
  Interfaces.RealOutput speed(unit = "rad/s");
  Interfaces.ShaftFlange flange;
  Units.Current current;
initial equation
  der(current) = 0;
  der(speed) = 0;
equation
  speed = der(flange.phi);
  inductance*der(current) + resistance*current + torqueConstant*speed = voltage;
  inertia*der(speed) + drag*speed = torqueConstant*current + flange.tau;
end DCMotor;
