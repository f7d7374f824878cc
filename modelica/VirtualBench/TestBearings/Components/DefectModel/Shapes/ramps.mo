within VirtualBench.TestBearings.Components.DefectModel.Shapes;
function ramps "Straight ramps, each one edge long, and a flat floor over at least a third of the width"
  extends PartialShape;
algorithm
  share := min(1, max(0, (0.5 - abs(offset))/min(edge, 1/3)));
end ramps;
