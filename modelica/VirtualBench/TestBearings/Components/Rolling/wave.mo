within VirtualBench.TestBearings.Components.Rolling;
function wave "cos(2*pi*turns) to within 4e-6, by Taylor's series; it is quicker than cos"
  input Real turns;
  output Real height;
protected
  Real x = 2*pi*(0.25 - abs(turns - floor(turns + 0.5)));
  Real square = x*x;
algorithm
  height := x*(1 - square*(1/6 - square*(1/120 - square*(1/5040 - square/362880))));
end wave;
