within VirtualBench.TestBearings.Components;
record Geometry "Dimensions of a ball bearing; the defaults are a 6205"
  parameter Integer nBalls(min = 3) = 9 "Number of balls";
  parameter Units.Length ballDiameter(min = 0) = 7.94e-3 "Diameter of a ball, D_b";
  parameter Units.Length pitchDiameter(min = 0) = 39.04e-3 "Diameter of the circle of ball centres, D_p";
  parameter Units.Angle contactAngle(min = 0, max = pi/2) = 0 "Tilt of the line of contact, alpha";
end Geometry;
