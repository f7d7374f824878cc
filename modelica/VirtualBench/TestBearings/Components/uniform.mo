within VirtualBench.TestBearings.Components;
function uniform "A random number in [0, 1) that depends on a seed and a counter alone"
  input Integer seed;
  input Real counter "A whole number";
  output Real draw;
algorithm
  // Irrational strides spread the inputs evenly, and the low digits of a square then forget their order.
  // With no state, a solver may evaluate any time in any order, and needs no event to draw.
  draw := 0.7548776662466927*seed + 0.6180339887498949*counter;
  draw := draw - floor(draw);
  draw := 1299709*draw*(draw + 1);
  draw := draw - floor(draw);
end uniform;
