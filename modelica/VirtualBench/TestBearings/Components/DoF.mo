within VirtualBench.TestBearings.Components;
model DoF "Shaft, housing and resonator: the five degrees of freedom of Eq. 1"
  parameter Units.Mass m_s(min = 0) = 1.2638 "Mass of the shaft and inner ring";
  parameter Units.Stiffness K_s(min = 0) = 4.24e4 "Stiffness of the shaft's other support";
  parameter Units.Damping R_s(min = 0) = 1376.8 "Damping of the shaft";
  parameter Units.Mass m_p(min = 0) = 12.638 "Mass of the housing (pedestal) and outer ring";
  parameter Units.Stiffness K_p(min = 0) = 1.51e7 "Stiffness of the housing";
  parameter Units.Damping R_p(min = 0) = 2210.7 "Damping of the housing";
  parameter Units.Mass m_R(min = 0) = 1 "Mass of the resonator";
  parameter Units.Frequency resonance(min = 0) = 3000 "Natural frequency of the resonator on the housing";
  parameter Units.Ratio dampingRatio(min = 0) = 0.05 "Damping ratio of that mode";
  final parameter Units.Mass reducedMass = m_R*m_p/(m_R + m_p) "Of the resonator against the housing";
  final parameter Units.Stiffness K_R = reducedMass*(2*pi*resonance)^2 "Stiffness of the resonator";
  final parameter Units.Damping R_R = 2*dampingRatio*reducedMass*2*pi*resonance "Damping of the resonator";

  input Units.Force load "External load, downwards: -F_y";
  input Units.Force fx "Horizontal force of the balls on the outer ring";
  input Units.Force fy "Vertical force of the balls on the outer ring";
  input Units.Force turningX = 0, turningY = 0 "Force on the shaft that turns with it, horizontal and upwards";
  input Units.Length lift = 0 "Rise of the housing that does not stretch its spring";

  Displacement xs(fixed = true) "Of the shaft, horizontal";
  Displacement ys "Of the shaft, upwards";
  Displacement xp(fixed = true) "Of the housing, horizontal";
  Displacement yp "Of the housing, upwards";
  Displacement yb "Of the resonator, upwards";
  Rate vxs, vys, vxp, vyp, vyb "Their rates of change, which start at zero";
protected
  // The nominal values let a variable-step solver judge errors on the scale of a micrometre.
  type Displacement = Units.Length(start = 0, nominal = 1e-6);
  type Rate = Units.Velocity(start = 0, fixed = true, nominal = 1e-2);
  parameter Real w_s(unit = "1/kg") = 1/m_s, w_p(unit = "1/kg") = 1/m_p, w_R(unit = "1/kg") = 1/m_R
    "Inverse masses: OpenModelica checks every division that it makes during a run";
  Units.Force resonatorForce "Pull of the resonator on the housing, upwards";
initial equation
  yp = -(load + (m_s + m_p + m_R)*gravity)/K_p;
  yb = yp - m_R*gravity/K_R;
equation
  {vxs, vys, vxp, vyp, vyb} = der({xs, ys, xp, yp, yb});
  resonatorForce = K_R*(yb - yp) + R_R*(vyb - vyp);
  der(vxs) = w_s*(-R_s*vxs - K_s*xs - fx + turningX);
  der(vys) = w_s*(-R_s*vys - K_s*ys - fy - load + turningY) - gravity;
  der(vxp) = w_p*(-R_p*vxp - K_p*xp + fx);
  der(vyp) = w_p*(-R_p*vyp - K_p*(yp - lift) + fy + resonatorForce) - gravity;
  der(vyb) = -w_R*resonatorForce - gravity;
end DoF;
