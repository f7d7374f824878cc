within VirtualBench.TestBearings.Components;
function uniform "A random number in [0, 1) that depends on a seed and a counter alone"
  input Integer seed;
  input Real counter "A whole number";
  output Real draw;
protected
  constant Real prime = 67108859 "Below 2^26, so that every product is exact in floating point";
  Real state;
algorithm
  state := mod(seed + 40499*counter, prime);
  state := mod(state*(state + 7654321) + seed, prime);
  state := mod(state*(state + 1234577) + 1, prime);
  draw := state/prime;
end uniform;
