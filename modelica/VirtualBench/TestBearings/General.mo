within VirtualBench.TestBearings;
model General "Balls or rollers in one or two rows, with any damage, and with faults of shaft and housing"
  import VirtualBench.TestBearings.Components.{Mounting, Rolling};
  extends Components.PartialMountedBearing(
    body(turningX = rotor.fx, turningY = rotor.fy, lift = foot.lift),
    flexY = modes.upwards*modes.q,
    travel = abs(clearance)
      + sum(if defects[i].kind == Rolling.Kind.Spall then defects[i].depth else 0 for i in 1:nDefects));
  parameter Integer nModes(min = 0) = 6 "Number of the housing's flexible modes, which is structural";
  parameter Integer nUsed(min = 0) = 99 "Defects after this many are left out, with no need to compile again";
  parameter Integer rows(min = 1, max = 2) = 1 "Two rows lean opposite ways, and each has nBalls elements";
  parameter Units.Length rollerLength(min = 0) = 0 "Length of a roller's line of contact; zero for balls";
  parameter Units.Force axialLoad(min = 0) = 0 "Presses the first row together";
  parameter Rolling.Finish finish "Errors of form";

  Rolling.Damage defects[nDefects](each final geometry = geometry, each final slip = slip);
  Rolling.DamagedCage pocket(final geometry = geometry, final seed = slip.seed + 10, cage = cage);
  Mounting.TurningForces rotor(shaft = shaft.phi, speed = der(shaft.phi));
  Mounting.LooseFoot foot(rise = body.yp);
  Mounting.AxialMotion axial(final load = axialLoad, final stopped = rows == 1, final mass = body.m_s,
    final damping = body.R_s, final start = axialStart, thrust = fz);
  Mounting.Mode modes[nModes](each fx = fx, each fy = fy);
  Units.Force fz "Thrust of the elements";
  Units.Length released "Deformation that the damage releases, summed over the elements";
protected
  parameter Boolean lineContact = rollerLength > 0;
  parameter Real exponent = if lineContact then 10/9 else 3/2;
  // Palmgren (1959): each of a steel roller's two contacts gives way by 3.84e-5 Q^0.9/l^0.8, in mm and N.
  parameter Real stiffness = if lineContact then ((1e3*rollerLength)^0.8/(2*3.84e-8))^exponent else K_b;
  parameter Real sinContact = sin(geometry.contactAngle);
  parameter Real innerKnots = max(3, floor(pi*geometry.pitchDiameter*(1 - ratio)/finish.grain + 0.5));
  parameter Real outerKnots = max(3, floor(pi*geometry.pitchDiameter*(1 + ratio)/finish.grain + 0.5));
  parameter Rolling.Elements elements(count = geometry.nBalls, rows = rows, spacing = 2*pi/geometry.nBalls,
    cosSpacing = cosSpacing, sinSpacing = sinSpacing, cosContact = cosContact, sinContact = sinContact,
    clearance = clearance, lineContact = lineContact, stiffness = stiffness, jitter = slip.jitter, seed = slip.seed,
    stray = pocket.ball);
  parameter Units.Length axialStart = if axialLoad > 0 then max(0, clearance*cosContact
    + (axialLoad/(geometry.nBalls*stiffness*sinContact))^(1/exponent))/sinContact else 0 "Under the axial load alone";
  Units.Force rollingX, rollingY;
  Units.Length flexX = modes.sideways*modes.q "Of the ring in the housing, as flexY";
initial equation
  assert(axialLoad <= 0 or geometry.contactAngle > 0, "axialLoad: it needs a contact angle");
  // Starting near the static deflection keeps the transient short.
  for mode in 1:nModes loop
    modes[mode].q = -modes[mode].perMass*modes[mode].upwards*(loading.f + body.m_s*gravity)/modes[mode].omega^2;
  end for;
  body.ys = body.yp + flexY - max(0, clearance + ((stribeck*max(0, loading.f + body.m_s*gravity)
    /(rows*geometry.nBalls*stiffness*cosContact))^(1/exponent) - axialStart*sinContact)/cosContact);
equation
  // A turning outer ring has its load zone at the top. With angles counted from there, the forces are the same.
  (rollingX, rollingY, fz, released) = Rolling.forces(elements, finish, innerKnots, outerKnots, defects.patch,
    min(nUsed, nDefects), body.xs - body.xp - flexX, body.ys - body.yp - flexY, axial.z, cage, spin,
    if outerRingTurns then 0 else shaft.phi, if outerRingTurns then shaft.phi else 0, pocket.lag);
  fx = rollingX + pocket.fx;
  fy = rollingY + pocket.fy;
  acceleration = der(body.vyb) + modes.upwards*der(modes.rate);
  horizontalAcceleration = der(body.vxp) + modes.sideways*der(modes.rate);
  assert(abs(axial.z)*sinContact < travel + geometry.ballDiameter/20,
    getInstanceName() + ": the balls are squeezed far beyond their elastic range");
end General;
