within VirtualBench.TestBearings.Components.DefectModel;
partial model PartialDefect "Where a defect is, how large it is, and how far a ball drops into it"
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
protected
  parameter Units.Length D_b = geometry.ballDiameter;
  parameter Units.Length D_i = geometry.pitchDiameter - D_b*cos(geometry.contactAngle);
  parameter Units.Length D_o = geometry.pitchDiameter + D_b*cos(geometry.contactAngle);
  parameter Units.Length surface =
    if location == Location.Ball then D_b elseif location == Location.InnerRace then D_i else D_o;
  parameter Units.Length chord = min(width, D_b) "Between the two edges that hold a ball up";
  parameter Units.Angle span = 2*asin(chord/surface) "Eq. 12";
  parameter Real edgeShare = min(1, edge/width);
  // Whichever surface lacks the piece, both arcs over the chord count. The outer race curves the ball's way.
  parameter Units.Length innerDrop = min(depth, drop(D_b, chord) + drop(D_i, chord));
  parameter Units.Length outerDrop = min(depth, drop(D_b, chord) - drop(D_o, chord));
end PartialDefect;
