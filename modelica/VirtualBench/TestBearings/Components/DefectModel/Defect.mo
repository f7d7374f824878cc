within VirtualBench.TestBearings.Components.DefectModel;
model Defect "One local defect on a race or a ball"
  parameter Location location = Location.OuterRace "The surface that carries the defect";
  parameter String shape = "rectangle" "Name of a function in Shapes";
  parameter Units.Length width(min = 0) = 0.36e-3 "Extent in the rolling direction, B";
  parameter Units.Length depth(min = 0) = 0.28e-3 "H_d; it matters only if a ball can reach the floor";
  parameter Units.Length edge(min = 0) = 0.1e-3 "Distance over which a contact passes from surface to floor";
  parameter Units.Angle position = 0 "Of the centre at zero shaft angle; on a ball, from the outer contact";
  parameter Integer ball(min = 1) = 1 "The ball that carries a ball defect";
  parameter Real tumble(min = 0) = 0 "Furthest that a ball defect strays from the rolling track, in widths";
  parameter Real tumbleTurns(min = 1) = 15 "Turns of the ball in which it strays to a new distance";
  parameter Geometry geometry "Of the bearing that has the defect";
  parameter Slip slip "Of the same bearing";

  input Units.Angle shaft "Angle of the inner ring";
  input Units.Angle cage "Angle of the first ball's place";
  input Units.Angle spin "Angle of the balls about their own axes";
  output Real struck "Number of the ball that the defect acts on";
  output Units.Length released "Deformation that this ball loses, delta_fau of Eq. 11";
protected
  parameter Units.Length D_b = geometry.ballDiameter;
  parameter Units.Length D_i = geometry.pitchDiameter - D_b*cos(geometry.contactAngle);
  parameter Units.Length D_o = geometry.pitchDiameter + D_b*cos(geometry.contactAngle);
  parameter Units.Length surface =
    if location == Location.Ball then D_b elseif location == Location.InnerRace then D_i else D_o;
  parameter Units.Angle span = 2*asin(width/surface) "Eq. 12";
  parameter Real edgeShare = min(1, edge/width);
  parameter Units.Length innerDrop =
    min(depth, drop(D_b, width) + (if location == Location.Ball then drop(D_i, width) else 0));
  parameter Units.Length outerDrop =
    min(depth, drop(D_b, width) - (if location == Location.Ball then drop(D_o, width) else 0));
initial equation
  assert(location == Location.Ball or span*(1 + edgeShare) + slip.jitter < 2*pi/geometry.nBalls,
    "width: a race defect must be narrower than the spacing of the balls");
equation
  (struck, released) = passage(location, shape, position, ball, tumble, tumbleTurns, span, edgeShare,
    innerDrop, outerDrop, shaft, cage, spin, geometry.nBalls, slip.jitter, slip.seed);
end Defect;
