within VirtualBench.TestBearings.Components.Rolling;
model Damage "A local defect, an extended spall or distributed wear, on a race or an element"
  extends DefectModel.PartialDefect;
  parameter Kind kind = Kind.Local "The form of the damage";
  parameter Integer row(min = 1, max = 2) = 1 "The row that it lies in";
  parameter Units.Length roughness(min = 0) = 0.5e-6 "Of a spall's floor or a worn surface, r.m.s.";
  parameter Units.Length grain(min = 0) = 0.3e-3 "Distance between the roughness's independent heights";
  parameter Units.Angle skid(min = 0, max = pi) = 0 "Of a damaged element's spin from pure rolling, r.m.s.";
  parameter Real skidTurns(min = 3) = 5 "Turns of the element between independent values of that angle";
  parameter Integer seed(min = 0) = 0 "Selects the roughness and the skid";
  final parameter Patch patch(
    location = location, kind = kind, shape = shape, row = row, ball = ball, seed = seed, position = position,
    span = span, radius = surface/2, edge = edge, edgeShare = edgeShare, depth = depth,
    reach = if kind == Kind.Local then span*(1 + edgeShare)/2 elseif kind == Kind.Spall then width/surface else pi,
    innerDrop = innerDrop, outerDrop = outerDrop, innerBend = 1/D_b + 1/D_i, outerBend = 1/D_b - 1/D_o,
    roughness = roughness, knots = max(3, floor(pi*surface/grain + 0.5)),
    tumble = tumble, tumbleTurns = tumbleTurns, skid = skid, skidTurns = skidTurns);
end Damage;
