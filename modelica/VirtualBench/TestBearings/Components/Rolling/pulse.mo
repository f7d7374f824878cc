within VirtualBench.TestBearings.Components.Rolling;
function pulse "A raised cosine round each whole number, with a random height from 0.5 to 1.5"
  input Real laps;
  input Real narrowness "The inverse of its length";
  input Integer seed;
  output Real height;
protected
  Real lap = floor(laps + 0.5);
  Real offset = (laps - lap)*narrowness;
algorithm
  height := if abs(offset) < 0.5 then (0.5 + uniform(seed, lap))*(1 + cos(2*pi*offset))/2 else 0;
end pulse;
