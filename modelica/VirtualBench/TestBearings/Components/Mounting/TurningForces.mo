within VirtualBench.TestBearings.Components.Mounting;
model TurningForces "Radial forces that turn with the shaft"
  parameter Units.Unbalance unbalance(min = 0) = 0 "Mass times its radius; it pulls with the square of the speed";
  parameter Units.Force turningLoad(min = 0) = 0 "Of a bent shaft or an offset coupling, at any speed";
  parameter Units.Force misalignment(min = 0) = 0 "Of a misaligned coupling; it turns at twice the speed";
  parameter Units.Angle phase = 0 "Direction of all three at zero shaft angle";
  input Units.Angle shaft "Angle of the shaft";
  input Units.AngularVelocity speed;
  output Units.Force fx, fy "Horizontal and upwards";
protected
  Units.Force once = turningLoad + unbalance*speed*speed;
equation
  // A coupling with the stiffnesses k + d and k - d along its own two axes answers a fixed offset e
  // with a steady force k e, which is part of the load, and a force d e that turns twice as fast as the axes.
  (fx, fy) = turning(once, misalignment, shaft, phase);
end TurningForces;
