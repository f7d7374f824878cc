within VirtualBench.TestBearings.Components.Rolling;
function ninthRoot "Of a deformation in m, to within 4e-5 from 0.1 to 90 um; a power would take most of a run's time"
  input Units.Length deformation;
  output Real root;
protected
  constant Units.Length usual = 3e-6;
  constant Real a = 4/9;
  constant Real c1 = 3*(3 + a)/(1 - a), c2 = c1*(2 + a)/(2 - a), c3 = c2*(1 + a)/(3 - a)/3;
  Real square = sqrt(deformation/usual);
  Real r = sqrt(square) "The fourth root";
algorithm
  // The third-order Pade approximant of r^a about 1
  root := usual^(1/9)*(1 + c2*square + r*(c1 + c3*square))/(c3 + c1*square + r*(c2 + square));
end ninthRoot;
