within VirtualBench.TestBearings.Components;
function texture "A smooth random height with no mean and an r.m.s. of 1: a quadratic B-spline over random knots"
  input Real turns "Position along a closed track, in whole tracks";
  input Real knots "A whole number of them lie on the track";
  input Integer seed;
  output Real height;
protected
  constant Real scale = sqrt(12/0.55) "A draw has the variance 1/12, of which the spline keeps 11/20";
  Real along = (turns - floor(turns))*knots;
  Real first = floor(along);
  Real second = if first + 1.5 > knots then 0 else first + 1;
  Real third = if second + 1.5 > knots then 0 else second + 1;
  Real past = along - first;
algorithm
  height := scale*(0.5*(1 - past)*(1 - past)*uniform(seed, first) + (0.5 + past*(1 - past))*uniform(seed, second)
    + 0.5*past*past*uniform(seed, third) - 0.5);
end texture;
