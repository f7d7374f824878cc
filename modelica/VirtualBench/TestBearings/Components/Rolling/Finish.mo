within VirtualBench.TestBearings.Components.Rolling;
record Finish "The errors of form that a sound bearing has too"
  parameter Units.Length innerWaviness(min = 0) = 0 "Amplitude of the inner race's radius";
  parameter Integer innerWaves(min = 1) = 8 "Waves round the inner race";
  parameter Units.Length outerWaviness(min = 0) = 0 "Amplitude of the outer race's radius";
  parameter Integer outerWaves(min = 1) = 8 "Waves round the outer race";
  parameter Units.Length ballWaviness(min = 0) = 0 "Amplitude of each element's radius";
  parameter Integer ballWaves(min = 2) = 2 "Waves round an element: an even number, since odd ones keep its diameter";
  parameter Units.Length scatter(min = 0) = 0 "Range of the elements' diameters";
  parameter Units.Length roughness(min = 0) = 0 "Of each race, r.m.s.";
  parameter Units.Length grain(min = 0) = 0.3e-3 "Distance between the roughness's independent heights";
end Finish;
