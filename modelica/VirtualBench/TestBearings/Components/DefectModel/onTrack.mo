within VirtualBench.TestBearings.Components.DefectModel;
function onTrack "Share of a ball defect that meets the races, as the ball's spin axis wanders"
  input Real tumble "Furthest that the defect strays from the rolling track, in defect widths";
  input Real progress "Counts the draws of that distance; it is interpolated between whole numbers";
  input Integer seed;
  output Real share;
protected
  Real draw = floor(progress);
  Real aside = tumble*(2*((1 + draw - progress)*uniform(seed, draw) + (progress - draw)*uniform(seed, draw + 1)) - 1);
algorithm
  share := exp(-aside*aside);
end onTrack;
