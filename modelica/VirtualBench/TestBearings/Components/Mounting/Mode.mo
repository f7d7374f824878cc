within VirtualBench.TestBearings.Components.Mounting;
model Mode "One flexible mode of the housing, by modal superposition (Ewins 2000), along one direction"
  parameter Units.Frequency frequency(min = 0) = 1000 "Natural frequency";
  parameter Units.Ratio dampingRatio(min = 0) = 0.03 "Share of the critical damping";
  parameter Real perMass(min = 0, unit = "1/kg") = 0 "Inverse of the modal mass at the bearing; zero keeps it still";
  parameter Units.Angle direction = pi/4 "From the vertical";
  final parameter Real sideways = sin(direction), upwards = cos(direction) "The mode's shape";
  final parameter Units.AngularVelocity omega = 2*pi*frequency "The natural frequency in rad/s";
  input Units.Force fx, fy "On the ring in the housing";
  Units.Length q(nominal = 1e-6) "Displacement along the direction";
  Units.Velocity rate(start = 0, fixed = true, nominal = 1e-2);
equation
  der(q) = rate;
  der(rate) = perMass*(sideways*fx + upwards*fy) - omega*(2*dampingRatio*rate + omega*q);
end Mode;
