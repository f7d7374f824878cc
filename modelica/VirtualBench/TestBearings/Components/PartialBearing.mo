within VirtualBench.TestBearings.Components;
partial model PartialBearing "The equations of every test bearing, healthy or not"
  parameter Integer nDefects(min = 0) = 1 "Number of defects; the only structural parameter";
  parameter Geometry geometry "Dimensions";
  parameter Slip slip "Departures from pure rolling";
  parameter Real K_b(min = 0) = 1.89e10 "Hertz stiffness of one ball between both races, in N/m^1.5";
  parameter Units.Length clearance = -5e-6 "Gap between a centred ball and the races; negative for preload";
  parameter Units.Angle cageStart = 0 "Angle of the first ball when the shaft's angle is zero, phi_0";
  parameter Units.Ratio friction(min = 0) = 0.0015 "Friction force on the pitch circle, per unit of load";

  Interfaces.ShaftFlange shaft "Turns the inner ring";
  Interfaces.LoadFlange loading "Pushes the inner ring down";
  Interfaces.RealOutput acceleration(unit = "m/s2") "Of the resonator, upwards: what a sensor sees";
  Interfaces.RealOutput horizontalAcceleration(unit = "m/s2") "Of the housing: the paper's acc_x";

  DoF body(load = loading.f, fx = fx, fy = fy);
  DefectModel.Defect defects[nDefects](
    each final geometry = geometry,
    each final slip = slip,
    each shaft = shaft.phi,
    each cage = cage,
    each spin = spin);
  Units.Angle cage "Angle of the first ball's place in the cage";
  Units.Angle spin "Angle by which each ball has turned about its own axis";
  Units.Force fx, fy "Force of the balls on the outer ring";
protected
  parameter Real cosContact = cos(geometry.contactAngle);
  parameter Real cosSpacing = cos(2*pi/geometry.nBalls), sinSpacing = sin(2*pi/geometry.nBalls);
  parameter Real ratio = geometry.ballDiameter/geometry.pitchDiameter*cosContact;
  parameter Real cageOrder = (1 - slip.cage)*(1 - ratio)/2 "Eq. 5";
  parameter Real spinOrder = (1 - slip.cage)*geometry.pitchDiameter/geometry.ballDiameter*(1 - ratio^2)/2 "Eq. 16";
  constant Real stribeck = 4.37 "The most loaded ball carries this many times the mean load";
initial equation
  assert(geometry.ballDiameter <= geometry.pitchDiameter*sin(pi/geometry.nBalls),
    "geometry: nBalls balls of ballDiameter do not fit on pitchDiameter");
  // Starting near the static deflection keeps the transient short.
  body.ys = body.yp - max(0, clearance
    + (stribeck*max(0, loading.f + body.m_s*gravity)/(geometry.nBalls*K_b*cosContact))^(2/3)/cosContact);
equation
  cage = cageStart + cageOrder*shaft.phi;
  spin = spinOrder*shaft.phi;
  (fx, fy) = contactForce(body.xs - body.xp, body.ys - body.yp, cage, geometry.nBalls, cosSpacing, sinSpacing,
    cosContact, clearance, K_b, slip.jitter, slip.seed, defects.struck, defects.released);
  loading.s = -body.ys;
  shaft.tau = friction*loading.f*geometry.pitchDiameter/2;
  acceleration = der(body.vyb);
  horizontalAcceleration = der(body.vxp);
  assert(abs(body.ys - body.yp) < abs(clearance) + geometry.ballDiameter/20,
    getInstanceName() + ": the balls are squeezed far beyond their elastic range");
end PartialBearing;
