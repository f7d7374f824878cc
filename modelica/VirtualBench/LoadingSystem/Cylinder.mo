within VirtualBench.LoadingSystem;
model Cylinder "A piston on a column of oil that pushes through a load cell, and starts at rest"
  parameter Units.AngularVelocity resonance(min = 0) = 156 "Natural frequency of the piston on the oil";
  parameter Units.Ratio dampingRatio(min = 0) = 0.2 "Of that mode";
  parameter Units.Velocity ratedSpeed(min = 0) = 0.1 "Of the piston, at the valve's rated flow";
  parameter Units.Stiffness stiffness(min = 0) = 1e6 "Of the load cell and its spring";
  Interfaces.RealInput opening(unit = "1");
  Interfaces.RealOutput force(unit = "N") "As the load cell reads it";
  Interfaces.LoadFlange flange;
  Units.Length stroke;
  Units.Velocity speed(start = 0, fixed = true);
  Units.Acceleration acceleration(start = 0, fixed = true);
initial equation
  der(acceleration) = 0;
equation
  speed = der(stroke);
  acceleration = der(speed);
  der(acceleration) + 2*dampingRatio*resonance*acceleration = resonance^2*(ratedSpeed*opening - speed);
  force = stiffness*(stroke - flange.s);
  flange.f = -force;
end Cylinder;
