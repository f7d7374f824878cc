within VirtualBench.TestBearings.Components;
partial model PartialMountedBearing "A bearing between its shaft and its housing, without the law of its contacts"
  parameter Integer nDefects(min = 0) = 1 "Number of defects, which is structural";
  parameter Geometry geometry "Dimensions";
  parameter Slip slip "Departures from pure rolling";
  parameter Boolean outerRingTurns = false "True mounts the outer ring on the shaft, and the inner one in the housing";
  parameter Real K_b(min = 0) = 1.89e10 "Hertz stiffness of one ball between both races, in N/m^1.5";
  parameter Units.Length clearance = -5e-6 "Gap between a centred ball and the races; negative for preload";
  parameter Units.Angle cageStart = 0 "Angle of the first ball when the shaft's angle is zero, phi_0";
  parameter Units.Ratio friction(min = 0) = 0.0015 "Friction force on the pitch circle, per unit of load";

  Interfaces.ShaftFlange shaft "Turns one ring";
  Interfaces.LoadFlange loading "Pushes that ring down";
  Interfaces.RealOutput acceleration(unit = "m/s2") "Of the resonator, upwards: what a sensor sees";
  Interfaces.RealOutput horizontalAcceleration(unit = "m/s2") "Of the housing: the paper's acc_x";

  DoF body(load = loading.f, fx = fx, fy = fy);
  Units.Angle cage "Angle of the first ball's place in the cage";
  Units.Angle spin "Angle by which each ball has turned about its own axis";
  Units.Force fx, fy "Force of the balls on the ring in the housing";
protected
  parameter Units.Length travel = abs(clearance) "Furthest that the shaft can sink without squeezing a ball";
  Units.Length flexY = 0 "Rise of the ring in the housing, as the housing bends";
  parameter Real cosContact = cos(geometry.contactAngle);
  parameter Real cosSpacing = cos(2*pi/geometry.nBalls), sinSpacing = sin(2*pi/geometry.nBalls);
  parameter Real ratio = geometry.ballDiameter/geometry.pitchDiameter*cosContact;
  parameter Real cageOrder = (1 - slip.cage)*(1 + (if outerRingTurns then ratio else -ratio))/2
    "Eq. 5: a ball's centre moves at half the speed of the race that turns";
  parameter Real spinOrder = (1 - slip.cage)*geometry.pitchDiameter/geometry.ballDiameter*(1 - ratio^2)/2 "Eq. 16";
  constant Real stribeck = 4.37 "The most loaded ball carries this many times the mean load";
initial equation
  assert(geometry.ballDiameter <= geometry.pitchDiameter*sin(pi/geometry.nBalls),
    "geometry: nBalls balls of ballDiameter do not fit on pitchDiameter");
equation
  cage = cageStart + cageOrder*shaft.phi;
  spin = spinOrder*shaft.phi;
  loading.s = -body.ys;
  shaft.tau = friction*loading.f*geometry.pitchDiameter/2;
  assert(abs(body.ys - body.yp - flexY) < travel + geometry.ballDiameter/20,
    getInstanceName() + ": the balls are squeezed far beyond their elastic range");
end PartialMountedBearing;
