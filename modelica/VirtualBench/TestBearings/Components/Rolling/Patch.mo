within VirtualBench.TestBearings.Components.Rolling;
record Patch "One piece of damage, as the functions of this package take it; see Damage"
  DefectModel.Location location;
  Kind kind;
  String shape;
  Integer row, ball, seed;
  Units.Angle position;
  Units.Angle span "Of a local defect, on its own surface";
  Units.Angle reach "From the centre to the furthest point that is not sound";
  Units.Length radius "Of that surface";
  Units.Length edge, depth, innerDrop, outerDrop, roughness;
  Real edgeShare, knots, tumble, tumbleTurns, skidTurns;
  Real innerBend(unit = "1/m"), outerBend(unit = "1/m") "Half the curvature of an element against each race";
  Units.Angle skid;
end Patch;
