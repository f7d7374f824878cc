within VirtualBench.TestBearings.Components;
partial model PartialBearing "The paper's bearing, healthy or not: one row of balls, with local defects"
  extends PartialMountedBearing(final outerRingTurns = false);
  DefectModel.Defect defects[nDefects](
    each final geometry = geometry,
    each final slip = slip,
    each shaft = shaft.phi,
    each cage = cage,
    each spin = spin);
initial equation
  // Starting near the static deflection keeps the transient short.
  body.ys = body.yp - max(0, clearance
    + (stribeck*max(0, loading.f + body.m_s*gravity)/(geometry.nBalls*K_b*cosContact))^(2/3)/cosContact);
equation
  (fx, fy) = contactForce(body.xs - body.xp, body.ys - body.yp, cage, geometry.nBalls, cosSpacing, sinSpacing,
    cosContact, clearance, K_b, slip.jitter, slip.seed, defects.struck, defects.released);
  acceleration = der(body.vyb);
  horizontalAcceleration = der(body.vxp);
end PartialBearing;
