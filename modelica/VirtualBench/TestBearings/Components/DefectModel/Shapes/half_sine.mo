within VirtualBench.TestBearings.Components.DefectModel.Shapes;
function half_sine "A ball that rolls over the two edges, and reaches the full drop only at the centre"
  extends PartialShape;
algorithm
  share := if abs(offset) < 0.5 then cos(pi*offset) else 0;
end half_sine;
