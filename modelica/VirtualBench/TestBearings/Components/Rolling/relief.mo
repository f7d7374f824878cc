within VirtualBench.TestBearings.Components.Rolling;
function relief "The deformation that damage releases at one contact (rough faults after Sawalhi and Randall 2008)"
  input Patch patch;
  input Real turns "Of the contact past the damage's centre, on the damaged surface";
  input Boolean onOuter "Whether the contact is with the outer race";
  output Units.Length released = 0;
protected
  Units.Angle offset = 2*pi*(turns - floor(turns + 0.5));
  Units.Length inside = (patch.reach - abs(offset))*patch.radius "Distance from the nearer end";
  Real slope;
algorithm
  if patch.kind == Kind.Wear then
    released := patch.roughness*texture(turns, patch.knots, patch.seed);
  elseif inside > 0 and patch.kind == Kind.Local then
    released := (if onOuter then patch.outerDrop else patch.innerDrop)
      *DefectModel.profile(offset/patch.span, patch.edgeShare, patch.shape);
  elseif inside > 0 then
    // The element pivots on the spall's edge, along the arc of DefectModel.drop, until it meets the floor.
    slope := min(1, inside/patch.edge);
    released := min((if onOuter then patch.outerBend else patch.innerBend)*inside*inside,
      slope*slope*(3 - 2*slope)*(patch.depth + patch.roughness*texture(turns, patch.knots, patch.seed)));
  end if;
end relief;
