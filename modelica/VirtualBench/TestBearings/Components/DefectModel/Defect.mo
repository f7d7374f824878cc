within VirtualBench.TestBearings.Components.DefectModel;
model Defect "One local defect on a race or a ball, which acts on one ball at a time"
  extends PartialDefect;
  input Units.Angle shaft "Angle of the inner ring";
  input Units.Angle cage "Angle of the first ball's place";
  input Units.Angle spin "Angle of the balls about their own axes";
  output Real struck "Number of the ball that the defect acts on";
  output Units.Length released "Deformation that this ball loses, delta_fau of Eq. 11";
initial equation
  assert(location == Location.Ball or span*(1 + edgeShare) + slip.jitter < 2*pi/geometry.nBalls,
    "width: a race defect must be narrower than the spacing of the balls");
equation
  (struck, released) = passage(location, shape, position, ball, tumble, tumbleTurns, span, edgeShare,
    innerDrop, outerDrop, shaft, cage, spin, geometry.nBalls, slip.jitter, slip.seed);
end Defect;
