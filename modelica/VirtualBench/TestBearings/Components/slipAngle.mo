within VirtualBench.TestBearings.Components;
function slipAngle "How far a ball runs ahead of its place in the cage (Eqs. 6 and 7)"
  input Units.Angle place "Angle of the ball's place, not wrapped (Eq. 4)";
  input Real cosPlace "Its cosine, which is positive in the load zone";
  input Integer ball "Number of the ball, from 1";
  input Integer nBalls;
  input Units.Angle jitter "phi_slip";
  input Integer seed;
  output Units.Angle ahead;
protected
  constant Real blend = 0.2 "The sign of Eq. 7 turns over while the cosine is within this of zero";
  Real side = if cosPlace > blend then 1 elseif cosPlace < -blend then -1 else cosPlace/blend;
  Real lap = floor(place/(2*pi) + 0.25) "Counts entries to the load zone";
algorithm
  // A ball draws again as it enters the load zone. The sign is zero there, so the ball never jumps.
  ahead := side*(3 - side*side)/2*uniform(seed, lap*nBalls - ball)/2*jitter;
end slipAngle;
