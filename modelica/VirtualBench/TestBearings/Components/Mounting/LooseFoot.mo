within VirtualBench.TestBearings.Components.Mounting;
model LooseFoot "A housing on slack bolts, which lifts off freely until their heads catch it (Chu and Tang 2001)"
  parameter Units.Length gap(min = 0) = 0 "Under the bolts' heads";
  input Units.Length rise "Of the housing; it is negative while the housing presses on its base";
  output Units.Length lift = noEvent(min(gap, max(0, rise))) "The part of the rise that meets no force";
end LooseFoot;
